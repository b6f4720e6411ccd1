"""A bot that runs in a sandbox: how it is started, measured and stopped."""

import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil

from cardpit.protocol.explanations import explain_missing_file, explain_refusal
from cardpit.referee.processes import BotProcess
from cardpit.referee.system.process_groups import ProcessGroup
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit_workers.sandbox import syscalls
from cardpit_workers.sandbox.bot_folder import BOT_FOLDER, BotFolder
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.supervisor import Supervisor
from cardpit_workers.sandbox.tmpfs import enforce_sizes
from cardpit_workers.sandbox.users import BotUser

START_POLL_SECONDS = 0.001
MEASURE_SECONDS = 0.005  # between readings of the memory that is slower to read
INODE_BYTES = 1024


class SandboxedProcess(BotProcess):
    """A bot running in a sandbox. Bubblewrap starts an init process, and that starts the bot."""

    def __init__(
        self, bwrap: str, arguments: Sequence[str], folder: BotFolder, user: BotUser, limits: Limits
    ) -> None:
        self._folder, self._user, self._limit = folder, user, limits.memory
        self._init: psutil.Process | None = None
        self._writable: list[int] = []  # descriptors of the file systems that it can fill
        self._inodes_at_start = self._other_bytes = 0
        self._measured_at = 0.0
        with ExitStack() as on_failure:
            self._supervisor = Supervisor()
            on_failure.callback(self._supervisor.close)
            # Bubblewrap writes its status until it exits, so that pipe stays open until `stop`.
            status, status_writer = os.pipe()
            self._status = on_failure.enter_context(os.fdopen(status, "rb"))
            # With its mounts made, it waits for this other pipe to be closed.
            block, block_writer = os.pipe()
            release = on_failure.enter_context(os.fdopen(block_writer, "wb"))
            self._start(bwrap, arguments, status_writer, block)
            on_failure.callback(self.stop)
            self._fill_folder()
            release.close()
            self._find_bot_pid()
            on_failure.pop_all()

    def cpu_seconds(self) -> float:
        if failure := self._supervisor.failure:  # or the bot would hang in a call, and time out
            raise SandboxError(f"The sandbox's supervisor failed: {failure!r}") from failure
        return super().cpu_seconds() + self._supervisor.cpu_seconds

    def resident_bytes(self) -> int:
        """The resident memory, plus what the bot holds that does not show there."""
        resident = super().resident_bytes()
        if time.monotonic() > self._measured_at + MEASURE_SECONDS or (
            resident + self._other_bytes > self._limit
        ):
            self._other_bytes, self._measured_at = self._measure_other(resident), time.monotonic()
        return resident + self._other_bytes

    def explain_crash(self, detail: str) -> str:
        advice = explain_missing_file(detail, self._folder.listing.paths, BOT_FOLDER)
        advice = advice or explain_refusal(detail, SCRATCH_BYTES)
        return f"{detail}\n{advice}" if advice else detail

    def stop(self) -> None:
        # Killing init ends all that is in its namespace. If the bot has exited by itself,
        # bubblewrap has left without waiting for init, which is then ours to reap.
        if init := self._init:
            self._init = None
            with suppress(psutil.Error):
                init.kill()
            self.exit_status(timeout=5)
            with suppress(ChildProcessError):
                os.waitpid(init.pid, 0)
        super().stop()
        self._status.close()
        self._supervisor.close()
        while self._writable:
            os.close(self._writable.pop())
        self._user.release()

    def _spawn(self, command: Sequence[str], **options: Any) -> ProcessGroup:
        return self._supervisor.spawn(partial(ProcessGroup, command, **options))

    def _start(self, bwrap: str, arguments: Sequence[str], status: int, block: int) -> None:
        with (
            os.fdopen(status, "wb"),
            os.fdopen(block, "rb"),
            TemporaryFile() as seccomp,
        ):
            seccomp.write(syscalls.compiled_filter())
            seccomp.seek(0)
            passed = {
                "--seccomp": seccomp.fileno(),
                "--json-status-fd": status,
                "--block-fd": block,
            }
            options = [str(word) for option in passed.items() for word in option]
            super().__init__([bwrap, *options, *arguments], env={}, pass_fds=[*passed.values()])

    def _fill_folder(self) -> None:
        if line := self._status.readline():
            with suppress(psutil.NoSuchProcess):
                self._init = psutil.Process(json.loads(line).get("child-pid", 0))
        while self._init and self.popen.poll() is None:
            # Its root is ours at first, then one in which it builds the last, which has /bot.
            root = Path(f"/proc/{self._init.pid}/root")
            try:
                if not root.samefile("/"):
                    self._writable += [os.open(f"{root}{BOT_FOLDER}", os.O_PATH)]
                    self._writable += [os.open(root / "tmp", os.O_PATH)]
                    break
            except (FileNotFoundError, ProcessLookupError):
                pass
            except PermissionError:  # which a process that is exiting gives too
                if self.exit_status(timeout=5) is None:
                    raise
            time.sleep(START_POLL_SECONDS)
        else:
            raise self._start_failure()
        folder, scratch = self._writable
        enforce_sizes(self._init.pid, {folder: self._folder.size, scratch: SCRATCH_BYTES})
        Path(f"/proc/self/fd/{scratch}").chmod(0o1777)
        self._folder.fill(Path(f"/proc/self/fd/{folder}"))
        self._inodes_at_start = self._count_inodes()

    def _find_bot_pid(self) -> None:
        with suppress(psutil.NoSuchProcess):
            while self._init and self.popen.poll() is None:
                if children := _children(self._init):
                    self.pid = children[0]
                    return
                time.sleep(START_POLL_SECONDS)
        # Bubblewrap reports an exit code only if its command did run, and has already ended.
        if b"exit-code" not in self._status.read():
            raise self._start_failure()

    def _start_failure(self) -> SandboxError:
        self.stop()
        return SandboxError(str(self.output).strip() or "bubblewrap did not start")

    def _measure_other(self, resident: int) -> int:
        """Its page tables, the kernel's memory for its new files, and its shared mappings."""
        status = _memory_status(self.pid)
        inodes = max(0, self._count_inodes() - self._inodes_at_start)
        kernel = status.get(b"VmPTE", 0) + inodes * INODE_BYTES
        shared, counted = self._supervisor.shared_memory, status.get(b"RssShmem", 0)
        mapped = shared.upper_bound()
        if mapped and resident + kernel + mapped - counted > self._limit:
            mapped = shared.measure(self.pid)
        return kernel + max(0, mapped - counted)

    def _count_inodes(self) -> int:
        return sum(one.f_files - one.f_ffree for one in map(os.statvfs, self._writable))


def _memory_status(pid: int) -> dict[bytes, int]:
    """The sizes in /proc/PID/status, in bytes. A main thread that has exited gives none."""
    with suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                status = (thread / "status").read_bytes()
                if sizes := re.findall(rb"\n(VmPTE|RssShmem):\s+(\d+)", status):
                    return {name: int(kilobytes) * 1024 for name, kilobytes in sizes}
    return {}


def _children(process: psutil.Process) -> list[int]:
    try:
        listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    except (FileNotFoundError, ProcessLookupError):  # not every kernel keeps that list
        return [child.pid for child in process.children()]
    return [int(pid) for pid in listed.split()]
