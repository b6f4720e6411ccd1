"""Rejects requests that no view could read."""

import codecs
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from cardpit_arena.common.error_responses import simple_error_response
from cardpit_arena.middleware.base import GetResponse
from cardpit_arena.middleware.body_limit import exceeds, limit_for, too_large_response

CHARSETS = ("utf-8", "ascii", "iso8859-1")


@dataclass
class RequestValidationMiddleware:
    """Rejects a body that is too large, an unsupported charset, and a NUL byte in the URL."""

    get_response: GetResponse

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return _error_if_invalid(request) or self.get_response(request)


def _error_if_invalid(request: HttpRequest) -> HttpResponse | None:
    # `runserver` speaks WSGI, so BodyLimit is not in front of it.
    if exceeds(str(request.META.get("CONTENT_LENGTH")), limit_for(request.content_type or "")):
        return too_large_response(request.path)
    if request.encoding and codecs.lookup(request.encoding).name not in CHARSETS:
        return simple_error_response(
            request.path, 415, "unsupported_media_type", "Send text as UTF-8."
        )
    # PostgreSQL cannot even compare a text that holds a NUL.
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return simple_error_response(
            request.path, 400, "invalid", "The address holds a NUL byte. Remove it."
        )
    return None
