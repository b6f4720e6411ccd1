"""Gives each bot's process a user id of its own, or else has it make a user namespace.

Either way no count that the kernel keeps by user, such as of threads, is shared between bots.
"""

import fcntl
import os
import pwd
import re
import secrets
import struct
from functools import cache
from pathlib import Path

from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forking import linux

# The first of these that is mapped. A container mostly has 65,536 ids, of which `useradd` gives
# out the lowest first, and systemd takes some of those above 60,000.
ID_RANGES = (range(2**30, 2**31 - 2**17), range(50_000, 60_000))
ATTEMPTS = 1000
# What root needs to build a sandbox for another user, to watch it and to end it.
CAPABILITIES = {
    "CAP_CHOWN": 0,
    "CAP_KILL": 5,
    "CAP_SETGID": 6,
    "CAP_SETUID": 7,
    "CAP_NET_ADMIN": 12,
    "CAP_SYS_PTRACE": 19,
    "CAP_SYS_ADMIN": 21,
}
FLOCK = struct.Struct("hhqqi4x")  # type, whence, start, length and pid


class BotUser:
    """A user id that no other bot has until `release`. `uid` is None if we have none to give."""

    def __init__(self) -> None:
        self.uid: int | None = None
        self._locks = -1
        if ids := spare_ids():
            # An id is reserved by a lock on that byte of our user namespace's own file. Every
            # runner with the same ids has that file, and a lock ends with a runner that is killed.
            self._locks = os.open("/proc/self/ns/user", os.O_RDONLY)
            try:
                self.uid = self._reserve(ids)
            except BaseException:
                self.release()
                raise

    def release(self) -> None:
        if self._locks >= 0:
            self._lock(linux.F_OFD_SETLK, fcntl.F_UNLCK)  # a forked child may have the file too
            os.close(self._locks)
            self._locks = -1

    def _reserve(self, ids: range) -> int:
        for _ in range(ATTEMPTS):
            uid = secrets.choice(ids)  # so that it tells a bot nothing of those before it
            # The file is read-only, so its locks are shared: take one, then look for another's.
            self._lock(linux.F_OFD_SETLK, fcntl.F_RDLCK, uid)
            is_free = self._lock(linux.F_OFD_GETLK, fcntl.F_WRLCK, uid) == fcntl.F_UNLCK
            if is_free and not _has_account(uid):
                return uid
            self._lock(linux.F_OFD_SETLK, fcntl.F_UNLCK)
        raise SandboxError(f"No user id from {ids[0]} to {ids[-1]} is free for a bot")

    def _lock(self, command: int, kind: int, byte: int | None = None) -> int:
        """Applies to one byte, or to all. Returns the kind of lock that the kernel reports."""
        request = FLOCK.pack(kind, os.SEEK_SET, byte or 0, byte is not None, 0)
        return int(FLOCK.unpack(fcntl.fcntl(self._locks, command, request))[0])


@cache
def spare_ids() -> range | None:
    """The user and group ids that we can give to bots. None if each gets a user namespace."""
    if os.geteuid():
        return None
    ids = next(
        (ids for ids in ID_RANGES if _is_mapped(ids, "uid") and _is_mapped(ids, "gid")), None
    )
    lacking = _lacking_capabilities()
    if ids and not lacking and _read("setgroups") == "allow":
        return ids
    # The kernel's own files are the machine's root's, whom a container's root sees as nobody.
    if Path("/proc/version").stat().st_uid == 0:
        # In a user namespace the bot would still own /dev/null, and have no limit on threads.
        reason = f"lacks {', '.join(lacking)}" if lacking else "has no other user ids to give them"
        raise SandboxError(
            f"Bots would run as this machine's root, which here {reason}. "
            "Run Cardpit as an ordinary user."
        )
    return None


def _is_mapped(ids: range, kind: str) -> bool:
    extents = [map(int, line.split()) for line in _read(f"{kind}_map").splitlines()]
    overlaps = (range(max(ids.start, at), min(ids.stop, at + size)) for at, _, size in extents)
    return sum(map(len, overlaps)) == len(ids)


def _lacking_capabilities() -> list[str]:
    [mask] = re.findall(r"\nCapEff:\s+(\w+)", _read("status"))
    return [name for name, bit in CAPABILITIES.items() if not int(mask, 16) >> bit & 1]


def _has_account(uid: int) -> bool:
    try:
        pwd.getpwuid(uid)
    except KeyError:
        return False
    return True


def _read(name: str) -> str:
    return Path("/proc/self", name).read_text(errors="replace").strip()
