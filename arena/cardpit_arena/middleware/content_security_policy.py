"""The content security policy: were a user's text ever to become markup, it still could not run."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponseBase

from cardpit_arena.middleware.base import GetResponse

POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",  # the API docs keep their icons in their style sheet
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
)


@dataclass
class ContentSecurityPolicyMiddleware:
    """Sets one policy for the pages, the admin and the API docs."""

    get_response: GetResponse

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response
