"""The database's tables as a given list of migrations leaves them, whatever today's models say.

That is what lets a later release read an earlier one's backup: it builds the tables of that day,
fills them, and then migrates as it would any old database.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from typing import Any
from uuid import UUID

from django.db import connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]
Row = Sequence[Any]

FETCH_SIZE = 200  # rows at a time, of which each may be a log


class DatabaseTable:
    """One table, read and written as plain rows."""

    def __init__(self, model: type[models.Model]) -> None:
        self.name, self.rows = model._meta.db_table, model._base_manager.order_by("pk")
        self.fields = {str(field.column): field for field in model._meta.local_concrete_fields}
        self._auto_field = model._meta.auto_field

    @property
    def file_fields(self) -> list[str]:
        return [one.name for one in self.fields.values() if isinstance(one, models.FileField)]

    def read(self) -> Iterator[Row]:
        names = [field.attname for field in self.fields.values()]
        return self.rows.values_list(*names).iterator(FETCH_SIZE)

    def insert(self, columns: Sequence[str], rows: Iterable[Row]) -> None:
        """Inserts rows decoded from JSON, in SQL because the ORM would reset their timestamps."""
        database, quote = connections["default"], connection.ops.quote_name
        fields = [self.fields[column] for column in columns]
        values = [
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in rows
        ]
        names, placeholders = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
        with database.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {quote(self.name)} ({names}) VALUES ({placeholders})", values
            )

    def last_id(self) -> int:
        """The highest id ever issued, even if its row has been deleted. 0 if there is none."""
        if not self._auto_field:
            return 0
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            issued = run(query, self.name, self._auto_field.column)
        else:
            issued = run("SELECT seq FROM sqlite_sequence WHERE name = %s", self.name)
        return max(issued or 0, self.rows.values_list("pk", flat=True).last() or 0)

    def set_last_id(self, last_id: int) -> None:
        """Sets the table's sequence so that new ids come after `last_id`."""
        if not (self._auto_field and last_id):
            return
        if connection.vendor == "postgresql":
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            run(query, self.name, self._auto_field.column, last_id)
        else:
            run("DELETE FROM sqlite_sequence WHERE name = %s", self.name)
            run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", self.name, last_id)


def applied() -> list[Migration]:
    """The migrations that the database has applied."""
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Iterable[Migration]) -> list[str]:
    """The names of the migrations that this release lacks, which come from a later one."""
    known = MigrationLoader(None).graph.nodes
    return [".".join(migration) for migration in migrations if migration not in known]


def tables_after(migrations: Sequence[Migration]) -> dict[str, DatabaseTable]:
    """The tables that these migrations create, by name."""
    if not migrations:
        return {}
    state = MigrationLoader(None).graph.make_state(list(migrations))
    found = state.apps.get_models(include_auto_created=True)
    tables = [
        DatabaseTable(model) for model in found if model._meta.managed and not model._meta.proxy
    ]
    return {table.name: table for table in sorted(tables, key=lambda table: table.name)}


def as_text(value: object) -> str:
    """Encodes a value that JSON has no type for, as its field's `to_python` reads it."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if isinstance(value, date | time | UUID):
        return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")


def run(query: str, *parameters: Any) -> Any:
    """Runs SQL, and returns the first value that it selects, if any."""
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        row = cursor.fetchone() if cursor.description else None
    return row[0] if row else None
