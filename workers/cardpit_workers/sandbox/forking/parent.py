"""The parent's loop: for each request it forks an init process, in namespaces of its own.

It is process 1 of its sandbox, so every bot dies with it. It exits when its runner's socket closes.
"""

import gc
import os
import re
import select
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from cardpit_workers.sandbox.forking import linux
from cardpit_workers.sandbox.forking.children import Children
from cardpit_workers.sandbox.forking.messages import HOST, Channel, Settings

PROCESS = Path(f"{HOST}/proc/self")
NAMESPACES = (
    linux.CLONE_NEWNS
    | linux.CLONE_NEWPID
    | linux.CLONE_NEWNET
    | linux.CLONE_NEWIPC
    | linux.CLONE_NEWUTS
)


def serve(descriptor: int) -> list[str]:
    """Answers the runner on this socket. Returns only in a confined bot, with its arguments."""
    runner = Channel(descriptor)
    settings = Settings(*runner.receive()[0])
    calls, children = linux.Calls(settings.call_numbers), Children(settings)
    namespaces = NAMESPACES | linux.CLONE_NEWUSER * settings.own_user_namespaces
    namespaces |= linux.CLONE_NEWCGROUP * (PROCESS / "ns/cgroup").exists()
    _check_nothing_would_be_shared(descriptor)
    gc.collect()
    gc.freeze()  # or a bot's collector would write to every page of ours, and so copy it

    inits: set[int] = set()  # their pidfds
    events = select.poll()
    events.register(descriptor, select.POLLIN)
    while True:
        ready = dict(events.poll())
        for pidfd in ready.keys() & inits:
            events.unregister(pidfd)
            inits.remove(pidfd)
            linux.reap(pidfd)
            os.close(pidfd)
        if descriptor not in ready:
            continue
        try:
            output, *channels = runner.receive()[1]
        except ConnectionError:
            _exit(inits)
        try:
            init = calls.clone(namespaces)
        except OSError as error:
            os.write(output, str(error).encode())
        else:
            if init is None:
                runner.close()
                return _start(children, inits, output, channels)
            inits.add(init)
            events.register(init, select.POLLIN)
        for received in (output, *channels):
            os.close(received)


def _start(
    children: Children, others: Iterable[int], output: int, channels: list[int]
) -> list[str]:
    try:
        for pidfd in others:
            os.close(pidfd)
        return children.start(output, *channels)
    except ConnectionError:  # the runner has gone, or has given up
        os._exit(0)
    except BaseException as error:
        os.write(2, "".join(traceback.format_exception_only(error)).encode(errors="replace"))
        os._exit(0)


def _exit(inits: Iterable[int]) -> NoReturn:
    for pidfd in inits:
        linux.kill(pidfd)
        linux.reap(pidfd)  # so that its CPU time shows in the runner's total
    os._exit(0)


def _check_nothing_would_be_shared(runner: int) -> None:
    """What was imported may be the operator's own protobuf, or a Python built some other way."""
    if len(list((PROCESS / "task").iterdir())) > 1:
        raise SystemExit("An import has started a thread, so a fork would not be safe.")
    if re.search(rb"(?m)^VmFlags:.* sh\b", (PROCESS / "smaps").read_bytes()):
        raise SystemExit("An import has mapped memory that forked bots would share.")
    descriptors = list((PROCESS / "fd").iterdir())  # the listing's own is closed by now
    if {int(path.name) for path in descriptors if path.is_symlink()} != {0, 1, 2, runner}:
        raise SystemExit("An import has left a file open, which forked bots would share.")
