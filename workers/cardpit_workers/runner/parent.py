"""The process that forks runners, reports how each one ended, and ends what they leave behind.

It has imported the referee and the engine. It never reads a job or starts a thread, which would
not survive a fork. It exits soon after its worker, however that ends.
"""

import ctypes
import gc
import os
import select
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import psutil

from cardpit_workers.runner import priority, serving
from cardpit_workers.runner.job import encode

GC_THRESHOLD = 200_000  # more objects than the open tables of most matches hold
PR_SET_CHILD_SUBREAPER = 36
# What the referee imports only once a match has a program in it.
PRELOADED = ("cardpit.referee.remote", "cardpit_workers.sandbox.bubblewrap")


def main(requests: socket.socket) -> NoReturn:
    priority.lower_own()
    for name in PRELOADED:
        with suppress(Exception):  # the runner that needs it will report this
            import_module(name)
    # Open tables hold many small objects and make no cycles, so looking for garbage seldom pays.
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    Parent(requests).serve()
    os._exit(0)


class Parent:
    """A request is one byte and two descriptors: a runner's connection and its error output."""

    def __init__(self, requests: socket.socket) -> None:
        self._requests = requests
        self._connections: dict[int, socket.socket] = {}  # by the runner's pid
        self._wakeup, self._wakeup_writer = os.pipe()
        os.set_blocking(self._wakeup_writer, False)
        signal.set_wakeup_fd(self._wakeup_writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._events = select.poll()
        self._events.register(self._wakeup, select.POLLIN)

    def serve(self) -> None:
        """Forks runners until the worker closes its socket, and then sees them out."""
        self._events.register(self._requests, select.POLLIN)
        while True:
            if self._requests.fileno() in self._wait(None):
                request, descriptors, _, _ = socket.recv_fds(self._requests, 1, 2)
                if not request:
                    break
                self._fork(*descriptors)
        self._events.unregister(self._requests)
        deadline = time.monotonic() + serving.GRACE_SECONDS + 1
        while self._connections and (left := deadline - time.monotonic()) > 0:
            self._wait(left * 1000)
        self._connections.clear()
        while self._kill_strays():
            with suppress(ChildProcessError):
                os.wait()

    def _wait(self, milliseconds: float | None) -> set[int]:
        ready = {descriptor for descriptor, _ in self._events.poll(milliseconds)}
        if self._wakeup in ready:
            os.read(self._wakeup, 4096)
            self._reap()
        return ready

    def _fork(self, descriptor: int, errors: int) -> None:
        connection = socket.socket(fileno=descriptor)
        try:
            if not (pid := os.fork()):
                self._become_runner(connection, errors)
            self._connections[pid] = connection
        except OSError as error:
            with suppress(OSError):
                os.write(errors, f"the runner could not be started: {error}".encode())
            _report_exit(connection, os.EX_TEMPFAIL)
        finally:
            os.close(errors)

    def _become_runner(self, connection: socket.socket, errors: int) -> NoReturn:
        status = 1
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for other in self._connections.values():
                other.close()
            connection.set_inheritable(False)
            nothing = os.open(os.devnull, os.O_RDONLY)
            for source, target in (nothing, self._requests.detach()), (errors, 1), (errors, 2):
                os.dup2(source, target)
            for descriptor in nothing, errors, self._wakeup, self._wakeup_writer:
                os.close(descriptor)
            status = serving.serve(connection)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    def _reap(self) -> None:
        ended = []
        with suppress(ChildProcessError):
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                ended.append(child)
        runners = [(self._connections.pop(pid, None), status) for pid, status in ended]
        self._kill_strays()
        for connection, status in runners:
            if connection:
                _report_exit(connection, os.waitstatus_to_exitcode(status))

    def _kill_strays(self) -> bool:
        """Kills every child but the runners: whatever a runner had running when it ended."""
        strays = [one for one in psutil.Process().children() if one.pid not in self._connections]
        for stray in strays:
            with suppress(psutil.Error):
                stray.kill()
        return bool(strays)


def _report_exit(connection: socket.socket, status: int) -> None:
    with connection, suppress(OSError):
        # The runner may have died in the middle of a line, and the worker may be frozen.
        connection.send(b"\n" + encode(exit=status), socket.MSG_DONTWAIT)
