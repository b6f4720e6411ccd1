"""Starts a bot's process, measures it and stops it."""

import errno
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread, get_native_id
from typing import IO, Any

from cardpit.archives.messages import listed
from cardpit.protocol.explanations import explain_missing_file
from cardpit.referee.output import MAX_OUTPUT_BYTES, Output
from cardpit.referee.system.addresses import Address, with_address
from cardpit.referee.system.private_folder import PrivateCopy
from cardpit.referee.system.process_groups import ProcessGroup
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import DEFAULT_RUNTIME, REGISTRY

if sys.platform == "linux":
    from cardpit.referee.system import procfs
else:
    from cardpit.referee.system.usage import Usage

# An executable's loader is missing, or it is no program at all.
LOAD_ERRORS = (errno.ENOENT, errno.ENOEXEC)
DISCARDED = (
    "\n[The bot wrote {}. As in the arena, that is not kept. "
    "To keep a file at home, give it an absolute path, or play with --debug.]\n"
)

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
if sys.platform == "linux":  # where Java cannot open an accented path unless the locale is UTF-8
    ENVIRONMENT["LC_ALL"] = "C.UTF-8"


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
        self._group = self._spawn(
            command,
            env=env,
            cwd=cwd,
            pass_fds=pass_fds,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.popen = self._group.popen
        self.pid = self.popen.pid
        if sys.platform != "linux":
            self._usage = Usage(self._group.pids)
        assert self.popen.stdout is not None
        self._capture(self.popen.stdout)

    if sys.platform == "linux":
        _cpu = 0.0

        def cpu_seconds(self) -> float:
            with suppress(OSError):
                self._cpu = procfs.cpu_seconds(self.pid)
            return self._cpu

        def resident_bytes(self) -> int:
            with suppress(OSError):
                return procfs.resident_bytes(self.pid)
            return 0

        def idle_fraction(self) -> float:
            """How much of the present moment counts as the bot's idle time, from 0 to 1.

            It is 0 if the bot runs or waits for a core, or if the delay is ours. Waiting for the
            disk may be the host's doing, so it counts little, but it cannot last for ever.
            """
            # A bot sleeps when its output is full, and our reader may be waiting for a core.
            unread = procfs.has_unread_data(self._pipe)
            states = procfs.thread_states(self.pid)
            if b"R" in states or unread or procfs.has_unread_data(self._pipe):
                return 0.0
            if b"R" in procfs.thread_states(os.getpid(), {get_native_id(), *_output_readers}):
                return 0.0
            return 0.1 if b"D" in states else 1.0

    else:

        def cpu_seconds(self) -> float:
            return self._usage.cpu_seconds()

        def resident_bytes(self) -> int:
            return self._usage.resident_bytes()

        def idle_fraction(self) -> float:
            return float(self._usage.poll_is_idle())

    def exit_status(self, timeout: float = 0) -> int | None:
        """Waits up to `timeout` seconds for the exit status. None if it is still running."""
        try:
            return self.popen.wait(timeout)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        self._group.kill()
        self.popen.wait()
        self._output_reader.join(timeout=2)

    def explain_crash(self, detail: str) -> str:
        """The text of a crash, with its cause and cure added where we can tell them."""
        return detail

    def _spawn(self, command: Sequence[str], **options: Any) -> ProcessGroup:
        return ProcessGroup(command, **options)

    def _capture(self, pipe: IO[bytes]) -> None:
        self._pipe, self.output = pipe, Output(MAX_OUTPUT_BYTES // 2)
        self._output_reader = Thread(target=self._read_output, daemon=True)
        self._output_reader.start()

    def _read_output(self) -> None:
        _output_readers.add(get_native_id())
        with self._pipe as pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                self._add_output(chunk)
        _output_readers.remove(get_native_id())

    def _add_output(self, chunk: bytes) -> None:
        self.output.add(chunk)


class TrustedProcess(BotProcess):
    """A bot with no sandbox, in a private copy of its folder if that is small enough to copy.

    Its output and its crashes name the author's own files, and not the copies.
    """

    def __init__(self, command: Sequence[str], program: Program, env: Mapping[str, str]) -> None:
        self._copy = PrivateCopy(program.folder, program.entry)
        if sys.platform == "win32" and not REGISTRY[program.runtime].interpreter():
            # Windows looks for it in our folder, and not in `cwd`.
            command = [str(self._copy.path / command[0]), *command[1:]]
        try:
            super().__init__(command, env=env, cwd=self._copy.path)
        except BaseException:
            self._copy.remove()
            raise

    def stop(self) -> None:
        super().stop()
        if written := self._copy.remove():
            self.output.add(DISCARDED.format(listed(written)).encode(errors="replace"))

    def explain_crash(self, detail: str) -> str:
        detail, listing = self._copy.with_original_paths(detail), self._copy.listing
        advice = listing and explain_missing_file(detail, listing.paths, str(listing.root))
        return f"{detail}\n{advice}" if advice else detail

    def _add_output(self, chunk: bytes) -> None:
        text = self._copy.with_original_paths(chunk.decode(errors="surrogateescape"))
        super()._add_output(text.encode(errors="surrogateescape"))


Launcher = Callable[[Program, Address, Limits], BotProcess]
"""Starts a bot that will connect to the given address. Raises if the failure is not the bot's."""


def launch_trusted(program: Program, address: Address, limits: Limits) -> BotProcess:
    """Starts a bot with no sandbox: it has this user's rights and this interpreter's packages."""
    env = with_address({**os.environ, **ENVIRONMENT}, address)
    runtime = REGISTRY[program.runtime]
    command = [*runtime.flags(limits), *program.arguments]
    if interpreter := runtime.interpreter():
        command.insert(0, str(interpreter))
    try:
        return TrustedProcess(command, program, env)
    except OSError as error:
        if interpreter or error.errno not in LOAD_ERRORS or not program.folder.is_dir():
            raise
        # The fault is the executable's, so it gets the crash that it would in a sandbox.
        message = f"It cannot be loaded here ({error.strerror}). Link it statically."
        report = "import sys; print(sys.argv[1]); sys.exit(127)"
        return BotProcess([sys.executable, "-S", "-P", "-c", report, message], env=env)


# The ids of the threads that read output. They are ignored when asking whether a delay is ours,
# so that one bot's printing does not hide another's idle time.
_output_readers: set[int] = set()
