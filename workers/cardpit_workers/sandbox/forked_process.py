"""A Python bot that is forked from the bots' parent."""

import os
import re
import signal
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit.runtimes.registry import REGISTRY
from cardpit_workers.sandbox.bot_folder import BOT_FOLDER, BotFolder
from cardpit_workers.sandbox.bot_parent import BotParent
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forking import linux
from cardpit_workers.sandbox.forking.messages import Channel, Mounts, Start
from cardpit_workers.sandbox.notifications import Listener
from cardpit_workers.sandbox.process import SandboxedProcess
from cardpit_workers.sandbox.resource_limits import resource_limits
from cardpit_workers.sandbox.users import BotUser

START_SECONDS = 60  # for each step of ours, none of which runs a bot's code
STOP_SECONDS = 5
KILLED = 128 + signal.SIGKILL


class ForkedProcess(SandboxedProcess):
    """The parent forks an init process, and that forks the bot. Each has a socket to us."""

    def __init__(
        self,
        parent: BotParent,
        arguments: Sequence[str],
        files: Mapping[str, Path],
        folder: BotFolder,
        user: BotUser,
        limits: Limits,
    ) -> None:
        """`files` are the host's to mount besides the folder's. If it raises, no bot has run."""
        super().__init__(folder, user, limits)
        self._parent, self._pidfd = parent, -1
        self._status: int | None = None
        with ExitStack() as theirs:
            self._init, for_init = Channel.open()
            theirs.callback(os.close, for_init)
            self._bot, for_bot = Channel.open()
            theirs.callback(os.close, for_bot)
            pipe, output = os.pipe()
            theirs.callback(os.close, output)
            self._capture(os.fdopen(pipe, "rb", 0))
            with suppress(SandboxError):  # the next step then fails, and tidies up
                parent.fork(output, for_init, for_bot)
        try:
            self._start(arguments, files, limits)
        except BaseException as error:
            self._end()
            if not isinstance(error, ConnectionError | TimeoutError):
                raise
            # One that hangs is ended, or else every later bot would wait as long for it.
            is_lost = isinstance(error, TimeoutError) or parent.has_ended()
            last_words = parent.close() if is_lost else ""
            printed = str(self.output).strip() or last_words
            raise SandboxError(printed or f"The bots' parent gave no answer: {error}") from None

    def exit_status(self, timeout: float = 0) -> int | None:
        """Raises SandboxError if the bot has died with the parent."""
        if self._status is None and self._wait(timeout) == KILLED and self._parent.has_ended():
            raise SandboxError("The process from which Python bots are forked has died.")
        return self._status

    def _kill(self) -> None:
        self._bot.close()  # at which a bot that has not yet started exits
        if self._pidfd >= 0:
            linux.kill(self._pidfd)
            os.close(self._pidfd)
            self._pidfd = -1
            self._wait(STOP_SECONDS)
        if self._status is None:
            self._status = KILLED
        self._init.close()
        self._output_reader.join(timeout=2)

    def _start(self, arguments: Sequence[str], files: Mapping[str, Path], limits: Limits) -> None:
        writable = [(BOT_FOLDER, self._folder.size, 0o755), ("/tmp", SCRATCH_BYTES, 0o1777)]
        files = {**self._folder.mounted_files(), **files}
        sources = {path: os.path.realpath(source) for path, source in files.items()}
        rlimits = [(one.number, one.most) for one in resource_limits(REGISTRY["python"], limits)]
        for channel in (self._init, self._bot):
            channel.socket.settimeout(START_SECONDS)
        self._init.send(Mounts(writable, sources))
        self._bot.send(Start(BOT_FOLDER, list(arguments), self._user.uid, rlimits))
        self._writable = self._init.receive()[1]
        self._pidfd, listener = self._bot.receive()[1]
        self._supervisor.serve(Listener(listener))
        self.pid = _pid_of(self._pidfd)
        self._fill_folder()
        self._bot.send()
        self._bot.close()

    def _wait(self, timeout: float) -> int | None:
        if self._status is None and linux.is_ready(self._init.socket.fileno(), timeout):
            try:
                self._status = self._init.receive()[0]
            except ConnectionError:  # init was killed, and that kills all in its namespace
                self._status = KILLED
        return self._status


def _pid_of(pidfd: int) -> int:
    """The process's id as we see it, which is not what it sees."""
    found = re.search(rb"\nPid:\s+([1-9]\d*)", Path(f"/proc/self/fdinfo/{pidfd}").read_bytes())
    if not found:
        raise ConnectionError("its child was killed")
    return int(found[1])
