"""The games as the pages show them: by family, and with their rules in HTML."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import attrgetter

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from cardpit_engine.catalog import game_ids, rules_for, seats_text
from cardpit_engine.games import descriptions

APOSTROPHE = re.compile("['\N{RIGHT SINGLE QUOTATION MARK}]")
FAMILY_TITLES = {"tricks": "Trick-taking"}


@dataclass(frozen=True)
class Listing:
    """What the pages say of a game. A template given its rules would try to call the class."""

    id: str
    name: str
    family: str
    summary: str
    seats: str
    teams: bool
    luck: bool
    unit: str

    @property
    def words(self) -> str:
        """What a search looks through."""
        return _plain(" ".join([self.name, self.id, self.family, self.summary]))

    def answers(self, search: str) -> bool:
        return all(word in self.words for word in _plain(search).split())


def _plain(text: str) -> str:
    """So that "holdem" finds Hold'em. sift.js does the same to what is typed."""
    return " ".join(re.findall(r"\w+", APOSTROPHE.sub("", text.lower())))


def find(game: str) -> Listing | None:
    """None for an unknown id, which an old match may hold as well as a mistyped address."""
    return _listings().get(game)


def families() -> list[tuple[str, list[Listing]]]:
    """Each family's title, with its games by name."""
    grouped = groupby(_listings().values(), key=attrgetter("family"))
    return [(family, sorted(games, key=attrgetter("name"))) for family, games in grouped]


@cache
def _listings() -> dict[str, Listing]:
    return {
        rules.id: Listing(
            id=rules.id,
            name=rules.name,
            family=FAMILY_TITLES.get(rules.family, rules.family.capitalize()),
            summary=rules.summary,
            seats=seats_text(rules),
            teams=rules.teams,
            luck=rules.luck,
            unit=rules.unit,
        )
        for rules in map(rules_for, game_ids())
    }


@cache
def rules_html(game: str) -> SafeString:
    """The rules page without its title and summary, which the game's page has already shown."""
    _title, _summary, rules = descriptions.rules_page(game).split("\n\n", 2)
    return to_html(rules)


def to_html(markdown: str) -> SafeString:
    """Headings come out a level lower, to sit under one of the page's own."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # so that the keyboard can scroll a wide one
        elif style := token.attrs.pop("style", None):
            # Columns are aligned with inline styles, which our policy forbids.
            token.attrSet("class", str(style).replace("text-align:", "align-"))
    html: str = parser.renderer.render(tokens, parser.options, {})
    return mark_safe(html)
