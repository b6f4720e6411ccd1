"""Database helpers: the migration lock, connections, and text that can be stored."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

MIGRATION_LOCK = int.from_bytes(b"cardpit")
MIGRATION_POLL_SECONDS = 0.2
CHECKPOINT_WAIT_MS = 250


@contextmanager
def migration_lock() -> Iterator[None]:
    """Lets one process migrate at a time. The lock is released if its process dies."""
    if connection.vendor != "postgresql":
        with (settings.DATA_DIR / "migrating.lock").open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
        return
    # A pooler keeps only a transaction's locks, and migrations commit. So the lock has a
    # transaction of its own, on a second connection. Those that wait for it keep none open.
    with closing(connection.copy()) as holder:
        holder.set_autocommit(False)
        while not _try_migration_lock(holder):
            holder.rollback()
            time.sleep(MIGRATION_POLL_SECONDS)
        try:
            yield
        finally:
            with suppress(Error):
                holder.rollback()


def _try_migration_lock(holder: BaseDatabaseWrapper) -> bool:
    with holder.cursor() as cursor:
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        return bool(cursor.fetchone()[0])


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def is_read_only() -> bool:
    """Whether PostgreSQL refuses every write, as a standby does."""
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return bool(cursor.fetchone()[0] == "on")


def limit_idle_transactions(seconds: int) -> None:
    """Has PostgreSQL drop this process's locks should it freeze or vanish while it holds them.

    One frozen worker would otherwise stop every rated match of a game. This applies to the
    transactions that any thread begins from now on.
    """
    connection.settings_dict["IDLE_TRANSACTION_SECONDS"] = seconds


def close_db_connection() -> None:
    """Closes this thread's connection, unless a transaction is open. The next query reconnects."""
    if not connection.in_atomic_block:
        connection.close()


def truncate_sqlite_wal() -> None:
    """Empties SQLite's write-ahead log, which has old copies of rows. Call it in no transaction.

    Writers are held up while this waits for readers, so it soon gives up, as during a backup.
    """
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # copies pages, and blocks no writer
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_wait}")


def storable(text: str) -> str:
    """The text with NULs and lone surrogates replaced.

    Bots print anything, but PostgreSQL rejects a NUL, and UTF-8 cannot encode a lone surrogate.
    """
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace").decode()
