"""Measures house edges by playing the real games with `basic`, beside the published figures.

    python benchmarks/house_edges.py [GAME...] [--rounds N] [--seed S]

An edge is the average loss a round, as a share of the opening stake. Tables are the ladder's: one
seat, one stake, no side bets and a fresh shuffle for every round. The same seed gives the same
figures. About one 95% interval in twenty misses by chance, and somewhat more at Video Poker and Let
It Ride, where a few rare hands carry much of the return. Video Poker should have about five royal
flushes in 200,000 rounds, each worth 0.4%, so give it a million.

Baccarat, Casino War and Pair Plus need no simulation, since every possible round is played out in
tests/engine/games/casino/test_exact_figures.py.
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, islice
from math import sqrt
from statistics import fmean, stdev

from rich.console import Console
from rich.progress import track

from cardpit_engine.bots import new_bot
from cardpit_engine.catalog import rules_for
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.options import Value

ROUNDS = 200_000


@dataclass(frozen=True)
class Published:
    """An edge that others have worked out, and the play and the options that it is for."""

    game: str
    edge: float
    play: str
    options: Mapping[str, Value] = field(default_factory=dict)


FIGURES = (
    Published("blackjack", 0.00615, "Basic strategy"),
    Published("three_card_poker", 0.03373, "Q-6-4, with `straight_bonus=1`", {"straight_bonus": 1}),
    Published("caribbean_stud", 0.05316, "A-K-J-8-3; perfect play has 5.22%"),
    Published("let_it_ride", 0.03506, "Best play"),
    Published("pai_gow_poker", 0.0285, "Both set alike; published for another house way"),
    Published("video_poker", 0.0054, "Simple strategy; perfect play has 0.46%"),
)


def losses(figure: Published, seed: str) -> Iterator[float]:
    """What `basic` loses in each round, in stakes, at one table after another."""
    game = figure.game
    options = {**rules_for(game).ladder.options, **figure.options}
    for number in count():
        table = RecordedGame(new_table(game, 1, f"{seed}/{game}/{number}", options))
        bot = new_bot(house_bot("basic", game), seed)
        stake = int(table.moves(0)[0].removeprefix("bet "))
        while not table.over:
            table.play(0, bot.act(table.turn(0, 1.0)))
        for event in table.events(0):
            if event.kind == "score" and event.amount is not None:
                yield -event.amount / stake


def row(figure: Published, sample: list[float]) -> str:
    edge, margin = fmean(sample), 1.96 * stdev(sample) / sqrt(len(sample))
    cells = (
        rules_for(figure.game).name,
        f"{len(sample):,}",
        f"{edge:.2%}",
        f"{edge - margin:.2%} to {edge + margin:.2%}",
        f"{100 * figure.edge:g}%",
        "yes" if abs(edge - figure.edge) <= margin else "no",
        figure.play,
    )
    return f"| {' | '.join(cells)} |"


def main(arguments: list[str] | None = None) -> None:
    figures = {figure.game: figure for figure in FIGURES}
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of {', '.join(figures)}")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="a game (default %(default)s)")
    parser.add_argument("--seed", default="edges")
    asked = parser.parse_args(arguments)
    if unknown := [game for game in asked.games if game not in figures]:
        parser.error(f"there is no figure for {unknown[0]!r}; the games are {', '.join(figures)}")
    if asked.rounds < 2:
        parser.error("an interval needs --rounds of 2 or more")

    console = Console(stderr=True)
    print("| Game | Rounds | Edge | 95% interval | Published | Inside | Play |")
    print("|---|--:|--:|--:|--:|---|---|")
    for game in asked.games or figures:
        rounds: Iterator[float] = islice(losses(figures[game], asked.seed), asked.rounds)
        if console.is_terminal:
            rounds = iter(track(rounds, game, asked.rounds, console=console, transient=True))
        print(row(figures[game], list(rounds)), flush=True)


if __name__ == "__main__":
    main()
