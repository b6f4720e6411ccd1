"""Lists the members of a folder on this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from cardpit.archives.limits import CHUNK, MAX_ENTRIES, too_many_files
from cardpit.archives.members import Kind, Member, decode_name
from cardpit.archives.messages import BadUpload, quoted
from cardpit.archives.paths import MAX_DEPTH, Parts
from cardpit.packing.ignored import IgnoreRules


@contextmanager
def refuse_if_unreadable(path: Path) -> Iterator[None]:
    """Turns an OSError into a BadUpload that names the path."""
    try:
        yield
    except OSError as error:
        raise BadUpload(f"Cannot read {quoted(str(path))}: {error.strerror}.") from error


def list_folder(folder: Path) -> list[Member]:
    """Lists a folder recursively. Links and ignored folders are listed, but not entered."""
    members = list(islice(_walk(folder, ()), MAX_ENTRIES + 1))
    if len(members) > MAX_ENTRIES:
        raise too_many_files()
    return members


def local_file(path: Path) -> Member:
    with refuse_if_unreadable(path):
        return Member(path.name, Kind.FILE, path.stat().st_size, partial(_read, path))


def _walk(folder: Path, above: Parts) -> Iterator[Member]:
    with refuse_if_unreadable(folder):
        children = {
            path: (*above, decode_name(os.fsencode(path.name))) for path in folder.iterdir()
        }
    ignored = IgnoreRules(children.values())
    for path, parts in sorted(children.items()):
        with refuse_if_unreadable(path):
            status = path.lstat()
        kind = Kind.of_mode(status.st_mode)
        yield Member("/".join(parts), kind, status.st_size, partial(_read, path))
        if kind is Kind.FOLDER and len(parts) <= MAX_DEPTH and not ignored.match(parts):
            yield from _walk(path, parts)


def _read(path: Path) -> Iterator[bytes]:
    with refuse_if_unreadable(path), path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk
