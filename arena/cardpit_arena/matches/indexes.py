"""Reads matches' ids from the indexes that hold them in order.

This is SQL because the ORM can neither skip through an index nor merge parts of one, and because
a planner left to choose will walk the whole history for a bot that has not played lately.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from django.db import connection

from cardpit_arena.matches.blocks import Span
from cardpit_arena.matches.scopes import Scope


class Source(Protocol):
    """A set of matches."""

    def ids(self, span: Span, count: int, *, oldest_first: bool = False) -> list[int]:
        """The newest `count` in the span, newest first, or the oldest. An id may repeat."""


@dataclass(frozen=True)
class Index:
    """An index on some columns and then a match's id. `condition` is that of a partial one."""

    table: str
    columns: tuple[str, ...]
    condition: str = "1 = 1"
    match: str = "match_id"

    def scopes(self, bot_ids: Collection[int]) -> "Scopes":
        """Its parts for these bots, if its columns are a bot and a scope."""
        if not bot_ids:
            return Scopes(self, [])
        return Scopes(self, self.skip_through("bot_id = column1", bot_ids))

    def skip_through(self, where: str, keys: Collection[int]) -> list[tuple[Any, ...]]:
        """Each key with each of its scopes, by one look-up for each. It is `column1` in `where`."""
        least = f"SELECT scope FROM {self.table} WHERE {self.condition} AND {where}"
        first, seeds = "ORDER BY scope LIMIT 1", _values([(key,) for key in keys])
        return _select(
            f"WITH RECURSIVE found(column1, column2) AS ("
            f"SELECT column1, ({least} {first}) FROM ({seeds}) AS k "
            f"UNION ALL SELECT column1, ({least} AND scope > column2 {first}) "
            f"FROM found WHERE column2 IS NOT NULL"
            f") SELECT column1, column2 FROM found WHERE column2 IS NOT NULL",
            list(keys),
        )


BY_BOT = Index("matches_entrant", ("bot_id", "scope"))
FAULTS = Index("matches_entrant", ("bot_id", "scope"), "NOT (fault_kind = '')")
LOGS = Index("matches_log", ("bot_id", "scope"))
BY_SCOPE = Index("matches_entrant", ("scope",), "position = 0")
BY_STATUS = Index("matches_match", ("status",), match="id")


@dataclass(frozen=True)
class Parts:
    """The matches in the parts of an index that have these values in its columns."""

    index: Index
    keys: Sequence[tuple[Any, ...]]

    def ids(self, span: Span, count: int, *, oldest_first: bool = False) -> list[int]:
        if not self.keys:
            return []
        index, way = self.index, "ASC" if oldest_first else "DESC"
        leading, *others = index.columns
        keys = f"({_values(self.keys)}) AS k"
        within = f"FROM {index.table} WHERE {index.condition} AND {index.match} BETWEEN %s AND %s"
        within += "".join(f" AND {name} = k.column{at}" for at, name in enumerate(others, 2))
        if connection.vendor == "postgresql":
            # With ANY it must order by that column too, which no other index can do. With a limit
            # that it cannot see, it prefers a plan that starts quickly to one that sorts.
            part = (
                f"SELECT {index.match} {within} AND {leading} = ANY(ARRAY[k.column1]) "
                f"ORDER BY {leading} {way}, {index.match} {way} LIMIT (SELECT %s)"
            )
            joined = f"{keys} CROSS JOIN LATERAL ({part}) AS part"
        else:
            part = f"SELECT rowid {within} AND {leading} = k.column1 ORDER BY {index.match} {way}"
            joined = (
                f"{keys} CROSS JOIN {index.table} AS part WHERE part.rowid IN ({part} LIMIT %s)"
            )
        rows = _select(
            f"SELECT part.{index.match} FROM {joined} ORDER BY 1 {way} LIMIT %s",
            [*(value for key in self.keys for value in key), *span, count, count],
        )
        return [pk for (pk,) in rows]


class Scopes(Parts):
    """Parts of an index whose last column is a scope."""

    def all(self) -> set[Scope]:
        return {Scope.from_key(key) for *_, key in self.keys}

    def where(self, wanted: Callable[[Scope], object]) -> Self:
        return replace(self, keys=[key for key in self.keys if wanted(Scope.from_key(key[-1]))])

    def of_bots(self, wanted: Callable[[int, Scope], object]) -> Self:
        kept = [(bot, key) for bot, key in self.keys if wanted(bot, Scope.from_key(key))]
        return replace(self, keys=kept)


@dataclass(frozen=True)
class Known:
    """Matches whose ids have been read already."""

    matches: Collection[int]

    def ids(self, span: Span, count: int, *, oldest_first: bool = False) -> list[int]:
        inside = (pk for pk in self.matches if span.first <= pk <= span.last)
        return sorted(inside, reverse=not oldest_first)[:count]


@dataclass(frozen=True)
class Either:
    """The matches that are in any of the sources."""

    sources: Iterable[Source]

    def ids(self, span: Span, count: int, *, oldest_first: bool = False) -> list[int]:
        found = (source.ids(span, count, oldest_first=oldest_first) for source in self.sources)
        return sorted((pk for ids in found for pk in ids), reverse=not oldest_first)[:count]


def of_bots(bot_ids: Collection[int]) -> Scopes:
    return BY_BOT.scopes(bot_ids)


def of_everyone() -> Scopes:
    return Scopes(BY_SCOPE, [(scope,) for _, scope in BY_SCOPE.skip_through("1 = 1", [0])])


def with_status(status: str) -> Parts:
    return Parts(BY_STATUS, [(str(status),)])


def _values(rows: Sequence[tuple[Any, ...]]) -> str:
    return "VALUES " + ", ".join(f"({', '.join(['%s'] * len(row))})" for row in rows)


def _select(query: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())
