"""Tells what a file is, and plays or checks what it holds."""

import codecs
import re
from collections.abc import Iterator
from enum import Enum
from typing import BinaryIO

from cardpit_engine.errors import BadRecord
from cardpit_engine.formats.pbn.playing import play_boards
from cardpit_engine.formats.phh.playing import play_hands
from cardpit_engine.formats.played import PlayedTable, reading_fields
from cardpit_engine.formats.text import one_line
from cardpit_engine.matches import verification
from cardpit_engine.matches.records import RecordLine, read_record

LARGEST_TEXT = 64 * 2**20
_SAMPLE = 2**18

_RECORD = re.compile(rb'\x28\xb5\x2f\xfd|\{\s*"\w+"\s*:')
_SIGNS = re.compile(
    r"""^[ \t]*(?:
        (?P<PHH>["']?(?:variant|starting_stacks|actions)["']?[ \t]*=)
      | (?P<PBN>%[ ]*PBN|\[[ ]*(?:Event|Board|Dealer|Deal|Auction)[ ]*")
    )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)


class FileFormat(Enum):
    """Each value is what the format calls one of the things in a file."""

    RECORD = "table"
    PHH = "hand"
    PBN = "board"


def format_of(file: BinaryIO, name: str) -> FileFormat:
    """By its content, or failing that by its name."""
    sample = file.read(_SAMPLE)
    file.seek(0)
    if _RECORD.match(sample):
        return FileFormat.RECORD
    if sign := _SIGNS.search(decode(sample)):
        return FileFormat[str(sign.lastgroup)]
    by_suffix = {"phh": FileFormat.PHH, "phhs": FileFormat.PHH, "pbn": FileFormat.PBN}
    return by_suffix.get(name.rpartition(".")[2].lower(), FileFormat.RECORD)


def verify_tables(file: BinaryIO, kind: FileFormat) -> Iterator[PlayedTable]:
    """Everything in the file, played by the rules. One mistake does not stop the rest."""
    if kind is FileFormat.RECORD:
        return (PlayedTable(verdict.index, verdict.error) for verdict in verification.verify(file))
    return read_tables(file, kind)


def read_tables(file: BinaryIO, kind: FileFormat) -> Iterator[PlayedTable]:
    """Everything in the file, with its events. Those of our own records are taken on trust."""
    try:
        yield from _tables(file) if kind is FileFormat.RECORD else _play_text(file, kind)
    except BadRecord as why:
        yield PlayedTable(None, str(why))


def decode(data: bytes) -> str:
    """Text with plain line ends, however it was saved."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode(_encoding(data, otherwise="cp1252"), errors="replace")
    # Files that were joined end to end have their marks in the middle.
    text = text.replace("\ufeff", "").replace("\x1a", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes, otherwise: str = "utf-8") -> str:
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:4:2] == b"\0\0":
        return "utf-16-le"
    if data.startswith(codecs.BOM_UTF16_BE) or data[0:4:2] == b"\0\0":
        return "utf-16-be"
    return otherwise


def _play_text(file: BinaryIO, kind: FileFormat) -> Iterator[PlayedTable]:
    data = file.read(LARGEST_TEXT + 1)
    if len(data) > LARGEST_TEXT:
        raise BadRecord(f"a {kind.name} file can be at most {LARGEST_TEXT >> 20} MB; split it")
    everything = (play_hands if kind is FileFormat.PHH else play_boards)(decode(data))
    if (first := next(everything, None)) is None:
        raise BadRecord(f"there is no {kind.name} {kind.value} in this file")
    yield first
    yield from everything


def _tables(file: BinaryIO) -> Iterator[PlayedTable]:
    lines = read_record(file)
    match = next(lines)
    for line in lines:
        if line.get("kind") == "table":
            yield _table(match, line)


def _table(match: RecordLine, table: RecordLine) -> PlayedTable:
    with reading_fields():
        scores = table["scores"] and [int(score) for score in table["scores"]]
        capped = "a cap ended the table" if table["capped"] else None
        return PlayedTable(
            int(table["index"]),
            game=one_line(match["game"]),
            players=[one_line(match["entrants"][entrant]) for entrant in table["entrants"]],
            events=list(table["events"]),
            results={"scores": scores},
            note=capped if scores else "a fault stopped the table",
        )
