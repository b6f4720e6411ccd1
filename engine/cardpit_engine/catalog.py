"""Finds the games. A game is registered by having a rules page: `games/<family>/<id>.md`.

Its rules are beside the page in `<id>.py`, and its `basic` bot is `Basic` in `basic/<id>.py`.
Nothing is imported until it is asked for, which keeps bots and runners quick to start.
"""

from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from cardpit_engine.errors import BadSetup
from cardpit_engine.rules import Rules

FAMILIES = ("poker", "tricks", "shedding", "rummy", "solitaire", "casino", "party")


def game_ids() -> list[str]:
    """The id of every game, family by family."""
    return list(_pages())


def page_path(game: str) -> Path:
    """The path of the game's rules page. Raises BadSetup if there is no such game."""
    pages = _pages()
    if game not in pages:
        close = get_close_matches(str(game), pages, n=1, cutoff=0.5)
        hint = f" (did you mean {close[0]}?)" if close else ""
        raise BadSetup(f"there is no game {game!r}{hint}; the games are {', '.join(pages)}")
    return pages[game]


@cache
def rules_for(game: str) -> type[Rules]:
    """Imports and returns the game's rules class. Raises BadSetup if there is no such game."""
    module = import_module(f"{family_package(game)}.{game}")
    return next(
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Rules) and vars(value).get("id") == game
    )


def seats_text(rules: type[Rules]) -> str:
    """The numbers of seats that a game takes, in words: `4`, or `2 to 10`."""
    counts = rules.seat_counts
    return str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"


def family_package(game: str) -> str:
    """The dotted name of the package that holds the game's rules."""
    return f"cardpit_engine.games.{page_path(game).parent.name}"


@cache
def _pages() -> dict[str, Path]:
    root = Path(__file__).parent / "games"
    return {page.stem: page for name in FAMILIES for page in sorted((root / name).glob("*.md"))}
