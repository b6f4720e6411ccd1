"""Lends each request a connection to PostgreSQL that an earlier one has used.

Under ASGI a request has a new thread, and so Django would connect anew, which takes longer than
most pages' queries. Django's own pool makes requests wait for seconds after a database's restart.
"""

from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full, LifoQueue

from django.core.exceptions import MiddlewareNotUsed
from django.core.handlers.asgi import ASGIRequest
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.http import HttpRequest, HttpResponseBase

SPARES = 4


class KeptConnections:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        if connection.vendor != "postgresql":
            raise MiddlewareNotUsed
        self._get_response = get_response
        self._spares: LifoQueue[BaseDatabaseWrapper] = LifoQueue(SPARES)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not isinstance(request, ASGIRequest):
            return self._get_response(request)
        own, lent = connections[DEFAULT_DB_ALIAS], self._borrow()
        connections[DEFAULT_DB_ALIAS] = lent
        try:
            return self._get_response(request)
        finally:
            connections[DEFAULT_DB_ALIAS] = own
            self._take_back(lent)

    def _borrow(self) -> BaseDatabaseWrapper:
        try:
            spare = self._spares.get_nowait()
        except Empty:
            spare = connections.create_connection(DEFAULT_DB_ALIAS)
            spare.inc_thread_sharing()
        if not spare.is_usable():
            spare.close()  # it connects again when it is next used
        return spare

    def _take_back(self, lent: BaseDatabaseWrapper) -> None:
        with suppress(Full):
            if not lent.in_atomic_block:
                return self._spares.put_nowait(lent)
        return lent.close()
