"""A backup's container: a tar stream under Zstandard, sealed with the SHA-256 of all of it.

The seal is a frame that Zstandard skips, so `tar --zstd` opens a backup too.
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
SEAL = struct.pack("<II", 0x184D2A5C, 40) + b"cardpit\n"
SEAL_BYTES = len(SEAL) + sha256().digest_size
BLOCK = 2**20


class Refused(Exception):
    """Says why a backup cannot be made or restored, and what to do."""


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add(self, name: str, file: IO[bytes]) -> None:
        member = tarfile.TarInfo(name)
        file.seek(0, os.SEEK_END)
        member.size, member.mode, member.mtime = file.tell(), 0o600, int(time.time())
        file.seek(0)
        self._tar.addfile(member, file)
        _forget_members(self._tar)

    def add_json(self, name: str, value: object) -> None:
        self.add(name, BytesIO(json.dumps(value).encode()))


@contextmanager
def writing(out: IO[bytes]) -> Iterator[Writer]:
    """Only a `with` that ends well leaves a seal."""
    hashing = _Hashing(out)
    with (
        zstandard.ZstdCompressor().stream_writer(cast(Any, hashing), closefd=False) as packed,
        tarfile.open(fileobj=packed, mode="w|") as tar,
    ):
        yield Writer(tar)
    out.write(SEAL + hashing.digest.digest())
    out.flush()


def members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each must be read before the next is asked for."""
    file.seek(0)
    with (
        zstandard.ZstdDecompressor().stream_reader(file, closefd=False) as unpacked,
        tarfile.open(fileobj=unpacked, mode="r|") as tar,
    ):
        while member := tar.next():
            if member.isfile():
                yield member.name, cast(IO[bytes], tar.extractfile(member))
            _forget_members(tar)


def is_a_backup(file: IO[bytes]) -> bool:
    """By its beginning alone, so a damaged one may pass."""
    try:
        return next(members(file))[0] == HEADER
    except (StopIteration, tarfile.TarError, zstandard.ZstdError):
        return False


def check_seal(file: IO[bytes]) -> None:
    left, digest = file.seek(0, os.SEEK_END) - SEAL_BYTES, sha256()
    file.seek(0)
    while left > 0 and (block := file.read(min(left, BLOCK))):
        digest.update(block)
        left -= len(block)
    seal = file.read()
    if seal == SEAL + digest.digest():
        return
    if seal.startswith(SEAL):
        raise Refused("the backup is damaged: it does not match its checksum. Use another copy")
    if is_a_backup(file):
        raise Refused("the backup is cut short, or damaged at its end. Use another copy")
    raise Refused(
        "that is not a backup, or only a scrap of one. Give the file as `cardpit backup` wrote it, "
        "neither unpacked nor packed again"
    )


class _Hashing:
    def __init__(self, out: IO[bytes]) -> None:
        self._out, self.digest = out, sha256()

    def write(self, data: bytes) -> int:
        self.digest.update(data)
        return self._out.write(data)


def _forget_members(tar: tarfile.TarFile) -> None:
    """Even a stream keeps a list of them, which a million records would swell to gigabytes."""
    tar.members.clear()  # type: ignore[attr-defined]
