"""Counts the database's work for a request, in units that no other load disturbs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from django.core.cache import cache
from django.db import connection

from benchmarks.pages.arena import Arena
from benchmarks.pages.routes import Page, Visitors, pages
from cardpit_arena.lifecycle import forecast

STEPS = 100
ONLY_POST = 405


@dataclass
class Work:
    """SQLite's steps, in hundreds, or the buffers that PostgreSQL touches."""

    status: int = 0
    seconds: float = 0
    queries: list[tuple[int, str]] = field(default_factory=list)

    @property
    def units(self) -> int:
        return sum(units for units, _ in self.queries)


def work_of(request: Callable[[], int]) -> Work:
    """`request` returns a status."""
    work, sent = Work(), list[Any]()

    def note(execute: Any, sql: str, parameters: Any, many: bool, context: Any) -> Any:
        sent.append([0, sql, parameters])
        return execute(sql, parameters, many, context)

    def step() -> None:
        if sent:
            sent[-1][0] += 1

    cache.clear()
    forecast.forget()
    connection.ensure_connection()
    sqlite = connection.connection if connection.vendor == "sqlite" else None
    if sqlite:
        sqlite.set_progress_handler(step, STEPS)
    began = monotonic()
    try:
        with connection.execute_wrapper(note):
            work.status = request()
    finally:
        work.seconds = monotonic() - began
        if sqlite and sqlite is connection.connection:
            sqlite.set_progress_handler(None, 0)
    work.queries = [(steps if sqlite else _buffers(sql, given), sql) for steps, sql, given in sent]
    return work


def first_survey(arena: Arena, visitors: Visitors) -> dict[Page, Work]:
    """The work for each page that can be read. Raises LookupError for one that all are refused."""
    found, refused = {}, []
    for ways in pages(arena):
        for page in ways:
            work = work_of(lambda: visitors.get(page))  # noqa: B023
            if work.status < 400:
                found[page] = work
            if work.status < 400 or work.status == ONLY_POST:
                break
        else:
            refused.append(ways[0].path)
    if refused:
        raise LookupError(f"These need other ids or a query in routes.py: {refused}")
    return found


def survey(wanted: list[Page], visitors: Visitors) -> dict[Page, Work]:
    return {page: work_of(lambda: visitors.get(page)) for page in wanted}  # noqa: B023


def _buffers(sql: str, parameters: Any) -> int:
    if not sql.lstrip("( ").startswith(("SELECT", "WITH")):
        return 0
    with connection.cursor() as cursor:
        cursor.execute(f"EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) {sql}", parameters)
        plan = cursor.fetchone()[0][0]["Plan"]
    return int(plan["Shared Hit Blocks"] + plan["Shared Read Blocks"])
