"""Seccomp's user notifications, by which we answer a system call in the kernel's place.

See seccomp_unotify(2). libseccomp keeps one listener for a whole process, and each sandbox needs
its own, so this makes the calls itself.
"""

import fcntl
import os
import struct
from typing import NamedTuple

from cardpit_workers.sandbox import syscalls
from cardpit_workers.sandbox.forking import linux

FLAG_CONTINUE = 1
IOCTL_RECEIVE, IOCTL_SEND = 0xC0502100, 0xC0182101

_NOTIFICATION, _RESPONSE = struct.Struct("=QI4xi12x6Q"), struct.Struct("=QqiI")


class Call(NamedTuple):
    """A system call in which a thread is blocked until it is answered."""

    id: int
    thread: int
    number: int
    arguments: tuple[int, ...]


class Listener:
    """Receives the calls that a filter sends to the supervisor.

    Once it is closed, the calls that it would have answered fail.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    @classmethod
    def install(cls) -> "Listener":
        """Filters the thread that calls it, and whatever that thread starts from then on."""
        calls = linux.Calls({"seccomp": syscalls.number("seccomp")})
        try:
            return cls(calls.add_filter(syscalls.supervised_filter(), linux.FLAG_NEW_LISTENER))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise OSError(f"seccomp's user notifications are not available ({reason})") from None

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        os.close(self._descriptor)

    def receive(self) -> Call | None:
        """The call that made this readable, or None if a signal has cut it short since."""
        buffer = bytearray(_NOTIFICATION.size)
        try:
            fcntl.ioctl(self, IOCTL_RECEIVE, buffer)
        except (FileNotFoundError, InterruptedError):
            return None
        call_id, thread, number, *arguments = _NOTIFICATION.unpack(buffer)
        return Call(call_id, thread, number, tuple(arguments))

    def answer(self, call: Call, value: int) -> bool:
        """Makes the call return this value. False if the thread was no longer in it."""
        return self._send(call, value=value)

    def fail(self, call: Call, error: int) -> None:
        self._send(call, error=error)

    def allow(self, call: Call) -> None:
        """Lets the kernel carry the call out."""
        self._send(call, flags=FLAG_CONTINUE)

    def _send(self, call: Call, value: int = 0, error: int = 0, flags: int = 0) -> bool:
        response = bytearray(_RESPONSE.pack(call.id, value, -error, flags))
        while True:
            try:
                fcntl.ioctl(self, IOCTL_SEND, response)
            except InterruptedError:
                continue
            except FileNotFoundError:
                return False
            return True
