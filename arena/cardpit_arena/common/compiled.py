"""Querysets that are turned into SQL once, and then run with other values.

Building and compiling a queryset costs ten times what running it does, which matters to a loop
that makes the same queries many times a second. Nothing is prepared in the database's session.

    @compiled
    def _of_games(kind: str) -> QuerySet[Any]:
        return Match.objects.filter(OneOf("game", "games"), kind=kind, pk__gt=Param("after"))

    _of_games("trial").instances(games=["hearts"], after=7)
"""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import BooleanField, Expression, Func, QuerySet
from django.db.transaction import TransactionManagementError


@dataclass(frozen=True)
class _Placeholder:
    name: str


class Param(Expression):
    """A number, text or time, given by name when the query is run. It must not be None."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [_Placeholder(self.name)]


class OneOf(Func):
    """A filter: the field is in a collection of numbers or texts, which is given by name."""

    arg_joiner = " = ANY("
    template = "%(expressions)s)"

    def __init__(self, field: str, name: str) -> None:
        super().__init__(field, Param(name), output_field=BooleanField())

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        joiner = " IN (SELECT value FROM json_each("
        return self.as_sql(compiler, connection, arg_joiner=joiner, template="%(expressions)s))")


class CompiledQuery:
    """`rows` and `column` need a queryset with `values_list`, and `instances` one of whole rows."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._model, compiler = queryset.model, queryset.query.get_compiler(connection.alias)
        self._annotations = list(queryset.query.annotation_select)
        self._locks = queryset.query.select_for_update
        try:
            self._sql, self._params = compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        columns = [selected[0] for selected in compiler.select]
        self._converters = list(compiler.get_converters(columns).items())

    def rows(self, **values: object) -> list[tuple[Any, ...]]:
        if not self._sql:
            return []
        if self._locks and not connection.in_atomic_block:  # Django checks only as it compiles
            raise TransactionManagementError("A query that locks rows needs a transaction.")
        params = [
            _adapt(values[one.name]) if isinstance(one, _Placeholder) else one
            for one in self._params
        ]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, params)
            rows: list[tuple[Any, ...]] = cursor.fetchall()
        return list(map(self._convert, rows)) if self._converters else rows

    def column(self, **values: object) -> list[Any]:
        return [row[0] for row in self.rows(**values)]

    def instances(self, **values: object) -> list[Any]:
        names = [field.attname for field in self._model._meta.concrete_fields]
        instances = []
        for row in self.rows(**values):
            instances.append(instance := self._model.from_db("default", names, row[: len(names)]))
            vars(instance).update(zip(self._annotations, row[len(names) :], strict=True))
        return instances

    def _convert(self, row: tuple[Any, ...]) -> tuple[Any, ...]:
        values = list(row)
        for index, (converters, column) in self._converters:
            for convert in converters:
                values[index] = convert(values[index], column, connection)
        return tuple(values)


def compiled(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., CompiledQuery]:
    """Compiles the function's queryset once for each set of arguments.

    So the function must read neither the clock nor the database.
    """
    return lru_cache(maxsize=256)(lambda *arguments: CompiledQuery(build(*arguments)))


def _adapt(value: object) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    if isinstance(value, Collection) and not isinstance(value, str):
        return json.dumps(list(value)) if connection.vendor == "sqlite" else list(value)
    return value
