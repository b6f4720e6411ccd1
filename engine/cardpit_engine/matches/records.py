"""Match records: JSON lines, each compressed as a Zstandard frame of its own.

A header comes first, then a line for each table as it ends, then a footer with the result.
`zstd -dc` reads the whole file, and the footer's offsets let a reader fetch a single table.
docs/records.md lists the fields.
"""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, BinaryIO

import orjson
import zstandard

from cardpit_engine.cards import text
from cardpit_engine.errors import BadRecord
from cardpit_engine.matches.lineups import Seating
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.results import MatchResult
from cardpit_engine.matches.setups import Setup
from cardpit_engine.matches.versions import installed_build
from cardpit_engine.options import Value
from cardpit_engine.rules import Rules

FORMAT = 2
MAX_LINE_BYTES = 64 * 2**20
# On a table's events, this is within 3% of level 9's size, in 60% of its time.
COMPRESSION = zstandard.ZstdCompressionParameters(
    strategy=zstandard.STRATEGY_LAZY,
    min_match=7,
    search_log=5,
    hash_log=15,
    chain_log=15,
    window_log=21,
    write_checksum=True,
)

RecordLine = dict[str, Any]

NOT_A_RECORD = "this is not a Cardpit match record"
NO_RESULT = "the record is cut short: it has no result"
MALFORMED_FIELD = "a field of the record is missing or has the wrong type"
# What Python raises when code reads JSON of the wrong shape.
SHAPE_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class RecordWriter:
    """Writes each table as it ends, so that a long match needs no more memory than a short one."""

    def __init__(
        self,
        file: BinaryIO,
        setup: Setup,
        entrants: Sequence[str],
        display: RecordLine | None = None,
    ) -> None:
        """`display` is for a game that a reader may not have. See `scenes.display`."""
        self._file, self._size = file, 0
        self._compressor = zstandard.ZstdCompressor(compression_params=COMPRESSION)
        self._frames: list[tuple[int, int, int]] = []
        self._write(header(setup, entrants) | ({"display": display} if display else {}))

    def table(self, index: int, run: int, seating: Seating, game: RecordedGame) -> None:
        """Writes one table's line. `run` counts the restarts of play after faults."""
        fields = {"kind": "table", "index": index, "run": run, **asdict(seating), **game.outcome()}
        line = b'%b,"events":[%b]}\n' % (orjson.dumps(fields)[:-1], game.events_json())
        start = self._size
        self._size += self._file.write(self._compressor.compress(line))
        self._frames.append((index, start, self._size - start))

    def finish(self, run: int, result: MatchResult) -> None:
        """Writes the footer. `run` is the one that counts, as play restarts after some faults."""
        self._write({"kind": "result", "run": run, **asdict(result), "frames": self._frames})

    def _write(self, line: RecordLine) -> None:
        frame = self._compressor.compress(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
        self._size += self._file.write(frame)


def header(setup: Setup, entrants: Sequence[str]) -> RecordLine:
    """A record's first line: the set-up, the entrants, and the empty table that a viewer needs."""
    rules = setup.rules
    return {
        "kind": "match",
        "format": FORMAT,
        "game": setup.game,
        "rules_version": rules.version,
        **({"rules_build": build} if (build := installed_build(setup.game)) else {}),
        "seats": setup.seats,
        "options": dict(setup.options),
        "deals": setup.deals,
        "seed": setup.seed,
        "entrants": list(entrants),
        **empty_table(rules, setup.seats, setup.options),
    }


def empty_table(rules: type[Rules], seats: int, options: Mapping[str, Value]) -> RecordLine:
    """The pack and the zones, as they are before any deal."""
    table = rules(seats, options, seed="")
    zones = [
        {"name": zone.name, "group": group, "layout": spec.layout, "audience": zone.audience}
        for group, spec in rules.declared.zones.items()
        for zone in (getattr(table, group) if spec.suffixes else [getattr(table, group)])
    ]
    return {"pack": text(table.pack()), "zones": zones}


def table_line(seating: Seating, game: RecordedGame) -> RecordLine:
    """A table's line in a record, apart from its `kind`, `index` and `run`."""
    return {**asdict(seating), "entrants": list(seating.entrants), **game.record()}


def without_outcomes(events: Iterable[RecordLine]) -> list[RecordLine]:
    """A table's events as format 1 has them. A game's version covers these alone."""
    return [event for event in events if event["kind"] != "outcome"]


def without_wording(table: RecordLine) -> RecordLine:
    """A table's line with only the totals of its outcomes, since a release may reword the rest."""
    events = [
        event | {"outcome": event["outcome"]["totals"]} if "outcome" in event else event
        for event in table["events"]
    ]
    return table | {"events": events}


def read_record(file: BinaryIO) -> Iterator[RecordLine]:
    """Yields the header, each table, and the result. Raises BadRecord at the first damage."""
    lines = _read_lines(file)
    yield checked_header(next(lines, {}))
    for line in lines:
        if line.get("kind") not in ("table", "result"):
            raise BadRecord("the record has a line that is neither a table nor its result")
        yield line
        if line["kind"] == "result":
            if next(lines, None) is not None:
                raise BadRecord("the record goes on after its result")
            return
    raise BadRecord(NO_RESULT)


def checked_header(first: RecordLine) -> RecordLine:
    """Returns a file's first line, or raises BadRecord unless this release can read the record."""
    if first.get("kind") != "match" or type(first.get("format")) is not int:
        raise BadRecord(NOT_A_RECORD)
    if first["format"] > FORMAT:
        raise BadRecord(f"this record has format {first['format']}; upgrade Cardpit to read it")
    return first


def parse_line(raw: bytes) -> RecordLine:
    """Parses one line of JSON. Raises ValueError."""
    # A long run of `{},` would take gigabytes to parse. No real line is so dense.
    if len(raw) > 2**20 and 8 * (raw.count(b"{") + raw.count(b"[")) > len(raw):
        raise ValueError("too many containers")
    if not isinstance(line := orjson.loads(raw), dict):
        raise ValueError("not an object")
    return line


def _read_lines(file: BinaryIO) -> Iterator[RecordLine]:
    """Yields a record's lines, whether it is compressed or somebody has decompressed it."""
    plain = file.read(1) == b"{"
    file.seek(0)
    decompressed: Any = zstandard.ZstdDecompressor().stream_reader(
        file, read_across_frames=True, closefd=False
    )
    stream = file if plain else io.BufferedReader(decompressed)
    number = 0
    try:
        while raw := stream.readline(MAX_LINE_BYTES):
            line = parse_line(raw)
            number += 1
            yield line
    except (ValueError, zstandard.ZstdError):
        damage = f"the record is damaged or cut short after line {number}"
        raise BadRecord(damage if number else NOT_A_RECORD) from None
