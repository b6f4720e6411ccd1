"""The API's error format: {"errors": [{"field", "code", "message"}]}."""

from typing import TypedDict

from django.http import HttpResponse, JsonResponse

API_PREFIX = "/api/"


class Problem(TypedDict):
    field: str | None
    code: str
    message: str


def error_response(status: int, problems: list[Problem]) -> JsonResponse:
    return JsonResponse({"errors": problems}, status=status)


def simple_error_response(path: str, status: int, code: str, message: str) -> HttpResponse:
    """An error response that names no field: JSON under /api/, plain text elsewhere."""
    if path.startswith(API_PREFIX):
        return error_response(status, [Problem(field=None, code=code, message=message)])
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
