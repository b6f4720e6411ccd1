"""Holds a reader of hostile input to a cap on memory and CPU time."""

import re
import time
from contextlib import contextmanager
from pathlib import Path

MB = 2**20


@contextmanager
def within_limits(memory, cpu_seconds):
    """Fails if the block raises peak memory by `memory` bytes, or uses `cpu_seconds`.

    It counts this whole process, C libraries included. CPU time does not grow on a busy host.
    """
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    resident, began = _peak_memory(), time.process_time()
    yield
    assert _peak_memory() - resident < memory, "it took too much memory"
    assert time.process_time() - began < cpu_seconds, "it took too long"


def _peak_memory():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
