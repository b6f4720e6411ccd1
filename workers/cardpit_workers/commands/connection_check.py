"""Whether PostgreSQL, and any pooler in front of it, allows the arena enough connections.

A pooler tells its clients neither its mode nor its size, so both are found by trying.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any, Literal

import psycopg
from django.db import OperationalError, connection
from django.template.defaultfilters import pluralize

from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.postgresql.hosts import connect_to_primary, first_value
from cardpit_arena.maintenance import tables
from cardpit_arena.operations import leader
from cardpit_arena.operations.models import Worker
from cardpit_workers.worker.connections import PER_WORKER

PER_WEB_PROCESS, PER_QUIET_WEB_PROCESS, PER_SCHEDULER = 20, 5, 5
SPARE = 2  # for a migration, or for a request beside a backup
WAIT_SECONDS = 3  # short, since the arena waits too while this check has all of a pool
MODE_TRIES = 20

# Other databases' sessions count against the server's limit, and only against that.
LIMIT = """
SELECT least(
    current_setting('max_connections')::int
        - CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END
        - (SELECT count(*) FROM pg_stat_activity WHERE datname <> current_database()),
    CASE WHEN NOT rolsuper THEN nullif(rolconnlimit, -1) END,
    CASE WHEN NOT rolsuper THEN nullif(datconnlimit, -1) END
) FROM pg_roles, pg_database WHERE rolname = session_user AND datname = current_database()
"""
CURE = "Raise max_connections or the CONNECTION LIMIT, or a pooler's size and its max_client_conn."


def none_free() -> str | None:
    """A pooler that is full, or has lost its server, accepts a client and lets its query wait."""
    close_db_connection()
    with closing(_connect()) as client:
        if _answer(client, "SELECT 1") is None:
            return (
                "It does not answer a query, as when a pooler's server is down, or the pooler has "
                f"no connection left.\nStart that server, or point the pooler at the primary. "
                f"If it is up: {CURE}"
            )
    return None


def shortages(*, has_tables: bool) -> Iterator[tuple[Literal["warning", "failed"], str]]:
    workers = Worker.objects.live().count() if has_tables else 0
    running = workers or (has_tables and leader.is_held(leader.SCHEDULING))
    for_workers, limit = PER_WORKER * max(workers, 1), tables.run(LIMIT)
    close_db_connection()

    needed = SPARE if running else PER_QUIET_WEB_PROCESS + PER_SCHEDULER + PER_WORKER
    with ExitStack() as stack:
        clients = _connect_many(stack, needed)
        shared = len(clients) > 1 and _share_sessions(*clients[:2])
        free = len(clients) if shared else _count_answers(clients, "SELECT 1")
    if free < needed:
        yield "failed", f"It has {free} connections free, and the arena needs {needed}. {CURE}"
    elif shared:
        # With fewer, results that wait for a ledger's lock could keep leases from being renewed.
        needed = for_workers + SPARE
        with ExitStack() as stack:
            free = _count_answers(_connect_many(stack, needed), "BEGIN")
        if free < needed:
            runs = f"{free} transaction{pluralize(free)}"
            detail = f"Its pooler runs {runs} at once, and the arena needs {needed}."
            yield "failed" if free < PER_WORKER + SPARE else "warning", f"{detail} {CURE}"
    elif limit < (peak := PER_WEB_PROCESS + PER_SCHEDULER + for_workers):
        yield "warning", f"It allows {limit} connections, and a crowd needs {peak}. {CURE}"


def _connect() -> psycopg.Connection[Any]:
    with connection.wrap_database_errors:
        return connect_to_primary(
            lambda params: psycopg.connect(**params, autocommit=True),
            connection.get_connection_params(),
        )


def _connect_many(stack: ExitStack, count: int) -> list[psycopg.Connection[Any]]:
    """As many as it accepts, up to `count`."""
    clients: list[psycopg.Connection[Any]] = []
    try:
        while len(clients) < count:
            clients.append(stack.enter_context(closing(_connect())))
    except OperationalError:
        pass
    return clients


def _share_sessions(*clients: psycopg.Connection[Any]) -> bool:
    """Whether one session on the server answers both, as behind a pooler in transaction mode."""
    first, second = set[bytes](), set[bytes]()
    for _ in range(MODE_TRIES):
        for client, seen in zip(clients, (first, second), strict=True):
            if (session := _answer(client, "SELECT pg_backend_pid()")) is None:
                return False
            seen.add(session)
    return bool(first & second)


def _count_answers(clients: list[psycopg.Connection[Any]], query: str) -> int:
    """How many of the clients are answered, before the first that is not."""
    silent = (place for place, client in enumerate(clients) if _answer(client, query) is None)
    return next(silent, len(clients))


def _answer(client: psycopg.Connection[Any], query: str) -> bytes | None:
    """The query's first value, or None if it fails or waits."""
    try:
        return first_value(client, query, WAIT_SECONDS)
    except psycopg.OperationalError:
        return None
