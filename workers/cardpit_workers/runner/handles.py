"""The worker's ends of its runners, and of the parent that forks them."""

import json
import os
import select
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any

import psutil

from cardpit_workers.runner import priority
from cardpit_workers.runner.job import PROGRESS_SECONDS, Job, encode

EXIT_SECONDS = 10
ERROR_TAIL_BYTES = 4000


def environment() -> dict[str, str]:
    """A runner's environment: enough to run Python, and none of the arena's credentials."""
    kept = ("HOME", "LANG", "LD_LIBRARY_PATH", "PATH", "PYTHONHOME", "PYTHONPATH", "TMPDIR")
    return {name: os.environ[name] for name in kept if name in os.environ}


class ParentHandle:
    """Starts the runners' parent: a new interpreter, which has nothing of the worker's memory."""

    def __init__(self) -> None:
        self.environment = environment()
        with ExitStack() as on_failure:
            self._errors = on_failure.enter_context(TemporaryFile(buffering=0))
            self._requests, theirs = _blocking_pair()
            on_failure.enter_context(self._requests)
            with theirs:
                # In a session of its own, it does not get the terminal's Ctrl-C.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "cardpit_workers.runner"],
                    stdin=theirs.fileno(),
                    stdout=self._errors,
                    stderr=self._errors,
                    env=self.environment,
                    start_new_session=True,
                )
            on_failure.pop_all()
        priority.lower_session(self._process.pid)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def request_runner(self, connection: socket.socket, errors: IO[bytes]) -> None:
        with suppress(ConnectionError):  # it has died, which the closed connection will show
            socket.send_fds(self._requests, [b"+"], [connection.fileno(), errors.fileno()])

    def error_output(self) -> str:
        return _tail(self._errors)

    def close(self) -> None:
        """Ends it, and any runner that it still has."""
        self._requests.close()
        try:
            self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._errors.close()


class RunnerHandle:
    """Has the parent fork a runner. A job may be sent at once."""

    def __init__(self, parent: ParentHandle) -> None:
        self.parent = parent
        self.created_at = self.idle_since = monotonic()
        self.jobs_sent = 0
        self.has_begun_job = False
        self.exit_status: int | None = None
        """None while it runs, and for good if its parent died first."""
        self.last_errors = ""
        """The end of its last job's error output, once it has been stopped."""
        self._process: psutil.Process | None = None
        self._partial_line = b""
        with ExitStack() as resources:
            self._errors = resources.enter_context(TemporaryFile(buffering=0))
            self._connection, theirs = _blocking_pair()
            resources.enter_context(self._connection)
            with theirs:
                parent.request_runner(theirs, self._errors)
            self._resources = resources.pop_all()
        self._incoming = select.poll()
        self._incoming.register(self._connection, select.POLLIN)

    def send(self, job: Job) -> None:
        self.has_begun_job = False
        self.jobs_sent += 1
        if self.jobs_sent > 1:
            self._errors.truncate(self._errors.seek(0))  # the runner shares this offset
        with suppress(ConnectionError):
            # Through a socket, since anyone on the host can read a command line. It has the seed.
            self._connection.sendall(encode(**asdict(job)))

    def messages(self) -> Iterator[dict[str, Any]]:
        """Yields progress and results until the runner has gone, and `{}` when none comes soon."""
        while True:
            if not self._incoming.poll(PROGRESS_SECONDS * 1000):
                yield {}
                continue
            try:
                chunk = self._connection.recv(2**16)
            except ConnectionError:
                return
            if not chunk:
                return
            *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
            yield from [message for message in map(self._read, lines) if message]

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss if self._process else 0
        return 0

    def error_bytes(self) -> int:
        return os.fstat(self._errors.fileno()).st_size

    def ask_to_stop(self) -> None:
        """Closes the runner's input, which tells it to stop its bots and exit."""
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)

    def stop(self) -> None:
        """Waits for the runner to exit, and kills it if it does not."""
        with self._resources:
            self.ask_to_stop()
            if not self._wait_until_gone() and self._process:
                with suppress(psutil.Error):
                    self._process.kill()
                self._wait_until_gone()
            self.last_errors = _tail(self._errors)
            if not self._process and not self.last_errors:  # it was never forked
                self.last_errors = self.parent.error_output()

    def _wait_until_gone(self) -> bool:
        deadline = monotonic() + EXIT_SECONDS
        return all(monotonic() < deadline for _ in self.messages())

    def _read(self, line: bytes) -> dict[str, Any] | None:
        """Takes note of a message about the process itself, and returns any other."""
        try:
            message: dict[str, Any] = json.loads(line)
        except ValueError:  # the runner died while it wrote this
            return None
        if "pid" in message:
            with suppress(psutil.Error):
                self._process = psutil.Process(message["pid"])
        elif "started" in message:
            self.has_begun_job = True
        elif "exit" in message:
            self.exit_status = message["exit"]
        else:
            return message
        return None


def _blocking_pair() -> tuple[socket.socket, socket.socket]:
    """While a worker drains, Celery sets a default timeout, which makes sockets non-blocking."""
    pair = socket.socketpair()
    for end in pair:
        end.setblocking(True)
    return pair


def _tail(file: IO[bytes]) -> str:
    start = max(0, os.fstat(file.fileno()).st_size - ERROR_TAIL_BYTES)
    return os.pread(file.fileno(), ERROR_TAIL_BYTES, start).decode(errors="replace")
