"""Writes a whole arena, as it stood at one moment, while it goes on playing.

Rows come from one snapshot, which blocks no writer. The files that they name never change, so they
are copied afterwards, and a slow store does not hold the snapshot open.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from io import BytesIO
from itertools import groupby
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from cardpit_arena.maintenance import archive, tables
from cardpit_arena.maintenance.archive import Refused, Writer
from cardpit_arena.maintenance.tables import Row, Table

FORMAT = 1
PART_BYTES = 2**20
MOST_LISTED = 10
# Who is at work is no part of an arena's history, and a stolen backup should log nobody in.
LEFT_OUT = ("operations_worker", "operations_duty", "django_session")
COUNTED = {
    "users": "accounts_user",
    "matches": "matches_match",
    "tournaments": "tournaments_tournament",
}


@dataclass
class Summary:
    made_at: str
    release: str
    counts: dict[str, int]
    files: int = 0
    missing: int = 0
    """Files that the database names and the store has lost."""
    first_missing: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, header: dict[str, Any]) -> "Summary":
        counts = {
            what: header["tables"].get(table, {}).get("rows", 0) for what, table in COUNTED.items()
        }
        return cls(header["made_at"], header["release"], counts)

    def note_missing(self, name: str) -> None:
        self.missing += 1
        self.first_missing = [*self.first_missing, name][:MOST_LISTED]


def back_up(out: IO[bytes]) -> Summary:
    with TemporaryFile("w+", dir=settings.DATA_DIR) as wanted, archive.writing(out) as writer:
        with _snapshot():
            header, kept = _survey()
            writer.add_json(archive.HEADER, header)
            for table in kept.values():
                for number, part in enumerate(_parts(table.read())):
                    writer.add(f"rows/{table.name}/{number}.json", BytesIO(part))
                wanted.writelines(f"{json.dumps(one)}\n" for one in _files_named_by(table))
        summary = Summary.of(header)
        wanted.seek(0)
        for table_name, field_name, key, name in map(json.loads, wanted):
            _copy(writer, summary, kept[table_name], field_name, key, name)
    return summary


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            tables.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # The arena's transactions begin by taking SQLite's one write lock. This one must not.
    connection.ensure_connection()
    sqlite = cast(Any, connection)
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        sqlite.transaction_mode = usual


def _survey() -> tuple[dict[str, Any], dict[str, Table]]:
    if not (migrations := tables.applied()):
        raise Refused("there is no arena here. Give it the arena's --data-dir, or its DATABASE_URL")
    if later := tables.unknown(migrations):
        raise Refused(f"a later release has migrated this database ({later[0]}). Use that release")
    kept = {n: table for n, table in tables.tables_after(migrations).items() if n not in LEFT_OUT}
    header = {
        "format": FORMAT,
        "release": version("cardpit"),
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": migrations,
        "tables": {
            name: {"columns": list(one.fields), "rows": one.rows.count(), "last_id": one.last_id()}
            for name, one in kept.items()
        },
    }
    return header, kept


def _parts(rows: Iterable[Row]) -> Iterator[bytes]:
    """JSON arrays of about PART_BYTES. A tar member's size has to be known before it is written."""
    encode = json.JSONEncoder(default=tables.as_text, separators=(",", ":")).encode
    lines, size = [], 0
    for line in map(encode, rows):
        lines.append(line)
        if (size := size + len(line)) >= PART_BYTES:
            yield _array(lines)
            lines, size = [], 0
    if lines:
        yield _array(lines)


def _array(lines: list[str]) -> bytes:
    return ("[" + ",\n".join(lines) + "]\n").encode()


def _files_named_by(table: Table) -> Iterator[tuple[str, str, int, str]]:
    """Each file once, though equal uploads share theirs."""
    for field_name in table.file_fields:
        named = table.rows.exclude(**{field_name: ""}).order_by(field_name)
        rows = named.values_list(field_name, "pk").iterator()
        for name, holders in groupby(rows, lambda row: row[0]):
            yield table.name, field_name, next(holders)[1], name


def _copy(
    writer: Writer, summary: Summary, table: Table, field_name: str, key: int, name: str
) -> None:
    try:
        file = default_storage.open(name, "rb")
    except FileNotFoundError:
        if table.rows.filter(pk=key, **{field_name: name}).exists():
            writer.add_json(f"missing/{name}", None)
            summary.note_missing(name)
        else:
            writer.add_json(f"expired/{name}", [table.name, field_name, key])
        return
    with file:
        writer.add(f"files/{name}", file)
    summary.files += 1
