"""Finds a worker's runners. They are the children of its child, the runners' parent."""

from contextlib import suppress
from pathlib import Path

import psutil

MODULE = "cardpit_workers.runner"


def runner_parents(worker_pid=None):
    """The parents that this worker, by default this process, has started."""
    return _children_running_the_module(psutil.Process(worker_pid))


def all_runners(worker_pid=None):
    """Those that have a match and those that wait for one."""
    return [one for its in runner_parents(worker_pid) for one in _children_running_the_module(its)]


def busy_runners(worker_pid=None):
    """Those that are in the middle of a match, which shows in their having its record open."""
    return [runner for runner in all_runners(worker_pid) if _has_a_record_open(runner)]


def _children_running_the_module(process):
    found = []
    with suppress(psutil.NoSuchProcess):
        for child in process.children():
            with suppress(psutil.Error):
                if MODULE in child.cmdline():
                    found.append(child)
    return found


def _has_a_record_open(runner):
    with suppress(psutil.Error, OSError):
        for descriptor in Path(f"/proc/{runner.pid}/fd").iterdir():
            with suppress(OSError):
                if descriptor.readlink().name == "match.cardpit":
                    return True
    return False
