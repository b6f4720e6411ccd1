"""What a seat sees, laid out for a person at a terminal."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from rich.columns import Columns
from rich.table import Table
from rich.text import Text

from cardpit.cli.common.console import out
from cardpit_engine.cards import CARD, HIDDEN, RED, SUIT
from cardpit_engine.events import Event
from cardpit_engine.formats import narration
from cardpit_engine.formats.played import PlayedTable
from cardpit_engine.game import View

MOST_ROWS = 20
_PLAIN_TO_SEE = ("asked", "tick")


def print_events(names: Sequence[str], events: Sequence[Event]) -> None:
    """In the words of `cardpit replay`, which tells events as a record stores them."""
    stored = [asdict(event) | {"cards": " ".join(event.cards)} for event in _news(events)]
    _seats, *lines = narration.narrate(PlayedTable(0, players=list(names), events=stored))
    if lines:
        out.print("\n".join(lines), soft_wrap=True)


def print_view(view: View, seat: int) -> None:
    """Empty zones are left out. The hand comes last, nearest to the prompt."""
    zones = {name: cards for name, cards in view.zones.items() if cards and name != f"hand{seat}"}
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="dim", no_wrap=True)
    rows.add_row("facts", Text(_facts(view.facts)))
    if len(zones) > MOST_ROWS:  # a layout of single cards, as in Memory
        cells = [Text.assemble(f"{name} ", _pile(cards)) for name, cards in zones.items()]
        rows.add_row("zones", Columns(cells, padding=(0, 2)))
    else:
        for name, cards in zones.items():
            rows.add_row(name, _hand(cards) if name.startswith("hand") else _pile(cards))
    if view.hand:
        rows.add_row(Text("your hand", style="not dim bold"), _hand(view.hand))
    out.print(rows)


def _news(events: Sequence[Event]) -> Iterator[Event]:
    """Without the cards that were dealt face down, which can run to a line each."""
    dealing = False
    for event in events:
        dealing = event.kind == "deal" or (dealing and event.source == "stock")
        if not (dealing and set(event.cards) == {HIDDEN}):
            yield event


def _facts(facts: Mapping[str, Any]) -> str:
    return "  ".join(
        f"{name}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
        for name, value in facts.items()
        if name not in _PLAIN_TO_SEE and value not in (None, "", [])
    )


def _pile(cards: Sequence[str]) -> Text:
    """Bottom card first, with each stretch of hidden cards as a count."""
    words = []
    for hidden, group in groupby(cards, HIDDEN.__eq__):
        stretch = list(group)
        if hidden and len(stretch) > 2:
            words.append(Text(f"({len(stretch)} hidden)", style="dim"))
        else:
            words += map(_card, stretch)
    return Text(" ").join(words)


def _hand(cards: Sequence[str]) -> Text:
    """A long hand is easier to read by suit."""
    if len(cards) <= 5 or HIDDEN in cards:
        return _pile(cards)
    by_suit = groupby(sorted(cards, key=_suit), _suit)
    return Text("   ").join(_pile(list(suited)) for _, suited in by_suit)


def _suit(face: str) -> str:
    return SUIT[CARD[face]]


def _card(face: str) -> Text:
    return Text(face, style="red" if face in CARD and RED[CARD[face]] else "")
