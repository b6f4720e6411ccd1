"""Reading from S3, on a server that the test controls. tests/e2e uses a real one."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

import pytest
from botocore.exceptions import BotoCoreError
from django.utils import timezone

from cardpit_arena.common.s3_store import S3Store

CONTENT = Random(0).randbytes(300_000)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.signed_at = self.headers["X-Amz-Date"]
        self.answer(200, len(CONTENT))

    def do_GET(self):
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        self.server.starts.append(first)
        self.answer(206, last + 1 - first)
        with suppress(ConnectionError):
            self.wfile.write(CONTENT[first : last + 1][: self.server.hangs_up_after])

    def answer(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()


@pytest.fixture
def s3():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.starts, server.hangs_up_after = [], None
        server.store = S3Store(
            endpoint_url=f"http://127.0.0.1:{server.server_port}",
            bucket_name="files",
            region_name="test",
            access_key="test",
            secret_key="test",
        )
        yield server
        server.shutdown()


def test_a_file_is_fetched_from_where_it_is_read_in_one_request(s3):
    with s3.store.open("record", "rb") as file:
        assert (file.seek(0, os.SEEK_END), file.size, file.read()) == (300_000, 300_000, b"")
        assert s3.starts == []
        file.seek(100_000)
        assert file.read(70_000) + file.read() == CONTENT[100_000:]
        assert b"".join(file.chunks()) == CONTENT
    assert s3.starts == [100_000, 0]


def test_reading_goes_on_where_the_server_hung_up(s3):
    s3.hangs_up_after = 100_000
    with s3.store.open("record", "rb") as file:
        assert b"".join(file.chunks()) == CONTENT
    assert len(s3.starts) >= 3


def test_a_server_that_sends_nothing_is_an_error_and_not_the_end_of_the_file(s3):
    s3.hangs_up_after = 0
    with s3.store.open("record", "rb") as file, pytest.raises(BotoCoreError):
        file.read()


def test_a_request_is_signed_with_the_arenas_time_and_not_the_hosts(s3, monkeypatch):
    """This rests on a private method of botocore, which a release could stop calling."""
    monkeypatch.setattr(timezone, "now", lambda: datetime(2001, 2, 3, 4, 5, 6, tzinfo=UTC))
    assert s3.store.exists("record")
    assert s3.signed_at == "20010203T040506Z"
