"""ASGI middleware that stands between the server and Django."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cardpit_arena.common.error_responses import refuse
from cardpit_arena.common.outages import is_outage
from cardpit_arena.middleware.outages import unavailable
from cardpit_arena.middleware.request_limits import Receive, Scope, Send, send_response

Application = Callable[..., Awaitable[None]]

REQUESTS_AT_ONCE = 16


class Proxied:
    """Believes what the operator's proxies, and nobody else, say of a client and its scheme."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._read_headers: Application = ProxyHeadersMiddleware(self._admit, settings.PROXIES)  # type: ignore[arg-type]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._read_headers(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        claims_tls = (b"x-forwarded-proto", b"https") in scope.get("headers", ())
        if not (settings.SECURE_SSL_REDIRECT and claims_tls and scope["scheme"] == "http"):
            return await self._application(scope, receive, send)
        # Django would redirect to HTTPS for ever, and leave the operator to guess why.
        proxy = (scope.get("client") or ["an unknown address"])[0]
        message = f"This came through a proxy at {proxy}, which CARDPIT_PROXIES does not list."
        return await send_response(refuse(scope["path"], 400, "proxy", message), send)


@dataclass
class Spooling:
    """Django writes a large body to disk before any middleware of its own could say it is full."""

    application: Application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answered = False

        async def note_and_send(message: Mapping[str, Any]) -> None:
            nonlocal answered
            answered = True
            await send(message)

        try:
            await self.application(scope, receive, note_and_send)
        except OSError as error:
            if answered or not is_outage(error):
                raise
            await send_response(unavailable(scope["path"], error), send)


class Turnstile:
    """Lets a few requests into Django at a time.

    Each takes a thread and a database connection, and a crowd would leave the workers none. A turn
    runs from the end of the request to the start of its answer, so slow clients hold up nobody.
    """

    def __init__(self, application: Application, at_once: int = REQUESTS_AT_ONCE) -> None:
        self._application, self._turns = application, asyncio.Semaphore(at_once)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        inside = False

        async def receive_and_enter() -> Mapping[str, Any]:
            nonlocal inside
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                inside = await self._turns.acquire()
            return message

        def leave() -> None:
            nonlocal inside
            if inside:
                inside = False
                self._turns.release()

        async def leave_and_send(message: Mapping[str, Any]) -> None:
            leave()
            await send(message)

        try:
            await self._application(scope, receive_and_enter, leave_and_send)
        finally:
            leave()
