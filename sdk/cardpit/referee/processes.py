"""Starting a bot's process, measuring it and ending it."""

import errno
import os
import platform
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread, get_native_id

import psutil

from cardpit.protocol import constants
from cardpit.referee.output import LIMIT, Output
from cardpit.runtimes import launching
from cardpit.runtimes.limits import Limits

LINUX = sys.platform == "linux"
UNLOADABLE = (errno.ENOENT, errno.ENOEXEC)  # its loader is missing, or it is no program at all

# One thread for numpy, since all CPU time is charged; and sets that iterate alike in every run.
ENVIRONMENT = {
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "GRPC_VERBOSITY": "NONE",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Program:
    """A bot's files on disk. `entry` is relative to `folder`."""

    folder: Path
    entry: str
    bot_class: str | None = None
    runtime: str = "python"

    @property
    def arguments(self) -> list[str]:
        return launching.arguments(self.runtime, self.entry, self.bot_class)

    def check(self) -> None:
        """Raises CannotStart if this machine could not run it."""
        if self.runtime != "native":
            launching.interpreter(self.runtime)
            return
        from cardpit.runtimes.native import cpu_of  # slow to import, and no runner needs it

        path, ours = self.folder / self.entry, platform.machine()
        with path.open("rb") as file:
            cpu = cpu_of(file.read(64))
        if cpu and not (LINUX and cpu == ours):
            here = f"{platform.system()} on {ours}"
            raise launching.CannotStart(f"It was built for Linux on {cpu}, and this is {here}.")
        if not os.access(path, os.X_OK):
            raise launching.CannotStart(f"It is not executable. Run `chmod +x {path}`.")


class BotProcess:
    """A running bot. `pid` is the bot's own, which in a sandbox is not the started process."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        env: Mapping[str, str],
        cwd: Path | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        # A plain Popen: running Python between fork and exec is unsafe beside gRPC's threads.
        self.popen = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            pass_fds=pass_fds,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.pid = self.popen.pid
        self.output = Output(LIMIT // 2)
        self._cpu = 0.0
        self._drain = Thread(target=self._read_output, daemon=True)
        self._drain.start()

    def cpu_seconds(self) -> float:
        with suppress(OSError, psutil.Error):
            if LINUX:  # clock_getcpuclockid(3), which Python does not wrap
                self._cpu = time.clock_gettime(~self.pid << 3 | 2)
            else:
                self._cpu = sum(psutil.Process(self.pid).cpu_times()[:2])
        return self._cpu

    def resident_bytes(self) -> int:
        with suppress(OSError, psutil.Error):
            if not LINUX:
                return psutil.Process(self.pid).memory_info().rss
            # Every thread reports the whole process, unless it is a main thread that has exited.
            if pages := int(_read(f"/proc/{self.pid}/statm").split()[1]):
                return pages * _PAGE
            for thread in _threads(self.pid):
                if pages := int(_read(f"/proc/{self.pid}/task/{thread}/statm").split()[1]):
                    return pages * _PAGE
        return 0

    def idleness(self) -> float:
        """1 if the bot neither runs nor waits for a core, and the delay is not ours either; or 0.

        Waiting for the disk may be the host's doing, so it counts little, but it cannot last.
        """
        if not LINUX:
            before = self.cpu_seconds()
            time.sleep(0.001)
            return float(self.cpu_seconds() == before)
        # A bot sleeps when its output is full, and our reader may be the one waiting for a core.
        unread, theirs = self._has_unread_output(), _states(self.pid)
        if b"R" in theirs or unread or self._has_unread_output():
            return 0.0
        if b"R" in _states(os.getpid(), {get_native_id(), *_draining}):
            return 0.0
        return 0.1 if b"D" in theirs else 1.0

    def exit_status(self, patience: float = 0) -> int | None:
        try:
            return self.popen.wait(patience)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        self._drain.join(timeout=2)

    def _has_unread_output(self) -> bool:
        assert self.popen.stdout is not None
        pipe = select.poll()
        with suppress(ValueError):  # it is closed once the bot has closed its end
            pipe.register(self.popen.stdout, select.POLLIN)
        return any(events & select.POLLIN for _, events in pipe.poll(0))

    def _read_output(self) -> None:
        assert self.popen.stdout is not None
        _draining.add(get_native_id())
        with self.popen.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                self.output.add(chunk)
        _draining.remove(get_native_id())


Launcher = Callable[[Program, Path, Limits], BotProcess]
"""Starts a bot that will connect to the given socket. Raises if the failure is not the bot's."""


def launch_trusted(program: Program, socket: Path, limits: Limits) -> BotProcess:
    """No sandbox: the bot has this user's rights and this interpreter's packages."""
    env = {**os.environ, **ENVIRONMENT, constants.TARGET_VARIABLE: f"unix:{socket}"}
    runtime = program.runtime
    interpreter = [] if runtime == "native" else [str(launching.interpreter(runtime))]
    command = [*interpreter, *launching.options(runtime, limits), *program.arguments]
    try:
        return BotProcess(command, env=env, cwd=program.folder)
    except OSError as error:
        if interpreter or error.errno not in UNLOADABLE or not program.folder.is_dir():
            raise
        # The fault is the executable's, so it gets the crash that it would in a sandbox.
        why = f"It cannot be loaded here ({error.strerror}). Link it statically."
        return BotProcess(["/bin/sh", "-c", 'echo "$0"; exit 127', why], env={})


# The threads that read output. One bot's printing is no excuse for another's sleep.
_draining: set[int] = set()
_PAGE = os.sysconf("SC_PAGE_SIZE")


def _threads(pid: int) -> list[str]:
    return os.listdir(f"/proc/{pid}/task")  # noqa: PTH208 (read every 10 ms; pathlib is slow)


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 512)
    finally:
        os.close(file)


def _states(pid: int, ignored: Container[int] = ()) -> set[bytes]:
    """The states of a process's threads. R is running or runnable; D is waiting for the disk."""
    states = set()
    with suppress(OSError):
        for thread in _threads(pid):
            if int(thread) not in ignored:
                with suppress(OSError):
                    states.add(_read(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2][:1])
    return states
