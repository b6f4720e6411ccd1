"""Starts a bot's process, measures it and stops it."""

import errno
import os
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
from cardpit.referee.output import MAX_OUTPUT_BYTES, Output
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import DEFAULT_RUNTIME, REGISTRY

LINUX = sys.platform == "linux"
# An executable's loader is missing, or it is no program at all.
LOAD_ERRORS = (errno.ENOENT, errno.ENOEXEC)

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
    runtime: str = DEFAULT_RUNTIME.name

    @property
    def arguments(self) -> list[str]:
        """The part of its command that follows the interpreter and its flags."""
        return REGISTRY[self.runtime].arguments(self.entry, self.bot_class)

    @property
    def can_run_in_process(self) -> bool:
        return REGISTRY[self.runtime].is_arena_interpreter

    def check_can_start(self) -> None:
        """Raises CannotStart if this machine could not run it."""
        REGISTRY[self.runtime].check_can_start(self.folder / self.entry)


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
        self.output = Output(MAX_OUTPUT_BYTES // 2)
        self._cpu = 0.0
        self._output_reader = Thread(target=self._read_output, daemon=True)
        self._output_reader.start()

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
                return pages * _PAGE_BYTES
            for thread in _threads(self.pid):
                if pages := int(_read(f"/proc/{self.pid}/task/{thread}/statm").split()[1]):
                    return pages * _PAGE_BYTES
        return 0

    def idle_fraction(self) -> float:
        """How much of the present moment counts as the bot's idle time, from 0 to 1.

        It is 0 if the bot runs or waits for a core, or if the delay is ours. Waiting for the disk
        may be the host's doing, so it counts little, but enough that it cannot last for ever.
        """
        if not LINUX:
            before = self.cpu_seconds()
            time.sleep(0.001)
            return float(self.cpu_seconds() == before)
        # A bot sleeps when its output is full, and our reader may be the one waiting for a core.
        unread, states = self._has_unread_output(), _thread_states(self.pid)
        if b"R" in states or unread or self._has_unread_output():
            return 0.0
        if b"R" in _thread_states(os.getpid(), {get_native_id(), *_output_readers}):
            return 0.0
        return 0.1 if b"D" in states else 1.0

    def exit_status(self, timeout: float = 0) -> int | None:
        """Waits up to `timeout` seconds for the exit status. None if it is still running."""
        try:
            return self.popen.wait(timeout)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        self._output_reader.join(timeout=2)

    def _has_unread_output(self) -> bool:
        assert self.popen.stdout is not None
        pipe = select.poll()
        with suppress(ValueError):  # it is closed once the bot has closed its end
            pipe.register(self.popen.stdout, select.POLLIN)
        return any(events & select.POLLIN for _, events in pipe.poll(0))

    def _read_output(self) -> None:
        assert self.popen.stdout is not None
        _output_readers.add(get_native_id())
        with self.popen.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                self.output.add(chunk)
        _output_readers.remove(get_native_id())


Launcher = Callable[[Program, Path, Limits], BotProcess]
"""Starts a bot that will connect to the given socket. Raises if the failure is not the bot's."""


def launch_trusted(program: Program, socket: Path, limits: Limits) -> BotProcess:
    """Starts a bot with no sandbox: it has this user's rights and this interpreter's packages."""
    env = {**os.environ, **ENVIRONMENT, constants.TARGET_VARIABLE: f"unix:{socket}"}
    runtime = REGISTRY[program.runtime]
    command = [*runtime.flags(limits), *program.arguments]
    if interpreter := runtime.interpreter():
        command.insert(0, str(interpreter))
    try:
        return BotProcess(command, env=env, cwd=program.folder)
    except OSError as error:
        if interpreter or error.errno not in LOAD_ERRORS or not program.folder.is_dir():
            raise
        # The fault is the executable's, so it gets the crash that it would in a sandbox.
        message = f"It cannot be loaded here ({error.strerror}). Link it statically."
        return BotProcess(["/bin/sh", "-c", 'echo "$0"; exit 127', message], env={})


# The ids of the threads that read output. They are ignored when asking whether a delay is ours,
# so that one bot's printing does not hide another's idle time.
_output_readers: set[int] = set()
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def _threads(pid: int) -> list[str]:
    return os.listdir(f"/proc/{pid}/task")  # noqa: PTH208 (read every 10 ms; pathlib is slow)


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 512)
    finally:
        os.close(file)


def _thread_states(pid: int, ignored: Container[int] = ()) -> set[bytes]:
    """The states of a process's threads. R is running or runnable; D is waiting for the disk."""
    states = set()
    with suppress(OSError):
        for thread in _threads(pid):
            if int(thread) not in ignored:
                with suppress(OSError):
                    states.add(_read(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2][:1])
    return states
