"""Reuses database connections between requests.

Under ASGI each request has a new thread, so Django would open a new connection, which takes longer
than most pages' queries. With SQLite, each new one also reads the whole schema.

Django's own pool (OPTIONS["pool"] with CONN_HEALTH_CHECKS) copes badly with a restart of the
database. psycopg_pool 3.3 discards dead connections one at a time, sleeping 0, 1, 2, 4... seconds
between them, and Django 5.2 has no setting to replace that check. With 16 connections in the pool,
the first 200 came 20 s after a restart with `timeout` 5, 6 s with 1, and 2.6 s with 0.25. While the
database is down, each request also waits the whole `timeout` for its 503. With this middleware,
both take under 0.05 s.
"""

from contextlib import suppress
from queue import Empty, Full, LifoQueue

from django.core.handlers.asgi import ASGIRequest
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpRequest, HttpResponseBase

from cardpit_arena.middleware.base import GetResponse

MAX_IDLE_CONNECTIONS = 4


class ConnectionReuseMiddleware:
    """Gives each request an idle connection, after checking that it still works."""

    def __init__(self, get_response: GetResponse) -> None:
        self._get_response = get_response
        self._idle: LifoQueue[BaseDatabaseWrapper] = LifoQueue(MAX_IDLE_CONNECTIONS)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not isinstance(request, ASGIRequest):
            return self._get_response(request)
        original, database = connections[DEFAULT_DB_ALIAS], self._acquire()
        connections[DEFAULT_DB_ALIAS] = database
        try:
            return self._get_response(request)
        finally:
            connections[DEFAULT_DB_ALIAS] = original
            self._release(database)

    def _acquire(self) -> BaseDatabaseWrapper:
        try:
            database = self._idle.get_nowait()
        except Empty:
            database = connections.create_connection(DEFAULT_DB_ALIAS)
            database.inc_thread_sharing()
        if not database.is_usable():
            database.close()  # it connects again when it is next used
        return database

    def _release(self, database: BaseDatabaseWrapper) -> None:
        with suppress(Full):
            if not database.in_atomic_block:
                return self._idle.put_nowait(database)
        return database.close()
