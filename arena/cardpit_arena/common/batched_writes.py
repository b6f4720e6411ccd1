"""Inserts and updates that reach PostgreSQL in one round trip, for use under a busy lock.

They skip `save()` and signals, as `bulk_create` and `bulk_update` do, and cost a tenth as much to
build. New rows do not learn their ids.
"""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model


class BatchedWrites:
    """Collects statements until `send`, which needs a transaction. Values are read when added."""

    def __init__(self) -> None:
        self._database = connections[DEFAULT_DB_ALIAS]
        self._quote = self._database.ops.quote_name
        self._statements: list[tuple[str, list[Any]]] = []

    def insert(self, *rows: Model) -> None:
        """One statement for these rows of one model."""
        if not rows:
            return
        meta = rows[0]._meta
        fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
        columns = ", ".join(self._quote(str(field.column)) for field in fields)
        places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(rows))
        values = [self._prepare(one, one.pre_save(row, True)) for row in rows for one in fields]
        sql = f"INSERT INTO {self._quote(meta.db_table)} ({columns}) VALUES {places}"
        self._statements.append((sql, values))

    def update(self, rows: Sequence[Model], *names: str) -> None:
        """One statement that saves the named fields of these rows of one model."""
        if not rows:
            return
        meta = rows[0]._meta
        key, changes, values = self._quote(str(meta.pk.column)), [], []
        for field in (one for one in meta.concrete_fields if one.name in names):
            column = self._quote(str(field.column))
            new = [getattr(row, field.attname) for row in rows]
            if new.count(new[0]) == len(new):
                changes.append(f"{column} = %s")
                values.append(self._prepare(field, new[0]))
                continue
            # The ELSE tells PostgreSQL the type.
            cases = " ".join(["WHEN %s THEN %s"] * len(rows))
            changes.append(f"{column} = CASE {key} {cases} ELSE {column} END")
            for row, value in zip(rows, new, strict=True):
                values += row.pk, self._prepare(field, value)
        if len(changes) != len(names):
            raise ValueError(f"{meta.label} lacks one of the fields {names}")
        where = f"{key} IN ({', '.join(['%s'] * len(rows))})"
        sql = f"UPDATE {self._quote(meta.db_table)} SET {', '.join(changes)} WHERE {where}"
        self._statements.append((sql, [*values, *(row.pk for row in rows)]))

    def save(self, rows: Sequence[Model], *names: str) -> None:
        """Inserts the rows that are new, and updates the named fields of the others."""
        self.insert(*(row for row in rows if row._state.adding))
        self.update([row for row in rows if not row._state.adding], *names)

    def send(self) -> None:
        statements, self._statements = self._statements, []
        if not statements:
            return
        if self._database.vendor == "postgresql":
            joined = ";\n".join(sql for sql, _ in statements)
            statements = [(joined, [value for _, values in statements for value in values])]
        with self._database.cursor() as cursor:
            for sql, values in statements:
                cursor.execute(sql, values)

    def _prepare(self, field: "Field[Any, Any]", value: object) -> Any:
        return field.get_db_prep_save(value, self._database)
