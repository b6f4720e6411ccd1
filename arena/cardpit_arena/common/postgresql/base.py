"""Django's PostgreSQL backend, made to keep no state in a session.

Any transaction may then run on any connection: one of a `ConnectionPool`, or one of a pooler in
transaction mode. Only the time zone is set for the session, and poolers carry that over.
"""

from functools import partial
from typing import Any
from weakref import WeakSet

from django.db.backends import utils
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

from cardpit_arena.common.connection_pool import ConnectionPool
from cardpit_arena.common.postgresql.hosts import connect_to_primary

# A process that is allowed long pauses in a transaction should not keep its locks for as long
# once it is cut off. These are the server's end of the keepalives.
VANISHED_SECONDS = 10
NOTICE_VANISHING = (
    "SET LOCAL tcp_keepalives_idle = 4; SET LOCAL tcp_keepalives_interval = 2; "
    f"SET LOCAL tcp_user_timeout = '{VANISHED_SECONDS}s'"
)


class CursorWrapper(utils.CursorWrapper):
    def close(self) -> None:
        try:
            self.cursor.close()
        finally:
            self.db.cursor_closed(self)


class CursorDebugWrapper(CursorWrapper, base.CursorDebugWrapper):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    """In a thread that uses a pool, it "connects" for each statement or transaction."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._taken_from: ConnectionPool | None = None
        self._cursors: WeakSet[CursorWrapper] = WeakSet()
        self._connecting = self._rolled_back_an_error = False

    # Taking a connection

    def connect(self) -> None:
        self._connecting, self._rolled_back_an_error = True, False
        self._cursors.clear()
        try:
            super().connect()
        except BaseException:
            self.errors_occurred = True
            self.close()
            raise
        finally:
            self._connecting = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connect = partial(connect_to_primary, super().get_new_connection, conn_params)
        if (pool := ConnectionPool.current()) is None:
            return connect()
        connection = pool.take(connect)
        self._taken_from = pool
        return connection

    def get_autocommit(self) -> bool:
        """Django's would connect to answer, and nothing would give that connection back."""
        return self.connection is None or self.autocommit

    # Transactions and cursors

    def _set_autocommit(self, autocommit: bool) -> None:
        try:
            super()._set_autocommit(autocommit)  # type: ignore[misc]
            if not autocommit and (seconds := self.settings_dict.get("IDLE_TRANSACTION_SECONDS")):
                with self.wrap_database_errors:
                    limit = f"SET LOCAL idle_in_transaction_session_timeout = '{seconds}s'"
                    short = seconds <= VANISHED_SECONDS
                    self.connection.execute(limit if short else f"{limit}; {NOTICE_VANISHING}")
        except BaseException:
            self.close()
            raise
        self._give_back_if_unused()

    def _rollback(self) -> None:
        self._rolled_back_an_error |= self.errors_occurred  # which Django is about to reset
        super()._rollback()  # type: ignore[misc]

    def chunked_cursor(self) -> utils.CursorWrapper:
        """`iterator()` streams only in a transaction. Outside one, it gets all rows at once."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()

    def make_cursor(self, cursor: Any) -> CursorWrapper:
        self._cursors.add(wrapper := CursorWrapper(cursor, self))
        return wrapper

    def make_debug_cursor(self, cursor: Any) -> CursorDebugWrapper:
        self._cursors.add(wrapper := CursorDebugWrapper(cursor, self))
        return wrapper

    def cursor_closed(self, cursor: CursorWrapper) -> None:
        if cursor in self._cursors:
            self._cursors.remove(cursor)
            self._give_back_if_unused()

    # Giving it back

    def is_usable(self) -> bool:
        return not self._has_failed() and super().is_usable()

    def close_pool(self) -> None:
        for pool in ConnectionPool.instances:
            pool.close_idle()

    def _has_failed(self) -> bool:
        """A connection that has failed may still answer, as one to a standby does."""
        return self.errors_occurred or self._rolled_back_an_error

    def _give_back_if_unused(self) -> None:
        in_use = self._connecting or self._cursors or self.in_atomic_block
        if self._taken_from and not in_use and self.connection.autocommit:
            self._close()

    def _close(self) -> None:
        if (pool := self._taken_from) is None:
            super()._close()  # type: ignore[misc]
            return
        connection, self._taken_from = self.connection, None
        idle = connection.pgconn.transaction_status == TransactionStatus.IDLE
        if not self.in_atomic_block:  # in which Django expects to find it, closed
            self.connection = None
        # A cursor that is still open could otherwise write in another thread's transaction.
        in_use = self._cursors or self.in_atomic_block
        pool.give_back(connection, reusable=idle and not in_use and not self._has_failed())
