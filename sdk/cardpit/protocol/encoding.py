"""Writes a seat's turns and results as protocol messages. `cardpit.protocol.decoding` reads them.

A turn has about ten events, and most recur, so each is serialised once and then reused. Messages
laid end to end read as one.
"""

from collections.abc import Iterable
from functools import lru_cache

import orjson

from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.bots import Result
from cardpit_engine.cards import JOKER, TEXT, text
from cardpit_engine.events import Event, LogEntry, redact
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.zones import viewer

EVENTS_KEPT = 2048

_FACES = [face.encode() for face in TEXT]


def add_turn(batch: pb.Batch, table: int, sitting: RecordedGame, seat: int, clock: float) -> None:
    """The same as `sitting.turn` would give, and to be called in its place."""
    moves, ranges, zones, facts, entries = sitting.turn_parts(seat)
    message = batch.turns.add(
        table=table,
        moves=moves,
        hand=" ".join(zones.get(f"hand{seat}", ())),
        facts_json=orjson.dumps(facts),
        clock=clock,
    )
    places = message.zones
    for name, faces in zones.items():
        places[name] = " ".join(faces)
    for verb, amounts in ranges.items():
        span = message.ranges[verb]
        span.least, span.most, span.step = amounts.start, amounts[-1], amounts.step
    message.MergeFromString(_serialised(entries, viewer(seat)))


def add_end(batch: pb.Batch, table: int, result: Result) -> None:
    events = map(_message, result.events)
    batch.ends.add(table=table, scores=result.scores, capped=result.capped, events=events)


def _serialised(entries: Iterable[LogEntry], bit: int) -> bytes:
    parts = []
    for entry in entries:
        if not (cards := entry[5]):
            parts.append(_whole(entry, bit))
            continue
        before, shown, after = _around_its_cards(entry[:5], len(cards), entry[6:], bit)
        parts += before, shown and b" ".join([_FACES[card] for card in cards]), after
    return b"".join(parts)


@lru_cache(EVENTS_KEPT)
def _whole(entry: LogEntry, bit: int) -> bytes:
    """A turn with nothing but this entry, as the viewer saw it, if it did."""
    return pb.Turn(events=map(_message, redact([entry], bit))).SerializeToString()


@lru_cache(EVENTS_KEPT)
def _around_its_cards(
    head: tuple[str, int, int, int | None, str],
    count: int,
    tail: tuple[str, str, int | None, str],
    bit: int,
) -> tuple[bytes, bytes, bytes]:
    """Jokers stand in for the cards. The middle part is empty if the viewer did not see them."""
    jokers = (JOKER,) * count
    return _whole((*head, jokers, *tail), bit).partition(text(jokers).encode())


def _message(event: Event) -> pb.Event:
    return pb.Event(
        kind=event.kind,
        seat=event.seat,
        move=event.move,
        cards=" ".join(event.cards),
        source=event.source,
        target=event.target,
        amount=event.amount,
        how=event.how,
    )
