"""Reads turns and results from the referee's messages, in a bot's process."""

import json
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from cardpit.protocol import shallow_pb2 as shallow
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.bots import Result, Turn
from cardpit_engine.events import Event
from cardpit_engine.options import Value
from cardpit_engine.outcomes import Outcome, ScoreLine
from cardpit_engine.sampling.history import Cursor, EventHistory

# Sizes of one table's `TurnBuffer`, in bytes.
CLEAR_AT_DEAL_ABOVE = 24 * 1024
EVENTS_ONLY_ABOVE = 256 * 1024

_DEAL_KIND = pb.Event(kind="deal").SerializeToString()

Place = tuple[str, int, dict[str, Value], int]
"""What all of a seat's turns at one table share: the game, the seats, the options and the seat."""


def read_end(message: pb.End) -> Result:
    events = _read_events(message.events)
    return Result(scores=list(message.scores), capped=message.capped, events=events)


class ReceivedTurn(Turn):
    """A turn that unpacks each part when it is first read, so a bot pays only for what it uses."""

    def __init__(
        self,
        message: shallow.Turn,
        place: Place,
        cursor: Cursor | None = None,
    ) -> None:
        self._shallow, self._cursor = message, cursor
        self.game, self.seats, self._options, self.seat = place
        self.moves, self.clock = message.moves[:], message.clock

    @cached_property
    def options(self) -> dict[str, Value]:  # type: ignore[override]
        return dict(self._options)

    @cached_property
    def ranges(self) -> dict[str, range]:  # type: ignore[override]
        spans = self._message.ranges.items()
        return {verb: range(span.least, span.most + 1, span.step) for verb, span in spans}

    @cached_property
    def hand(self) -> list[str]:  # type: ignore[override]
        return self._shallow.hand.split()

    @cached_property
    def zones(self) -> dict[str, list[str]]:  # type: ignore[override]
        # A protobuf map has no fixed order, and a bot that walks the zones must be repeatable.
        return {name: cards.split() for name, cards in sorted(self._message.zones.items())}

    @cached_property
    def facts(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(json.loads(self._shallow.facts_json))

    @cached_property
    def events(self) -> list[Event]:  # type: ignore[override]
        return _read_events(self._message.events)

    @cached_property
    def _message(self) -> pb.Turn:
        return pb.Turn.FromString(self._shallow.SerializeToString())


class TurnBuffer:
    """One seat's recent turns at one table, kept serialised in case its bot calls `turn.sample`.

    A sample needs the events since the last deal, so earlier turns can be dropped. Keeping the
    messages themselves would keep every batch that they came in.
    """

    def __init__(self, rng_seed: str) -> None:
        self._rng_seed, self._decisions = rng_seed, 0
        self._clear()

    def add(self, message: shallow.Turn) -> Cursor:
        """Stores the turn, and returns the position just after it."""
        turn, data = message.SerializeToString(), self._data
        # Reading events costs the bot time, so a buffer that is still small is left as it is.
        may_clear = len(data) > CLEAR_AT_DEAL_ABOVE and _DEAL_KIND in turn
        if may_clear and _has_deal(pb.Turn.FromString(turn)):
            self._clear()
            data = self._data
        elif len(data) > EVENTS_ONLY_ABOVE:  # a whole turn is quicker, but takes more memory
            turn = pb.Turn(events=pb.Turn.FromString(turn).events).SerializeToString()
        data += turn
        self._decisions += 1
        return Cursor(self._history, len(data), self._decisions - 1)

    def _clear(self) -> None:
        # New objects, since a turn that the bot has kept still reads from the old ones.
        self._data = bytearray()
        self._history = EventHistory(partial(_events_between, self._data), self._rng_seed)


def _has_deal(message: pb.Turn) -> bool:
    return any(event.kind == "deal" for event in message.events)


def _events_between(data: bytearray, start: int, stop: int) -> list[Event]:
    """Returns the events of the turns in `data[start:stop]`, which protobuf reads as one turn."""
    return _read_events(pb.Turn.FromString(bytes(data[start:stop])).events)


def _read_events(messages: Iterable[pb.Event]) -> list[Event]:
    return [
        Event(
            event.kind,
            event.seat if event.HasField("seat") else None,
            event.move or None,
            event.cards.split(),
            event.source or None,
            event.target or None,
            event.amount if event.HasField("amount") else None,
            event.how or None,
            _read_outcome(event.outcome) if event.HasField("outcome") else None,
        )
        for event in messages
    ]


def _read_outcome(message: pb.Outcome) -> Outcome:
    lines = [
        ScoreLine(
            tuple(line.seats),
            line.label,
            line.points if line.HasField("points") else None,
            tuple(line.cards.split()),
        )
        for line in message.lines
    ]
    return Outcome(message.text, tuple(lines), tuple(message.totals))
