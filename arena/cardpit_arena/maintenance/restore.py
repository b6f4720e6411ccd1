"""Makes an empty arena into the one in a backup, on any database and any file store.

The seal is checked before anything is touched, and the rest is one transaction. Files go to the
store before it commits. They are named for their contents or their seed, so writing one never
destroys another.
"""

import json
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from zstandard import ZstdError

from cardpit_arena.common.database import migration_lock
from cardpit_arena.maintenance import archive, tables
from cardpit_arena.maintenance.archive import Refused
from cardpit_arena.maintenance.backup import COUNTED, FORMAT, Summary
from cardpit_arena.maintenance.tables import Migration, Table

HELD_IN_MEMORY = 2**23
MALFORMED = (
    *(KeyError, TypeError, ValueError, ValidationError),
    *(SuspiciousOperation, tarfile.TarError, ZstdError),
)


def inspect(file: IO[bytes]) -> Summary:
    """What a backup holds, if it is whole and this release can restore it. Needs no database."""
    with _reading():
        summary = Summary.of(_header(file))
        for name, _ in archive.members(file):
            _tally(summary, name)
    return summary


def restore(file: IO[bytes]) -> Summary:
    """Leaves the database as the backup's release had it, ready to be migrated."""
    with _reading():
        header = _header(file)
    # SQLite can change tables within a transaction only if this was switched off before it began.
    with migration_lock(), connection.constraint_checks_disabled(), transaction.atomic():
        _clear_an_empty_arena()
        made = _make_tables(header["migrations"])
        with _reading():
            return _fill(made, header, file)


@contextmanager
def _reading() -> Iterator[None]:
    """Behind a good seal, these mean that something other than Cardpit wrote the file."""
    try:
        yield
    except (*MALFORMED, IntegrityError) as why:
        raise Refused(f"the backup's contents are not valid: {why!r}") from why


def _header(file: IO[bytes]) -> dict[str, Any]:
    archive.check_seal(file)
    if not archive.is_a_backup(file):
        raise Refused("the backup has no header")
    header: dict[str, Any] = next(json.load(content) for _, content in archive.members(file))
    if header["format"] == FORMAT:
        header["migrations"] = [tuple(migration) for migration in header["migrations"]]
        if not tables.unknown(header["migrations"]):
            return header
    raise Refused(f"a later release of Cardpit ({header['release']}) made this. Upgrade first")


def _clear_an_empty_arena() -> None:
    """Its tables may be newer than the backup's, so they go."""
    migrations, present = tables.applied(), set(connection.introspection.table_names())
    ours = {*tables.tables_after([] if tables.unknown(migrations) else migrations)}
    advice = "Restore into a new --data-dir, or a new database"
    if others := present - ours - {MigrationRecorder.Migration._meta.db_table}:
        raise Refused(f"the database has tables that are not ours, such as {min(others)}. {advice}")
    names = [connection.ops.quote_name(name) for name in sorted(present)]
    postgresql = connection.vendor == "postgresql"
    if names and postgresql:
        # First without the lock, so that a slip of the hand does not stall a busy arena.
        _require_nobody(present, advice)
        tables.run(f"LOCK TABLE {', '.join(names)}")
    _require_nobody(present, advice)
    for name in names:
        tables.run(f"DROP TABLE {name}{' CASCADE' * postgresql}")


def _require_nobody(present: set[str], advice: str) -> None:
    for what, table in COUNTED.items():
        if table in present and tables.run(f"SELECT 1 FROM {table} LIMIT 1"):
            raise Refused(f"this arena already has {what}. {advice}")


def _make_tables(migrations: list[Migration]) -> dict[str, Table]:
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    steps = dict.fromkeys(step for one in migrations for step in graph.forwards_plan(one))
    executor.migrate(migrations, plan=[(graph.nodes[step], False) for step in steps])
    if connection.vendor == "postgresql":
        # Tables refer to each other in circles, and adding a column has made some checks immediate.
        tables.run("SET CONSTRAINTS ALL DEFERRED")
    made = tables.tables_after(migrations)
    for name in made:  # a migration may have put in rows that the backup has too
        tables.run(f"DELETE FROM {connection.ops.quote_name(name)}")
    return made


def _fill(made: dict[str, Table], header: dict[str, Any], file: IO[bytes]) -> Summary:
    summary, listed = Summary.of(header), header["tables"]
    for name, content in archive.members(file):
        kind, _, rest = name.partition("/")
        if kind == "rows":
            table = made[rest.partition("/")[0]]
            _insert(table, listed[table.name]["columns"], json.load(content))
        elif kind == "files":
            _store(rest, content)
        elif kind == "expired":
            table_name, field_name, key = json.load(content)
            made[table_name].rows.filter(pk=key).update(**{field_name: ""})
        _tally(summary, name)
    for name, facts in listed.items():
        if (count := made[name].rows.count()) != facts["rows"]:
            raise Refused(f"the backup holds {count} rows of {name}, and lists {facts['rows']}")
        made[name].count_on_from(facts["last_id"])
    connection.check_constraints()
    return summary


def _insert(table: Table, columns: list[str], rows: list[tables.Row]) -> None:
    try:
        table.insert(columns, rows)
    except DataError as why:  # SQLite keeps what PostgreSQL will not, such as overlong text
        raise Refused(
            f"this database will not take a row of {table.name}: {why}. "
            "Put that right in the old arena, and back it up again"
        ) from why


def _store(name: str, content: IO[bytes]) -> None:
    """A store wants to seek, which a member of a stream cannot."""
    with SpooledTemporaryFile(HELD_IN_MEMORY, dir=str(settings.DATA_DIR)) as copy:
        shutil.copyfileobj(content, copy)
        copy.seek(0)
        default_storage.save(name, File(copy))


def _tally(summary: Summary, member: str) -> None:
    kind, _, name = member.partition("/")
    summary.files += kind == "files"
    if kind == "missing":
        summary.note_missing(name)
