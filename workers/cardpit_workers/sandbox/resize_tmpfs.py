"""Sets the sizes of a sandbox's file systems: `resize_tmpfs.py INIT_PID DESCRIPTOR=BYTES...`.

With an old bubblewrap this script runs for every bot, so it imports little.
"""

import ctypes
import fcntl
import os
import sys

CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_NOSUID, MS_NODEV, MS_REMOUNT = 2, 4, 32
NS_GET_USERNS = 0xB701

libc = ctypes.CDLL(None, use_errno=True)


def main(init_pid: str, *sizes: str) -> None:
    mounts = os.open(f"/proc/{init_pid}/ns/mnt", os.O_RDONLY)
    owner = fcntl.ioctl(mounts, NS_GET_USERNS)
    if not os.path.sameopenfile(owner, os.open("/proc/self/ns/user", os.O_RDONLY)):
        _call("setns", owner, CLONE_NEWUSER)
    _call("setns", mounts, CLONE_NEWNS)
    flags = ctypes.c_ulong(MS_REMOUNT | MS_NOSUID | MS_NODEV)
    for pair in sizes:
        descriptor, size = pair.split("=")
        os.fchdir(int(descriptor))
        _call("mount", None, b".", None, flags, f"size={size}".encode())


def _call(name: str, *arguments: object) -> None:
    if libc[name](*arguments):
        sys.exit(f"{name}: {os.strerror(ctypes.get_errno())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
