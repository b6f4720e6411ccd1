"""Caddy closes an idle connection before the web process does.

The other way round, a request that is sent just as the connection closes gets a 502.
"""

import json
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from cardpit_workers.commands import web_server
from tests.deploy.config_files import DEPLOY
from tests.e2e.servers import free_port

CADDYS_DEFAULT_SECONDS = 120

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="caddy is not installed")


def shipped_handler(services, upstream):
    """The Caddyfile's `reverse_proxy`, as Caddy reads it."""
    env = {"CARDPIT_SITE_URL": "localhost", "CARDPIT_TLS": "internal", "CARDPIT_UPSTREAM": upstream}
    adapt = ["caddy", "adapt", "--config", DEPLOY / "Caddyfile"]
    objects = []
    json.loads(
        subprocess.check_output(adapt, env=services.env | env),
        object_hook=lambda one: objects.append(one) or one,
    )
    return next(one for one in objects if one.get("handler") == "reverse_proxy")


def start_caddy(services, handler):
    port = free_port()
    server = {"listen": [f"127.0.0.1:{port}"], "routes": [{"handle": [handler]}]}
    config = {"admin": {"disabled": True}, "apps": {"http": {"servers": {"arena": server}}}}
    (services.folder / "caddy.json").write_text(json.dumps(config))
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(services.folder))
    services.start("caddy", "run", "--config", "caddy.json", ready="serving initial", **folders)
    return f"http://127.0.0.1:{port}/"


def answer_once(listener):
    """Answers a request, and closes as the next comes in. True if Caddy closed before that."""
    with listener.accept()[0] as connection:
        request = b""
        while not request.endswith(b"move"):
            request += connection.recv(4096)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
        return not connection.recv(4096)


def post(url):
    return httpx.post(url, content="move", trust_env=False, timeout=120).status_code


def test_the_web_process_waits_longer_than_caddy_as_shipped_or_by_default(services):
    shipped = shipped_handler(services, "web:8000")["transport"]["keep_alive"]["idle_timeout"] / 1e9
    ours = web_server.configuration(print).timeout_keep_alive
    assert 0 < shipped <= CADDYS_DEFAULT_SECONDS < ours


def test_a_request_is_lost_only_if_the_web_process_closes_first(services):
    with ThreadPoolExecutor(1) as web, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(120)
        handler = shipped_handler(services, "{}:{}".format(*listener.getsockname()))
        keep_alive = handler["transport"]["keep_alive"]

        keep_alive["idle_timeout"] = "1h"
        url, caddy_closed = start_caddy(services, handler), web.submit(answer_once, listener)
        assert (post(url), post(url), caddy_closed.result()) == (200, 502, False)

        keep_alive["idle_timeout"] = "10ms"
        url = start_caddy(services, handler)
        for _ in range(2):
            caddy_closed = web.submit(answer_once, listener)
            assert (post(url), caddy_closed.result(timeout=120)) == (200, True)
