"""Authenticates API requests by their bearer tokens."""

from typing import Any

from knox.auth import TokenAuthentication
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request


class BearerTokenAuthentication(BaseAuthentication):
    """Knox's token authentication, after a check that the header is printable ASCII.

    Knox assumes that it is.
    """

    def authenticate(self, request: Request) -> Any:
        header = request.headers.get("Authorization", "")
        if not (header.isascii() and header.isprintable()):
            raise AuthenticationFailed("Invalid token.")
        return TokenAuthentication().authenticate(request)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
