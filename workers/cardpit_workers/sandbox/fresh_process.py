"""A bot that starts afresh, in a bubblewrap of its own."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty
from tempfile import TemporaryFile
from typing import Any

from cardpit.referee.processes import BotProcess
from cardpit.referee.system.process_groups import ProcessGroup
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit_workers.sandbox import syscalls
from cardpit_workers.sandbox.bot_folder import BOT_FOLDER, BotFolder
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forking import linux
from cardpit_workers.sandbox.notifications import Call, Listener
from cardpit_workers.sandbox.process import SandboxedProcess
from cardpit_workers.sandbox.tmpfs import enforce_sizes
from cardpit_workers.sandbox.users import BotUser

FAILURE_POLL_SECONDS = 0.05  # a start that succeeds ends the wait at once
STOP_SECONDS = 5


class FreshProcess(SandboxedProcess):
    """Bubblewrap starts an init process, which starts `prlimit`, which becomes the bot."""

    def __init__(
        self, bwrap: str, arguments: Sequence[str], folder: BotFolder, user: BotUser, limits: Limits
    ) -> None:
        super().__init__(folder, user, limits)
        self._init_pid = 0
        self._init_pidfd = self._bwrap_pidfd = -1
        with ExitStack() as on_failure:
            # Bubblewrap cannot hand back a listener, but it inherits the filter of the thread that
            # starts it. That thread stays, since the sandbox is killed when it ends.
            self._spawner = on_failure.enter_context(ThreadPoolExecutor(max_workers=1))
            listener = self._spawner.submit(Listener.install).result()
            self._supervisor.serve(listener, hold_start=True)
            on_failure.callback(self._supervisor.close)
            # Bubblewrap writes its status until it exits, so that pipe stays open until the end.
            status, status_writer = os.pipe()
            self._status = on_failure.enter_context(os.fdopen(status, "rb"))
            self._start(bwrap, arguments, status_writer)
            on_failure.callback(self._end)
            self._bwrap_pidfd = linux.open_pidfd(self.popen.pid)
            last_call = self._wait_for_prlimit()
            self.pid = last_call.thread
            self._prepare_folders()
            listener.allow(last_call)
            on_failure.pop_all()

    def exit_status(self, timeout: float = 0) -> int | None:
        if timeout and self._bwrap_pidfd >= 0:  # Popen would wait by polling
            linux.is_ready(self._bwrap_pidfd, timeout)
        return self.popen.poll()

    def _kill(self) -> None:
        # Killing init ends all that is in its namespace. If the bot has exited by itself,
        # bubblewrap has left without waiting for init, which is then ours to reap.
        if self._init_pidfd >= 0:
            linux.kill(self._init_pidfd)
            self.exit_status(STOP_SECONDS)
            with suppress(ChildProcessError):
                os.waitpid(self._init_pid, 0)
        BotProcess.stop(self)
        self._spawner.shutdown()
        self._status.close()
        for pidfd in {self._init_pidfd, self._bwrap_pidfd} - {-1}:
            os.close(pidfd)
        self._init_pidfd = self._bwrap_pidfd = -1

    def _spawn(self, command: Sequence[str], **options: Any) -> ProcessGroup:
        return self._spawner.submit(ProcessGroup, command, **options).result()

    def _start(self, bwrap: str, arguments: Sequence[str], status: int) -> None:
        with os.fdopen(status, "wb"), TemporaryFile() as seccomp:
            seccomp.write(syscalls.compiled_filter())
            seccomp.seek(0)
            passed = {"--seccomp": seccomp.fileno(), "--json-status-fd": status}
            options = [str(word) for option in passed.items() for word in option]
            command = [bwrap, *options, *arguments]
            BotProcess.__init__(self, command, env={}, pass_fds=[*passed.values()])

    def _wait_for_prlimit(self) -> Call:
        """Returns the call in which the process waits, with its mounts made, to become the bot."""
        if line := self._status.readline():
            self._init_pid = json.loads(line)["child-pid"]
            with suppress(ProcessLookupError):
                self._init_pidfd = linux.open_pidfd(self._init_pid)
        while self.popen.poll() is None and not self._supervisor.failure:
            with suppress(Empty):
                return self._supervisor.held_start.get(timeout=FAILURE_POLL_SECONDS)
        self._end()
        raise SandboxError(str(self.output).strip() or "bubblewrap did not start")

    def _prepare_folders(self) -> None:
        for path in (BOT_FOLDER, "/tmp"):
            self._writable.append(os.open(f"/proc/{self.pid}/root{path}", linux.O_PATH))
        folder, scratch = self._writable
        enforce_sizes(self._init_pid, {folder: self._folder.size, scratch: SCRATCH_BYTES})
        Path(f"/proc/self/fd/{scratch}").chmod(0o1777)
        self._fill_folder()
