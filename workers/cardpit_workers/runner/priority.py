"""Puts a match behind the web process for the CPU, so that uploads are answered on a busy host.

A bot loses nothing by it, since its clock counts CPU time.
"""

import os
import time
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from threading import Thread

NICENESS = 10
RETRY_SECONDS = 0.1  # Linux lets unprivileged users change one session in this time


def lower_own() -> None:
    """Call it before any thread, runner or bot starts, since those inherit the niceness."""
    with suppress(OSError):
        os.nice(NICENESS)


def lower_session(pid: int) -> None:
    """Outside a CPU cgroup, Linux shares time by session first: see `autogroup` in sched(7)."""
    with suppress(OSError), ExitStack() as stack:
        file = stack.enter_context(Path(f"/proc/{pid}/autogroup").open("r+b", buffering=0))
        if file.read().split()[-1:] != [b"%d" % NICENESS] and not _set_niceness(file):
            Thread(target=_retry, args=[file], daemon=True).start()
            stack.pop_all()


def _retry(file: FileIO) -> None:
    with suppress(OSError), file:  # the open file fails once its process has gone
        while not _set_niceness(file):
            time.sleep(RETRY_SECONDS)


def _set_niceness(file: FileIO) -> bool:
    return bool(file.write(b"%d" % NICENESS))  # None if it is too soon
