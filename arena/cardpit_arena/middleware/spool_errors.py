"""Answers 503 when the disk has no room for a request's body."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cardpit_arena.common.outages import is_outage
from cardpit_arena.middleware.base import Application, Receive, Scope, Send, send_response
from cardpit_arena.middleware.outages import unavailable_response


@dataclass
class SpoolErrorHandler:
    """ASGI middleware. Catches an outage while Django spools a large body to disk.

    That happens before Django's own middleware runs, so OutageMiddleware never sees it.
    """

    application: Application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response_started = False

        async def tracked_send(message: Mapping[str, Any]) -> None:
            nonlocal response_started
            response_started = True
            await send(message)

        try:
            await self.application(scope, receive, tracked_send)
        except OSError as error:
            if response_started or not is_outage(error):
                raise
            await send_response(unavailable_response(scope["path"], error), send)
