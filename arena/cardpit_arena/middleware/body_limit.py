"""Limits the size of a request's body."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.http import parse_header_parameters

from cardpit.packing import MAX_PACKED
from cardpit_arena.common.error_responses import API_PREFIX, simple_error_response
from cardpit_arena.middleware.base import Application, Receive, Scope, Send, send_response

MAX_BODY = 2**20
# An upload comes with a form's other fields.
MAX_UPLOAD_BODY = MAX_PACKED + MAX_BODY


def limit_for(content_type: str) -> int:
    return MAX_UPLOAD_BODY if content_type.startswith("multipart/") else MAX_BODY


def exceeds(content_length: str, limit: int) -> bool:
    # float, because int refuses very long numbers.
    return content_length.isdecimal() and float(content_length) > limit


def too_large_response(path: str) -> HttpResponse:
    message = (
        f"The request is too large. An upload may be {MAX_PACKED / 2**20:.0f} MB packed, "
        f"and any other request {MAX_BODY / 2**20:.0f} MB."
    )
    if path.startswith(API_PREFIX):
        return simple_error_response(path, 413, "too_large", message)
    return HttpResponse(render_to_string("413.html", {"message": message}), status=413)


@dataclass
class BodyLimit:
    """ASGI middleware. Answers 413 as soon as a body passes its limit.

    It cannot be Django middleware, because Django spools the whole body to disk before that runs.
    """

    application: Application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.application(scope, receive, send)
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        try:
            content_type, _ = parse_header_parameters(headers.get(b"content-type", ""))
        except ValueError:
            # Django would raise this while making the request, where nothing can catch it.
            return await send_response(
                simple_error_response(scope["path"], 400, "invalid", "Bad Content-Type."), send
            )

        limit = limit_for(content_type)
        if not exceeds(headers.get(b"content-length", ""), limit):
            body = _MeteredBody(scope, receive, limit)
            await self.application(scope, body.receive, send)
            if body.size <= limit:
                return None
        return await send_response(too_large_response(scope["path"]), send)


@dataclass
class _MeteredBody:
    """Counts a body's bytes as they arrive, and disconnects once they pass the limit."""

    scope: Scope
    source: Receive
    limit: int
    size: int = 0

    async def receive(self) -> Mapping[str, Any]:
        message = await self.source()
        self.size += len(message.get("body", b""))
        if self.size > self.limit:
            # Django drops what it has spooled, and sends nothing.
            return {"type": "http.disconnect"}
        headers = self.scope["headers"]
        if not message.get("more_body") and b"content-length" not in dict(headers):
            # Without a length, Django's parsers take a chunked body for an empty one.
            self.scope["headers"] = [*headers, (b"content-length", b"%d" % self.size)]
        return message
