"""`enter_namespace.py ID_MAP COMMAND...` runs a command as the root of a new user namespace."""

import ctypes
import os
import sys

CLONE_NEWUSER = 0x10000000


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
