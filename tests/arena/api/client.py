"""Calling the API as a program would."""

from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from cardpit_arena.accounts.services import issue_token
from tests.arena.factories import SOURCE

V1 = "/api/v1"


def api(user=None, token=None):
    client = APIClient()
    client.default_format = "json"
    if user or token:
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {token or issue_token(user)}")
    return client


def upload(client, path, data=SOURCE, **fields):
    return client.post(
        V1 + path, {"file": SimpleUploadedFile("bot.py", data), **fields}, "multipart"
    )


def results(client, path):
    """A whole list, however many pages it takes."""
    found, url = [], V1 + path
    while url:
        page = client.get(url).json()
        assert set(page) == {"next", "results"}
        found += page["results"]
        url = page["next"]
    return found


def refused(response):
    """The status, and the field of the first error, of a response in the one error shape."""
    body = response.json()
    assert set(body) == {"errors"}
    for error in body["errors"]:
        assert set(error) == {"field", "code", "message"}
        assert error["code"]
        assert error["message"]
    return response.status_code, body["errors"][0]["field"]
