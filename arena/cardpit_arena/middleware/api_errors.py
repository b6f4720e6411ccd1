"""Keeps errors under /api/ in the API's JSON format, whatever produced them."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponseBase

from cardpit_arena.common.error_responses import API_PREFIX, simple_error_response
from cardpit_arena.middleware.base import GetResponse


@dataclass
class ApiErrorMiddleware:
    """Replaces Django's own error pages, such as the one for a host that is not allowed."""

    get_response: GetResponse

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        is_json = response.get("Content-Type") == "application/json"
        if response.status_code >= 400 and request.path.startswith(API_PREFIX) and not is_json:
            phrase = response.reason_phrase
            code = phrase.lower().replace(" ", "_")
            return simple_error_response(request.path, response.status_code, code, f"{phrase}.")
        return response
