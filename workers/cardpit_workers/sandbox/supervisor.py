"""Answers the system calls that a bot needs, but that the kernel could not confine to it."""

import os
import select
import time
from math import inf
from queue import SimpleQueue
from threading import Thread

from cardpit_workers.sandbox import syscalls
from cardpit_workers.sandbox.futexes import BACKOFF_SECONDS, Futexes
from cardpit_workers.sandbox.notifications import Call, Listener
from cardpit_workers.sandbox.shared_memory import SharedMemory


class Supervisor:
    """Serves one sandbox."""

    def __init__(self) -> None:
        self._stop = -1
        self.cpu_seconds = 0.0
        """What the bot's calls have cost us, which is charged to it."""
        self.failure: Exception | None = None
        """What stopped us from answering them."""
        self.held_start: SimpleQueue[Call] = SimpleQueue()

    def serve(self, listener: Listener, *, hold_start: bool = False) -> None:
        """Answers the listener's calls in a thread, and closes it in the end.

        With `hold_start`, the call of `prlimit` goes into `held_start`, for the caller to allow.
        """
        self._listener, self._holds_start = listener, hold_start
        self._futexes, self.shared_memory = Futexes(listener), SharedMemory(listener)
        self._server, self._stop = Thread(target=self._run, daemon=True), os.eventfd(0)
        self._server.start()

    def close(self) -> None:
        if self._stop >= 0:
            os.eventfd_write(self._stop, 1)
            self._server.join()
            self._listener.close()
            os.close(self._stop)
            self._stop = -1

    def _handle_prlimit(self, call: Call) -> None:
        if self._holds_start:
            self._holds_start = False
            self.held_start.put(call)
        else:
            self._listener.allow(call)

    def _run(self) -> None:
        try:
            self._serve()
        except Exception as error:
            self.failure = error

    def _serve(self) -> None:
        handlers = {
            syscalls.number("futex"): self._futexes.handle,
            syscalls.number("mmap"): self.shared_memory.handle_mmap,
            syscalls.number("mremap"): self.shared_memory.handle_mremap,
            syscalls.number("prlimit64"): self._handle_prlimit,
        }
        events = select.poll()
        events.register(self._listener, select.POLLIN)
        events.register(self._stop, select.POLLIN)
        last_call = -inf
        while True:
            pause = max(0, self._futexes.next_poll - time.monotonic())
            ready = dict(events.poll(None if pause == inf else pause * 1000))
            state = ready.get(self._listener.fileno(), 0)
            if self._stop in ready or state & select.POLLHUP:
                return
            started = time.thread_time()
            if state & select.POLLIN:
                if call := self._listener.receive():
                    handlers[call.number](call)
                last_call = time.monotonic()
            # A long wait is free: every Java bot has one, and it lasts through others' thinking.
            charged = state or self._futexes.next_poll < last_call + BACKOFF_SECONDS
            if time.monotonic() >= self._futexes.next_poll:
                self._futexes.poll()
            if charged:
                self.cpu_seconds += time.thread_time() - started
