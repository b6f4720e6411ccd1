"""DRF's parsers, with checks for bad input that they would let through."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers
from rest_framework.exceptions import ParseError

MAX_NESTING = 8


class JSONParser(parsers.JSONParser):
    """Rejects nesting that would exhaust the stack, here or in whatever reads the result."""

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
    """Rejects JSON that is labelled as a form, which is what `curl -d` sends.

    The error would otherwise say only that its fields are missing.
    """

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
