"""Runs a command in a real user namespace, as a container's runtime would. Needs root."""

import ctypes
import os
import sys

CLONE_NEWUSER = 0x10000000
FIRST_HOST_ID = 3_000_000


def in_container(command, folder, ids, first=FIRST_HOST_ID):
    """Wraps a command to run as root where only `ids` ids are mapped. It can write to `folder`."""
    from tests.deploy.confining import readable_mounts

    os.chown(folder, first, first)
    return [
        *("bwrap", "--ro-bind", "/", "/", "--bind", "/proc", "/proc", "--dev", "/dev"),
        *("--perms", "1777", "--tmpfs", "/tmp", *readable_mounts(folder), "--chdir", folder),
        *(sys.executable, "-IS", __file__, f"0 {first} {ids}", *command),
    ]


def _enter(id_map):
    """Makes a user namespace, whose maps a child that stays outside then writes."""
    entered, tell = os.pipe()
    if not os.fork():
        os.read(entered, 1)
        for kind in ("uid", "gid"):
            os.write(os.open(f"/proc/{os.getppid()}/{kind}_map", os.O_WRONLY), id_map.encode())
        os._exit(0)
    failed = ctypes.CDLL(None).unshare(CLONE_NEWUSER)
    os.write(tell, b".")
    assert (failed, os.wait()[1]) == (0, 0)
    os.setgroups([])
    os.setresgid(0, 0, 0)
    os.setresuid(0, 0, 0)


if __name__ == "__main__":
    _enter(sys.argv[1])
    os.execvp(sys.argv[2], sys.argv[2:])
