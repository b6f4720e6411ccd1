"""What django-axes counts failed logins against."""

from collections.abc import Mapping

from django.http import HttpRequest


def username_tried(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """The username of a login attempt, in lower case.

    Logins ignore case, so `Ada` and `ADA` must share one count of failures.
    """
    return ((credentials or request.POST).get("username") or "").lower()
