"""A table's log entries as the JSON that a record stores. docs/records.md lists the fields.

Each piece begins with a comma, so that pieces join into a list without a separator.
"""

from collections.abc import Sequence
from typing import Any

import orjson

from cardpit_engine.caching import Cache
from cardpit_engine.cards import encoded, text
from cardpit_engine.events import ENTRY_CACHE_SIZE, LogEntry, seldom_repeats
from cardpit_engine.outcomes import RepeatedLines, Report
from cardpit_engine.zones import EVERYBODY

_OUTCOME = (
    b',{"kind":"outcome","outcome":{"text":%b,"lines":%b,"totals":%b},"facts":%b,"amount":%d}'
)


def entries_json(entries: Sequence[LogEntry]) -> list[bytes]:
    """A piece for each entry. An outcome's is empty, and has to come from `outcome_json`."""
    return [*map(_pieces.__getitem__, entries)]


def outcome_json(entry: LogEntry, facts_json: bytes) -> bytes:
    """`facts_json` has those facts of its moment that differ from the record's so far."""
    report = entry[9]
    assert isinstance(report, Report)
    wording, lines = report.put_into_words()
    lines_json = _repeated[lines] if type(lines) is RepeatedLines else orjson.dumps(lines)
    totals = orjson.dumps(report.totals)
    return _OUTCOME % (orjson.dumps(wording), lines_json, totals, facts_json, entry[8])


def entry_json(entry: LogEntry) -> bytes:
    """Any entry but an outcome. Leaves out empty fields, and audiences of everybody."""
    kind, audience, seen, seat, move, cards, source, target, amount, how = entry
    event: dict[str, Any] = {"kind": kind}
    # As plain ints, since True would find the piece that is cached for 1.
    if seat is not None:
        event["seat"] = int(seat)
    if move:
        event["move"] = move
    if source:
        event["source"] = source
    if target:
        event["target"] = target
    if how:
        event["how"] = how
    if audience != EVERYBODY:
        event["audience"] = audience
    if seen != EVERYBODY:
        event["seen"] = seen
    if amount is not None:
        event["amount"] = int(amount)
    if cards:
        event["cards"] = text(cards)
    return b"," + orjson.dumps(event)


class _Pieces(Cache[LogEntry, bytes]):
    """An entry with several cards seldom comes again, so it is cached without them."""

    def __missing__(self, entry: LogEntry) -> bytes:
        kind, audience, seen, seat, move, cards, source, target, amount, how = entry
        if len(cards) > 1:
            rest = self[kind, audience, seen, seat, move, (), source, target, amount, how]
            return b'%b,"cards":"%b"}' % (rest[:-1], encoded(cards))
        if type(how) is Report:
            return b""
        return entry_json(entry) if seldom_repeats(move) else super().__missing__(entry)


_pieces = _Pieces(entry_json, ENTRY_CACHE_SIZE)
_repeated = Cache[RepeatedLines, bytes](lambda lines: b"[" + orjson.dumps([*lines])[1:], limit=1024)
