"""Writes events as fields of protocol messages.

A table's log has every card in it. It reaches a bot only through `redact`, in `_encode_entry`.
"""

from collections.abc import Sequence
from functools import lru_cache, partial

from cardpit.protocol.fields import headers, zigzag
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.caching import Cache
from cardpit_engine.cards import JOKER, Card, encoded
from cardpit_engine.events import ENTRY_CACHE_SIZE, Event, LogEntry, redact, seldom_repeats
from cardpit_engine.matches.event_json import entry_json
from cardpit_engine.outcomes import RepeatedLines, Report, ScoreLine
from cardpit_engine.zones import EVERYBODY, viewer

Encoded = Sequence[bytes]
"""One log entry: for each seat what it saw as a field of a `Turn`, which is empty if it saw
nothing, and last the entry's piece of the record, which hides no card."""

_EVENT, _OUTCOME = headers(pb.Turn.EVENTS_FIELD_NUMBER), headers(pb.Event.OUTCOME_FIELD_NUMBER)
_LINE, _CARDS = headers(pb.Outcome.LINES_FIELD_NUMBER), headers(pb.ScoreLine.CARDS_FIELD_NUMBER)
_TEXT, _TOTALS = headers(pb.Outcome.TEXT_FIELD_NUMBER), headers(pb.Outcome.TOTALS_FIELD_NUMBER)


def add_events(message: pb.Turn | pb.End, events: list[Event]) -> None:
    for event in events:
        added = message.events.add(
            kind=event.kind,
            seat=event.seat,
            move=event.move,
            cards=" ".join(event.cards),
            source=event.source,
            target=event.target,
            amount=event.amount,
            how=event.how,
        )
        if outcome := event.outcome:
            added.outcome.MergeFromString(
                _encode_outcome(outcome.text, outcome.lines, outcome.totals)
            )


class EventCache(Cache[LogEntry, Encoded]):
    """Encodes the log entries of tables that have so many seats."""

    __slots__ = ("_seats",)

    def __init__(self, seats: int) -> None:
        super().__init__(partial(_encode_for_each, seats), ENTRY_CACHE_SIZE)
        self._seats = seats

    def __missing__(self, entry: LogEntry) -> Encoded:
        kind, audience, seen, seat, move, cards, source, target, amount, how = entry
        if type(how) is Report:  # which is public, and never comes again
            text, lines = how.put_into_words()
            outcome = _encode_outcome(text, lines, how.totals)
            event = _outcome_starts[amount] + _OUTCOME[len(outcome)] + outcome
            return (_EVENT[len(event)] + event,) * self._seats + (b"",)
        if move and seldom_repeats(move):
            return self._compute(entry)
        if len(cards) < 2 or cards == (jokers := _jokers[len(cards)])[0]:
            return super().__missing__(entry)
        # Several cards seldom come again, so the entry is cached with jokers in their place. Only
        # the record and a seat that sees the cards have any jokers to replace.
        pattern = self[kind, audience, seen, seat, move, jokers[0], source, target, amount, how]
        blank, real, fields = jokers[1], encoded(cards), []
        for field in pattern:
            fields.append(field.replace(blank, real))
        return fields


event_cache = lru_cache(maxsize=2)(EventCache)


def _encode_for_each(seats: int, entry: LogEntry) -> Encoded:
    if entry[1] & entry[2] == EVERYBODY:
        return *[_encode_entry(entry, EVERYBODY)] * seats, entry_json(entry)
    return *[_encode_entry(entry, viewer(seat)) for seat in range(seats)], entry_json(entry)


def _encode_entry(entry: LogEntry, viewer_bit: int) -> bytes:
    """Serialises a `Turn` that holds only what this viewer saw of one log entry, if anything."""
    message = pb.Turn()
    add_events(message, redact([entry], viewer_bit))
    return message.SerializeToString()


def _encode_outcome(text: str, lines: Sequence[ScoreLine], totals: Sequence[int]) -> bytes:
    words, packed = text.encode(), b""
    for total in totals:
        packed += _zigzags[total]
    scored = _repeated[lines] if type(lines) is RepeatedLines else _encode_lines(lines)
    return b"".join((_TEXT[len(words)], words, scored, _TOTALS[len(packed)], packed))


def _encode_lines(lines: Sequence[ScoreLine]) -> bytes:
    parts: list[bytes] = []
    for line in lines:
        fields = _lines[line.seats, line.label, line.points]
        if line.cards:
            cards = " ".join(line.cards).encode()
            fields += _CARDS[len(cards)] + cards
        parts += _LINE[len(fields)], fields
    return b"".join(parts)


def _encode_line(key: tuple[tuple[int, ...], str, int | None]) -> bytes:
    seats, label, points = key
    return pb.ScoreLine(seats=seats, label=label, points=points).SerializeToString()


def _encode_outcome_start(number: int | None) -> bytes:
    return pb.Event(kind="outcome", amount=number).SerializeToString()


def _so_many_jokers(count: int) -> tuple[tuple[Card, ...], bytes]:
    return (cards := (JOKER,) * count), encoded(cards)


_lines, _outcome_starts = Cache(_encode_line), Cache(_encode_outcome_start)
_jokers, _repeated = Cache(_so_many_jokers), Cache(_encode_lines, limit=1024)
_zigzags = Cache(zigzag)
