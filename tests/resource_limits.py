"""Holds a reader of hostile input to a cap on memory and CPU time."""

import re
import time
from contextlib import contextmanager
from pathlib import Path

MB = 2**20


@contextmanager
def frugal(memory, cpu_seconds):
    """Counts this whole process, C libraries included. CPU time does not grow on a busy host."""
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    resident, began = _peak(), time.process_time()
    yield
    assert _peak() - resident < memory, "it took too much memory"
    assert time.process_time() - began < cpu_seconds, "it took too long"


def _peak():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
