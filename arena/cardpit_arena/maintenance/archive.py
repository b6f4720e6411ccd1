"""A backup's file format: a Zstandard-compressed tar stream, then a trailer with its SHA-256.

The trailer is a frame that Zstandard skips, so `tar --zstd` opens a backup too.
"""

import json
import os
import struct
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from io import BytesIO
from typing import IO, Any, cast

import zstandard

HEADER = "cardpit-backup.json"
TRAILER_PREFIX = struct.pack("<II", 0x184D2A5C, 40) + b"cardpit\n"
TRAILER_BYTES = len(TRAILER_PREFIX) + sha256().digest_size
BLOCK_BYTES = 2**20


class BackupError(Exception):
    """A backup cannot be made or restored. The message says why, and what to do."""


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add(self, name: str, file: IO[bytes]) -> None:
        member = tarfile.TarInfo(name)
        file.seek(0, os.SEEK_END)
        member.size, member.mode, member.mtime = file.tell(), 0o600, int(time.time())
        file.seek(0)
        self._tar.addfile(member, file)
        _clear_member_list(self._tar)

    def add_json(self, name: str, value: object) -> None:
        self.add(name, BytesIO(json.dumps(value).encode()))


@contextmanager
def writing(out: IO[bytes]) -> Iterator[Writer]:
    """Yields a Writer. The trailer is written only if the block raises nothing."""
    hashing = _HashingWriter(out)
    with (
        zstandard.ZstdCompressor().stream_writer(cast(Any, hashing), closefd=False) as packed,
        tarfile.open(fileobj=packed, mode="w|") as tar,
    ):
        yield Writer(tar)
    out.write(TRAILER_PREFIX + hashing.digest.digest())
    out.flush()


def members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Yields each member's name and contents. Read one before asking for the next."""
    file.seek(0)
    with (
        zstandard.ZstdDecompressor().stream_reader(file, closefd=False) as unpacked,
        tarfile.open(fileobj=unpacked, mode="r|") as tar,
    ):
        while member := tar.next():
            if member.isfile():
                yield member.name, cast(IO[bytes], tar.extractfile(member))
            _clear_member_list(tar)


def is_a_backup(file: IO[bytes]) -> bool:
    """Whether the file begins as a backup does. A damaged one may pass."""
    try:
        return next(members(file))[0] == HEADER
    except (StopIteration, tarfile.TarError, zstandard.ZstdError):
        return False


def verify_checksum(file: IO[bytes]) -> None:
    """Raises BackupError unless the file matches the checksum in its trailer."""
    left, digest = file.seek(0, os.SEEK_END) - TRAILER_BYTES, sha256()
    file.seek(0)
    while left > 0 and (block := file.read(min(left, BLOCK_BYTES))):
        digest.update(block)
        left -= len(block)
    trailer = file.read()
    if trailer == TRAILER_PREFIX + digest.digest():
        return
    if trailer.startswith(TRAILER_PREFIX):
        raise BackupError("the backup is damaged: it does not match its checksum. Use another copy")
    if is_a_backup(file):
        raise BackupError("the backup is cut short, or damaged at its end. Use another copy")
    raise BackupError(
        "that is not a backup, or only a scrap of one. Give the file as `cardpit backup` wrote it, "
        "neither unpacked nor packed again"
    )


class _HashingWriter:
    def __init__(self, out: IO[bytes]) -> None:
        self._out, self.digest = out, sha256()

    def write(self, data: bytes) -> int:
        self.digest.update(data)
        return self._out.write(data)


def _clear_member_list(tar: tarfile.TarFile) -> None:
    """Empties the list that tarfile keeps even for a stream. A million files take gigabytes."""
    tar.members.clear()  # type: ignore[attr-defined]
