"""A bot that runs in a sandbox, however it was started: how it is measured and stopped."""

import os
import re
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from cardpit.protocol.explanations import explain_missing_file, explain_refusal
from cardpit.referee.processes import BotProcess
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit_workers.sandbox.bot_folder import BOT_FOLDER, BotFolder
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.supervisor import Supervisor
from cardpit_workers.sandbox.users import BotUser

MEASURE_SECONDS = 0.005  # between readings of the memory that is slower to read
INODE_BYTES = 1024


class SandboxedProcess(BotProcess, ABC):
    """A bot that is process 2 of its own namespace, under an init process. A subclass starts it."""

    def __init__(self, folder: BotFolder, user: BotUser, limits: Limits) -> None:
        self._folder, self._user, self._limit = folder, user, limits.memory
        self._supervisor = Supervisor()
        self._writable: list[int] = []  # descriptors of /bot and /tmp, which it can fill
        self._inodes_at_start = self._other_bytes = 0
        self._measured_at = 0.0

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
        self._end()
        self._user.release()

    @abstractmethod
    def _kill(self) -> None:
        """Ends its processes, and waits for them and for their output. It may be called again."""

    def _end(self) -> None:
        self._kill()
        self._supervisor.close()
        while self._writable:
            os.close(self._writable.pop())

    def _fill_folder(self) -> None:
        self._folder.fill(Path(f"/proc/self/fd/{self._writable[0]}"))
        self._inodes_at_start = self._count_inodes()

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
