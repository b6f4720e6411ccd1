"""Finds the runner that plays a benchmark's match."""

from contextlib import suppress

import psutil


def the_runner() -> psutil.Process | None:
    """The child of the runners' parent, which is among this process's children, dead or alive."""
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if "cardpit_workers.runner" in child.cmdline() and (forked := child.children()):
                return max(forked, key=psutil.Process.create_time)
    return None
