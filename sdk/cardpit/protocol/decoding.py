"""The bot's side of the protocol: turns and results, read from its messages."""

import json
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import count
from typing import Any

from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.bots import Result, Turn
from cardpit_engine.events import Event
from cardpit_engine.options import Value
from cardpit_engine.sampling.history import Cursor, EventHistory

_A_DEAL = pb.Event(kind="deal").SerializeToString()
_ROOM_FOR_WHOLE_TURNS = 256 * 1024  # bytes a table


def read_end(message: pb.End) -> Result:
    events = _read_events(message.events)
    return Result(scores=list(message.scores), capped=message.capped, events=events)


class ReceivedTurn(Turn):
    """A turn that unpacks each part when it is first read, so a bot pays only for what it uses."""

    def __init__(
        self,
        message: pb.Turn,
        welcome: pb.Welcome,
        options: dict[str, Value],
        seat: int,
        cursor: Cursor | None = None,
    ) -> None:
        self._message = message
        self.__post_init__(cursor)
        self.game, self.seats, self.options, self.seat = welcome.game, welcome.seats, options, seat
        self.moves, self.clock = message.moves[:], message.clock

    @cached_property
    def ranges(self) -> dict[str, range]:  # type: ignore[override]
        spans = self._message.ranges.items()
        return {verb: range(span.least, span.most + 1, span.step) for verb, span in spans}

    @cached_property
    def hand(self) -> list[str]:  # type: ignore[override]
        return self._message.hand.split()

    @cached_property
    def zones(self) -> dict[str, list[str]]:  # type: ignore[override]
        # A protobuf map has no fixed order, and a bot that walks the zones must be repeatable.
        return {name: cards.split() for name, cards in sorted(self._message.zones.items())}

    @cached_property
    def facts(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(json.loads(self._message.facts_json))

    @cached_property
    def events(self) -> list[Event]:  # type: ignore[override]
        return _read_events(self._message.events)


class History:
    """One seat's turns in the current deal, kept as bytes in case its bot asks for a sample.

    Keeping the messages themselves would keep every batch that they came in.
    """

    def __init__(self, rng_seed: str) -> None:
        self._rng_seed, self._decisions = rng_seed, count()
        self._begin()

    def add(self, message: pb.Turn) -> Cursor:
        # A whole turn packs seven times as fast as its events alone, but takes more room.
        roomy = len(self._packed) < _ROOM_FOR_WHOLE_TURNS
        packed = (message if roomy else pb.Turn(events=message.events)).SerializeToString()
        if _A_DEAL in packed:
            self._begin()
        self._packed += packed
        return Cursor(self._diary, len(self._packed), next(self._decisions))

    def _begin(self) -> None:
        self._packed = bytearray()
        self._diary = EventHistory(partial(_unpack, self._packed), self._rng_seed)


def _unpack(packed: bytearray, start: int, stop: int) -> list[Event]:
    """Messages laid end to end read as one, with all their events."""
    return _read_events(pb.Turn.FromString(bytes(packed[start:stop])).events)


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
        )
        for event in messages
    ]
