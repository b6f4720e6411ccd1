"""Runs a command in a real user namespace, as a container's runtime would. Needs root."""

import os
import sys
from pathlib import Path

import pytest

from tests.deploy.confining import readable_mounts

ENTER = Path(__file__).with_name("enter_namespace.py")
FIRST_HOST_ID = 3_000_000

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can map a container's ids")


def in_container(command, folder, ids, first=FIRST_HOST_ID):
    """Wraps a command to run as root where only `ids` ids are mapped. It can write to `folder`."""
    os.chown(folder, first, first)
    return [
        *("bwrap", "--ro-bind", "/", "/", "--bind", "/proc", "/proc", "--dev", "/dev"),
        *("--chmod", "1777", "/dev/shm"),
        *("--perms", "1777", "--tmpfs", "/tmp", *readable_mounts(folder), "--chdir", folder),
        *(sys.executable, "-IS", ENTER, f"0 {first} {ids}", *command),
    ]
