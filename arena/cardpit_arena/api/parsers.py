"""DRF's ways of reading a request, mended where bad input would get past them."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from knox.auth import TokenAuthentication
from rest_framework import negotiation, parsers
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAcceptable, ParseError
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

MAX_NESTING = 8


class BearerToken(BaseAuthentication):
    """Knox's hashed tokens. Knox itself takes the header for clean text."""

    def authenticate(self, request: Request) -> Any:
        header = request.headers.get("Authorization", "")
        if not (header.isascii() and header.isprintable()):
            raise AuthenticationFailed("Invalid token.")
        return TokenAuthentication().authenticate(request)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class JSONParser(parsers.JSONParser):
    """Refuses nesting that would exhaust the stack, here or in whatever reads the result."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        try:
            data = super().parse(stream, media_type, parser_context)
            if _depth(data) <= MAX_NESTING:
                return data
        except RecursionError:
            pass
        raise ParseError(f"The JSON is nested more than {MAX_NESTING} deep.")


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


class FormParser(parsers.FormParser):
    """`curl -d` labels JSON as a form, which would only be told that its fields are missing."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        form = super().parse(stream, media_type, parser_context)
        if any(key.startswith("{") for key in form):
            raise ParseError("This looks like JSON. Send it with Content-Type: application/json.")
        return form


class LenientNegotiation(negotiation.DefaultContentNegotiation):
    """Answers whatever `Accept` says, so that asking for a file by its type gets the file."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        try:
            return super().select_renderer(request, renderers, format_suffix)
        except NotAcceptable:
            usual = next(iter(renderers))
            return usual, usual.media_type
