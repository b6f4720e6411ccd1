"""Requests that are turned away before any view sees them."""

import codecs
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.http import parse_header_parameters

from cardpit.packing import MAX_PACKED
from cardpit_arena.common.error_responses import API_PREFIX, refuse

MAX_BODY = 2**20
# An upload comes with a form's other fields.
MAX_UPLOAD_BODY = MAX_PACKED + MAX_BODY
CHARSETS = ("utf-8", "ascii", "iso8859-1")

Scope: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Mapping[str, Any]]]
Send: TypeAlias = Callable[[Mapping[str, Any]], Awaitable[None]]


def _limit(content_type: str) -> int:
    return MAX_UPLOAD_BODY if content_type.startswith("multipart/") else MAX_BODY


def _exceeds(content_length: str, limit: int) -> bool:
    # float, because int refuses very long numbers.
    return content_length.isdecimal() and float(content_length) > limit


def _too_large(path: str) -> HttpResponse:
    message = (
        f"The request is too large. An upload may be {MAX_PACKED / 2**20:.0f} MB packed, "
        f"and any other request {MAX_BODY / 2**20:.0f} MB."
    )
    if path.startswith(API_PREFIX):
        return refuse(path, 413, "too_large", message)
    return HttpResponse(render_to_string("413.html", {"message": message}), status=413)


@dataclass
class BodyLimit:
    """ASGI middleware. Django spools a whole body to disk before any of its own can object."""

    application: Callable[..., Awaitable[None]]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.application(scope, receive, send)
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        try:
            content_type, _ = parse_header_parameters(headers.get(b"content-type", ""))
        except ValueError:
            # Django would raise this while making the request, where nothing can catch it.
            return await send_response(
                refuse(scope["path"], 400, "invalid", "Bad Content-Type."), send
            )

        limit = _limit(content_type)
        if not _exceeds(headers.get(b"content-length", ""), limit):
            body = _MeteredBody(scope, receive, limit)
            await self.application(scope, body.receive, send)
            if body.size <= limit:
                return None
        return await send_response(_too_large(scope["path"]), send)


@dataclass
class _MeteredBody:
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


async def send_response(response: HttpResponse, send: Send) -> None:
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})


@dataclass
class RequestGuard:
    """Django middleware. Refuses what no view could read, and keeps API errors in one shape."""

    get_response: Callable[[HttpRequest], HttpResponseBase]

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = _objection(request) or self.get_response(request)
        is_json = response.get("Content-Type") == "application/json"
        if response.status_code >= 400 and request.path.startswith(API_PREFIX) and not is_json:
            # One of Django's own pages, as for a host that is not allowed.
            phrase = response.reason_phrase
            return refuse(
                request.path, response.status_code, phrase.lower().replace(" ", "_"), f"{phrase}."
            )
        return response


def _objection(request: HttpRequest) -> HttpResponse | None:
    # `runserver` speaks WSGI, so BodyLimit is not in front of it.
    if _exceeds(str(request.META.get("CONTENT_LENGTH")), _limit(request.content_type or "")):
        return _too_large(request.path)
    if request.encoding and codecs.lookup(request.encoding).name not in CHARSETS:
        return refuse(request.path, 415, "unsupported_media_type", "Send text as UTF-8.")
    # PostgreSQL cannot even compare a text that holds one.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return refuse(request.path, 400, "invalid", "The address holds a NUL byte. Remove it.")
    return None
