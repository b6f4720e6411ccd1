"""What a runner says to the bots' parent and to its children, and how.

A bot can read all that its process ever held. So the parent is sent only descriptors, the host's
paths go only to a bot's init process, and the bot's own is told nothing that a bot may not know.
"""

import json
import socket
from collections.abc import Sequence
from typing import Any, NamedTuple

HOST = "/host"
"""Where the parent has the host's files, of which an init process binds a few for its bot."""
MAX_BYTES, MAX_DESCRIPTORS = 2**17, 3


class Settings(NamedTuple):
    """For the parent, once. The filters are BPF programs, in hexadecimal."""

    call_numbers: dict[str, int]
    bot_filter: str
    supervised_filter: str
    init_filter: str
    own_user_namespaces: bool


class Mounts(NamedTuple):
    """For a bot's init process, which answers with a descriptor of each writable folder."""

    writable: list[tuple[str, int, int]]
    """The path, size and mode of each file system in memory."""
    files: dict[str, str]
    """The host's file to bind at each path, read-only."""


class Start(NamedTuple):
    """For a bot's process, which answers with its pidfd and its listener, once it is confined."""

    folder: str
    arguments: list[str]
    uid: int | None
    resource_limits: list[tuple[int, int]]


class Channel:
    """One end of a pair of sockets that carries JSON values, with descriptors."""

    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET, 0, descriptor)

    @classmethod
    def open(cls) -> tuple["Channel", int]:
        """Returns our end, and the descriptor of the other."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        return cls(ours.detach()), theirs.detach()

    def send(self, value: object = None, descriptors: Sequence[int] = ()) -> None:
        socket.send_fds(self.socket, [json.dumps(value).encode()], descriptors)

    def receive(self) -> tuple[Any, list[int]]:
        """Raises ConnectionError if the other end has closed."""
        data, ancillary, _, _ = self.socket.recvmsg(
            MAX_BYTES, socket.CMSG_LEN(4 * MAX_DESCRIPTORS), socket.MSG_CMSG_CLOEXEC
        )
        if not data:
            raise ConnectionError("the other end has closed")
        descriptors = [one for _, _, packed in ancillary for one in memoryview(packed).cast("i")]
        return json.loads(data.decode()), descriptors

    def close(self) -> None:
        self.socket.close()
