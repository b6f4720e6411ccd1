"""Caps the file systems that a bot can write to, whichever bubblewrap mounts them."""

import os
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from cardpit_workers.sandbox.errors import SandboxError

RESIZER = Path(__file__).with_name("resize_tmpfs.py")


def tmpfs_arguments(bwrap: str, path: str, size: int) -> list[str]:
    """Bubblewrap's arguments for a file system in memory. `enforce_sizes` must follow."""
    return [*(("--size", str(size)) if has_size_option(bwrap) else ()), "--tmpfs", path]


@cache
def has_size_option(bwrap: str) -> bool:
    """Bubblewrap has had it since 0.7. Ubuntu 22.04 has 0.6.1."""
    usage = subprocess.run([bwrap, "--help"], stdin=subprocess.DEVNULL, capture_output=True)
    return b"--size " in usage.stdout


def enforce_sizes(init_pid: int, sizes: Mapping[int, int]) -> None:
    """Shrinks those of a sandbox's file systems that are too large. Its bot must not have started.

    `sizes` has the bytes for each, by a descriptor of its top folder.
    """
    if not (too_large := _too_large(sizes)):
        return
    # Only a process with one thread can enter the sandbox's namespaces.
    pairs = [f"{descriptor}={sizes[descriptor]}" for descriptor in too_large]
    done = subprocess.run(
        [sys.executable, "-I", "-S", RESIZER, str(init_pid), *pairs],
        pass_fds=too_large,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if _too_large(sizes):
        raise SandboxError(
            f"A bot's /tmp and /bot could not be capped ({done.stderr.strip()}). "
            "Install bubblewrap 0.7 or later, which caps them itself."
        )


def _too_large(sizes: Mapping[int, int]) -> list[int]:
    found = {descriptor: os.statvfs(descriptor) for descriptor in sizes}
    return [
        descriptor
        for descriptor, status in found.items()
        if not 0 < status.f_blocks * status.f_frsize <= sizes[descriptor]  # 0 is no limit
    ]
