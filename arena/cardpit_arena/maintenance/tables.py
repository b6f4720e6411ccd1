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

FETCHED = 200  # rows at a time, of which each may be a log


class Table:
    def __init__(self, model: type[models.Model]) -> None:
        self.name, self.rows = model._meta.db_table, model._base_manager.order_by("pk")
        self.fields = {str(field.column): field for field in model._meta.local_concrete_fields}
        self._counted = model._meta.auto_field

    @property
    def file_fields(self) -> list[str]:
        return [one.name for one in self.fields.values() if isinstance(one, models.FileField)]

    def read(self) -> Iterator[Row]:
        names = [field.attname for field in self.fields.values()]
        return self.rows.values_list(*names).iterator(FETCHED)

    def insert(self, columns: Sequence[str], rows: Iterable[Row]) -> None:
        """Takes rows as JSON gave them back. The ORM would stamp them with the present time."""
        database, quote = connections["default"], connection.ops.quote_name
        fields = [self.fields[column] for column in columns]
        values = [
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in rows
        ]
        names, gaps = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
        with database.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {quote(self.name)} ({names}) VALUES ({gaps})", values)

    def last_id(self) -> int:
        """The highest ever given out, even if that row has been deleted. 0 if there is none."""
        if not self._counted:
            return 0
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            given = run(query, self.name, self._counted.column)
        else:
            given = run("SELECT seq FROM sqlite_sequence WHERE name = %s", self.name)
        return max(given or 0, self.rows.values_list("pk", flat=True).last() or 0)

    def count_on_from(self, last_id: int) -> None:
        if not (self._counted and last_id):
            return
        if connection.vendor == "postgresql":
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            run(query, self.name, self._counted.column, last_id)
        else:
            run("DELETE FROM sqlite_sequence WHERE name = %s", self.name)
            run("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", self.name, last_id)


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Iterable[Migration]) -> list[str]:
    """Those that this release lacks, and which therefore come from a later one."""
    known = MigrationLoader(None).graph.nodes
    return [".".join(migration) for migration in migrations if migration not in known]


def tables_after(migrations: Sequence[Migration]) -> dict[str, Table]:
    if not migrations:
        return {}
    state = MigrationLoader(None).graph.make_state(list(migrations))
    found = state.apps.get_models(include_auto_created=True)
    tables = [Table(model) for model in found if model._meta.managed and not model._meta.proxy]
    return {table.name: table for table in sorted(tables, key=lambda table: table.name)}


def as_text(value: object) -> str:
    """For what JSON has no type for, in the form that the field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if isinstance(value, date | time | UUID):
        return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")


def run(query: str, *parameters: Any) -> Any:
    """The first value that it selects, if any."""
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        row = cursor.fetchone() if cursor.description else None
    return row[0] if row else None
