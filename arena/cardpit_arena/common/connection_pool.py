"""A few PostgreSQL connections that many threads share. With SQLite, pools are never used.

A thread in a pool has a connection only for the length of a statement or a transaction, so it
holds none while it waits for anything else. `postgresql.base` does the taking and giving back.

psycopg_pool connects in the background, with a backoff of up to minutes. Its callers get only a
timeout, which neither says what is wrong nor tells a dead server from a long wait for a lock.
"""

import select
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock, Semaphore
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakSet

from django.db import OperationalError

if TYPE_CHECKING:
    from psycopg import Connection

_chosen: ContextVar["ConnectionPool | None"] = ContextVar("connection_pool", default=None)


class ConnectionPool:
    """Opens at most `size` connections, as they are needed, and keeps them until they break."""

    default: ClassVar["ConnectionPool | None"] = None
    """The pool of every thread that has chosen none. Without one, each has its own connection."""
    instances: ClassVar[WeakSet["ConnectionPool"]] = WeakSet()

    def __init__(self, size: int) -> None:
        self.size = size
        self._free, self._lock = Semaphore(size), Lock()
        self._idle: list[Connection[Any]] = []
        self._last_refusal = 0.0, ""
        self.instances.add(self)

    @classmethod
    def current(cls) -> "ConnectionPool | None":
        return _chosen.get() or cls.default

    @contextmanager
    def use(self) -> Iterator[None]:
        """Has this thread take its connections from this pool."""
        token = _chosen.set(self)
        try:
            yield
        finally:
            _chosen.reset(token)

    def take(self, connect: Callable[[], "Connection[Any]"]) -> "Connection[Any]":
        """Waits for its turn, and returns an idle connection or else a new one."""
        asked_at = monotonic()
        self._free.acquire()
        try:
            return self._take_idle() or self._connect(connect, asked_at)
        except BaseException:
            self._free.release()
            raise

    def give_back(self, connection: "Connection[Any]", *, reusable: bool) -> None:
        try:
            if reusable:
                with self._lock:
                    self._idle.append(connection)
            else:
                connection.close()
                self.close_idle()  # they lead to the same server
        finally:
            self._free.release()

    def close_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _take_idle(self) -> "Connection[Any] | None":
        with self._lock:
            while self._idle:
                if _is_silent(connection := self._idle.pop()):
                    return connection
                connection.close()
        return None

    def _connect(
        self, connect: Callable[[], "Connection[Any]"], asked_at: float
    ) -> "Connection[Any]":
        refused_at, reason = self._last_refusal
        # Or hundreds of waiting threads would each wait for a timeout of their own, in turn.
        if refused_at > asked_at:
            raise OperationalError(reason)
        try:
            return connect()
        except Exception as error:
            self._last_refusal = monotonic(), str(error)
            raise


def _is_silent(connection: "Connection[Any]") -> bool:
    """An idle connection has something to read only once it has ended. This sends nothing."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return not poller.poll(0)
