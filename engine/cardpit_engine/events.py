"""A table's log entries, and the events that a seat or a spectator sees of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cardpit_engine.cards import CARD, HIDDEN, TEXT, Card
from cardpit_engine.outcomes import Outcome, Report

# The kinds that every game shares. docs/writing-a-bot.md explains them.
KINDS = ("deal", "move", "cards", "flip", "cover", "expose", "show", "shuffle", "outcome")

# One entry of a table's log, with nothing hidden. A plain tuple, since every move writes several:
# kind, audience, seen, seat, move, cards, source, target, amount, how. `audience` is the bit mask
# of the viewers who get the event, and `seen` of those who also see its cards. An `outcome`
# has its `Report` in place of `how`.
LogEntry = tuple[
    str, int, int, int | None, str, tuple[Card, ...], str, str, int | None, str | Report
]

ENTRY_CACHE_SIZE = 8192  # for encoded entries. A long match of hold'em has about so many.


def seldom_repeats(move: str) -> bool:
    """Whether a move has so many arguments that its entry is not worth caching."""
    return move.count(" ") > 2


@dataclass(slots=True)
class Event:
    """Something that a seat saw. Hidden cards are `??`; what does not apply is None or empty."""

    kind: str
    seat: int | None = None
    move: str | None = None
    cards: list[str] = field(default_factory=list)
    source: str | None = None
    target: str | None = None
    amount: int | None = None
    how: str | None = None
    outcome: Outcome | None = None


def redact(log: Iterable[LogEntry], viewer: int) -> list[Event]:
    """Returns the entries as events that one viewer saw. No other code redacts events.

    `viewer` is the bit that `zones.viewer` gives.
    """
    events = []
    for kind, audience, seen, seat, move, cards, source, target, amount, how in log:
        if not audience & viewer:
            continue
        if isinstance(how, Report):
            events.append(Event(kind, amount=amount, outcome=how.outcome))
            continue
        if seen & viewer:
            faces = [TEXT[card] for card in cards]
        else:
            faces = [HIDDEN] * len(cards)
            move = move and " ".join([HIDDEN if word in CARD else word for word in move.split()])
        events.append(
            Event(
                kind, seat, move or None, faces, source or None, target or None, amount, how or None
            )
        )
    return events
