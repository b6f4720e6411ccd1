"""The real ASGI application, fed one message at a time as a server would feed it."""

import asyncio
import json
from itertools import repeat

import pytest

from cardpit_arena.asgi import application
from cardpit_arena.middleware.body_limit import MAX_BODY, MAX_UPLOAD_BODY

CHUNK = b"x" * 2**18
LIMITS = [(b"application/json", MAX_BODY), (b"multipart/form-data; boundary=x", MAX_UPLOAD_BODY)]


def post(path, headers, chunks):
    """The status, the JSON answer, and how many bytes of the body were taken."""
    sent, taken, chunks = [], 0, iter(chunks)

    async def receive():
        nonlocal taken
        chunk = next(chunks, None)
        if chunk is None:
            await asyncio.Event().wait()
        taken += len(chunk)
        return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

    async def send(message):
        sent.append(message)

    headers = [(b"host", b"localhost"), *headers.items()]
    scope = {"type": "http", "method": "POST", "path": path, "headers": headers}
    asyncio.run(application(scope, receive, send))
    return sent[0]["status"], json.loads(sent[1]["body"]), taken


@pytest.mark.parametrize(("kind", "limit"), LIMITS)
def test_an_announced_oversized_body_is_refused_unread(kind, limit):
    headers = {b"content-type": kind, b"content-length": b"%d" % (limit + 1)}
    status, answer, taken = post("/api/v1/bots/", headers, repeat(CHUNK))
    assert (status, answer["errors"][0]["code"], taken) == (413, "too_large", 0)


@pytest.mark.parametrize(("kind", "limit"), LIMITS)
def test_an_endless_body_is_cut_off_at_the_limit(kind, limit):
    status, _, taken = post("/api/v1/bots/", {b"content-type": kind}, repeat(CHUNK))
    assert (status, taken) == (413, limit + len(CHUNK))


@pytest.mark.django_db(transaction=True)
def test_a_chunked_body_within_the_limit_is_read():
    chunks = [b'{"username": "chunky", ', b'"password": "seven of diamonds"}', b""]
    status, _, _ = post("/api/v1/auth/register/", {b"content-type": b"application/json"}, chunks)
    assert status == 201


@pytest.mark.parametrize("encoding", [b"bogus", b"idna"])
def test_a_content_type_that_django_cannot_parse_is_refused(encoding):
    headers = {b"content-type": b"text/plain; a*=%s''%%20" % encoding}
    status, answer, _ = post("/api/v1/bots/", headers, [b""])
    assert (status, answer["errors"][0]["code"]) == (400, "invalid")
