"""The web server."""

import gc
import resource
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from ipaddress import ip_address
from typing import Any

import psutil
import uvicorn
from django.conf import settings

from cardpit.cli.common.console import FAILED, fail
from cardpit_workers.commands import memory

GC_THRESHOLD = 20_000  # about as many objects as one long list creates
CROWD_REQUESTS = 30
TICKS_A_SECOND = 10
TRIM_SECONDS = 20
STALLED_CLIENT_SECONDS = 120
TCP_USER_TIMEOUT = 18  # Linux's, which an older conda Python's `socket` lacks
# Longer than proxies keep an idle connection: Caddy 120 s by default, nginx and most load balancers
# 60 s. If we closed it first, a request that was just being sent on it would get a 502.
KEEP_ALIVE_SECONDS = 130
OPEN_FILES = 10_240  # the most that macOS allows


class Server(uvicorn.Server):
    """Uvicorn, which gives memory back after a crowd or when idle, and ends event streams."""

    _most_requests = 0

    async def on_tick(self, counter: int) -> bool:
        requests = len(self.server_state.tasks)
        self._most_requests = max(self._most_requests, requests)
        if counter % TICKS_A_SECOND == 0 and self._most_requests >= 2 * requests + CROWD_REQUESTS:
            self._most_requests = requests
            gc.collect()
            memory.release_free()
        elif counter % (TRIM_SECONDS * TICKS_A_SECOND) == 0 and not requests:
            memory.release_free()  # of the scheduler's and the worker's threads too
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from cardpit_arena.tournaments.reporting import stream

        stream.closing.set()
        await super().shutdown(sockets)


def server() -> Server:
    from cardpit_arena.asgi import application

    # Now and then, a request would otherwise wait while the collector goes through all of Django.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
    allow_more_open_files()
    return Server(configuration(application))


def configuration(application: Callable[..., Any]) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        lifespan="on",
        log_config=None,
        proxy_headers=False,  # the application reads them itself, so that it does under any server
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=3,
    )


def allow_more_open_files() -> None:
    """A download takes two descriptors, so 500 slow ones would use up the usual 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as why:
        fail(f"cannot listen on {host}:{port} ({why}). Choose another --host or --port", FAILED)
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # The kernel then drops a client that takes none of its response for this long.
        timeout = STALLED_CLIENT_SECONDS * 1000
        listener.setsockopt(socket.IPPROTO_TCP, TCP_USER_TIMEOUT, timeout)
    return listener


def address_of(listener: socket.socket, host: str) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://{'127.0.0.1' if ip_address(address).is_unspecified else _in_url(host)}:{port}/"


def own_names(host: str) -> list[str]:
    """The host names and addresses by which other machines may reach this one."""
    addresses = [
        _in_url(entry.address.partition("%")[0])
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6)
    ]
    name = socket.gethostname()
    return [_in_url(host), "localhost", name, f"{name}.local", *addresses]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
