"""Limits how many requests Django handles at once."""

import asyncio
from collections.abc import Mapping
from typing import Any

from cardpit_arena.middleware.base import Application, Receive, Scope, Send

MAX_CONCURRENT_REQUESTS = 16


class ConcurrencyLimit:
    """ASGI middleware. Makes requests beyond the limit wait.

    Each request takes a thread and a database connection, and too many would leave the workers
    none. A request counts only from the end of its body to the start of its response, so slow
    clients hold up nobody.
    """

    def __init__(self, application: Application, limit: int = MAX_CONCURRENT_REQUESTS) -> None:
        self._application, self._semaphore = application, asyncio.Semaphore(limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        acquired = False

        async def receive_and_acquire() -> Mapping[str, Any]:
            nonlocal acquired
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                acquired = await self._semaphore.acquire()
            return message

        def release() -> None:
            nonlocal acquired
            if acquired:
                acquired = False
                self._semaphore.release()

        async def release_and_send(message: Mapping[str, Any]) -> None:
            release()
            await send(message)

        try:
            await self._application(scope, receive_and_acquire, release_and_send)
        finally:
            release()
