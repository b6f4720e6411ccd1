"""The system calls and constants that Python does not wrap, or not in every build."""

import ctypes
import os
import select
import signal
import struct
from collections.abc import Mapping
from contextlib import suppress

CLONE_PIDFD, CLONE_NEWNS, CLONE_NEWCGROUP, CLONE_NEWUTS = 0x1000, 0x20000, 0x2000000, 0x4000000
CLONE_NEWIPC, CLONE_NEWUSER = 0x8000000, 0x10000000
CLONE_NEWPID, CLONE_NEWNET = 0x20000000, 0x40000000
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_REMOUNT = 1, 2, 4, 0x20
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
MNT_DETACH = 2
O_PATH = 0o10000000
F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW = 36, 37, 38
PR_SET_DUMPABLE, PR_CAPBSET_DROP, PR_SET_NO_NEW_PRIVS = 4, 24, 38
CAPABILITY_VERSION = 0x20080522
SET_MODE_FILTER, FLAG_NEW_LISTENER = 1, 8
BPF_INSTRUCTION_BYTES = 8
PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434  # on every CPU
P_PIDFD = 3
NUMBERED_BY_CPU = ("capset", "clone", "pivot_root", "seccomp")

# PyDLL keeps the interpreter's lock during a call, so a clone's copy of it is in a known state.
_libc = ctypes.PyDLL(None, use_errno=True)
_syscall, _prctl, _waitid = _libc.syscall, _libc.prctl, _libc.waitid
_mount, _umount = _libc.mount, _libc.umount2
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_mount.argtypes = [*[ctypes.c_char_p] * 3, ctypes.c_ulong, ctypes.c_char_p]
_syscall.argtypes = [ctypes.c_long, *[ctypes.c_void_p] * 5]
_syscall_without_result = _libc["syscall"]
_syscall_without_result.argtypes, _syscall_without_result.restype = _syscall.argtypes, None
_Pidfd = ctypes.c_int * 1


class Calls:
    """Those whose numbers, which are given by name, depend on the CPU."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._numbers = numbers

    def clone(self, namespaces: int) -> int | None:
        """Forks into new namespaces. Returns the child's pidfd, or in the child None.

        The pid is never stored, since later bots could read it. It counts the threads of all
        earlier ones, which could therefore choose it.

        Neither libc nor Python learns of it, so the child must start no thread. What it then
        starts with `os.fork` is an ordinary process.
        """
        flags, pidfd = namespaces | CLONE_PIDFD | signal.SIGCHLD, _Pidfd(-1)
        ctypes.set_errno(0)
        _syscall_without_result(self._numbers["clone"], flags, 0, pidfd, 0, 0)
        if ctypes.get_errno():
            raise _last_error("clone")
        return None if pidfd[0] < 0 else pidfd[0]  # written only to the parent's memory

    def enter_root(self, folder: str) -> None:
        """Makes this mount the root of all in our namespace, and removes every mount outside it."""
        os.chdir(folder)
        self._call("pivot_root", b".", b".")
        _checked("umount", _umount(b".", MNT_DETACH))
        os.chdir("/")

    def drop_capabilities(self) -> None:
        self._call("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))

    def add_filter(self, bpf: bytes, flags: int = 0) -> int:
        """Filters this thread, and what it starts. Returns the listener, if `flags` ask for one."""
        _checked("prctl", _prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(bpf)).value
        program = struct.pack("HP", len(bpf) // BPF_INSTRUCTION_BYTES, address)
        return self._call("seccomp", SET_MODE_FILTER, flags, program)

    def _call(self, name: str, first: object, second: object, third: object = 0) -> int:
        return _checked(name, _syscall(self._numbers[name], first, second, third, 0, 0))


def mount(source: str, target: str, flags: int, kind: str = "", options: str = "") -> None:
    names = os.fsencode(source), os.fsencode(target), kind.encode()
    _checked(f"mount {source} on {target}", _mount(*names, flags, options.encode()))


def empty_bounding_set() -> None:
    """Leaves no capability that could ever be regained. It needs CAP_SETPCAP."""
    _checked("prctl", _prctl(PR_CAPBSET_DROP, 0, 0, 0, 0))
    capability = 1
    while _prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:  # until there is no such capability
        capability += 1


def set_dumpable(dumpable: bool) -> None:
    _checked("prctl", _prctl(PR_SET_DUMPABLE, dumpable, 0, 0, 0))


def reap(pidfd: int) -> None:
    """Waits for a child, without learning its pid or how it ended."""
    _checked("waitid", _waitid(P_PIDFD, pidfd, None, os.WEXITED))


def open_pidfd(pid: int) -> int:
    return _checked("pidfd_open", _syscall(PIDFD_OPEN, pid, 0, 0, 0, 0))


def is_ready(descriptor: int, timeout: float = 0) -> bool:
    """Waits until it can be read, or for a pidfd until its process has exited."""
    events = select.poll()
    events.register(descriptor, select.POLLIN)
    return bool(events.poll(timeout * 1000))


def kill(pidfd: int) -> None:
    """Kills the process, unless it has gone already."""
    with suppress(ProcessLookupError):
        _checked("pidfd_send_signal", _syscall(PIDFD_SEND_SIGNAL, pidfd, signal.SIGKILL, 0, 0, 0))


def _checked(what: str, result: int) -> int:
    if result < 0:
        raise _last_error(what)
    return result


def _last_error(what: str) -> OSError:
    number = ctypes.get_errno()
    return OSError(number, f"{what}: {os.strerror(number)}")
