"""Detects from its content what kind of file an upload is, and lists what it holds."""

import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from cardpit.archives.members import Member
from cardpit.archives.messages import WHAT_TO_SEND, BadUpload, Notes, quoted
from cardpit.archives.paths import base_name
from cardpit.archives.tars import BLOCK, GZIP_MAGIC, gunzip, is_tar, list_tar
from cardpit.archives.zips import list_zip
from cardpit.packing.entry import DEFAULT_ENTRY
from cardpit.packing.text import is_text, tidy_text
from cardpit.runtimes.registry import DEFAULT_RUNTIME, REGISTRY, runtime_by_suffix

_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OTHER_FORMATS = {
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"BZh\d1AY": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "rich text, not plain text",
    rb"(?i)\s*<(!doctype|html)": "a web page",
    rb'\s*\{\s*"(cells|metadata|nbformat)"': "a notebook, whose code must be exported as a script",
}
_ARCHIVE_SUFFIXES = {".zip", ".tar", ".gz", ".tgz", ".rar", ".7z", ".bz2", ".xz", ".jar"}
_OTHER_LANGUAGES = {".lua", ".php", ".pl", ".rb", ".sh"}


@contextmanager
def open_upload(data: bytes, filename: str, notes: Notes) -> Iterator[list[Member]]:
    """Yields an archive's members, or one for a bot in one file. Read them within the block."""
    name = base_name(filename.replace("\\", "/")) or "upload"
    runtimes = REGISTRY.values()
    if data.startswith(_ZIP_MAGIC):
        members = list_zip(data)
        entry = _first(runtime.name_for_zip(members, name) for runtime in runtimes)
        yield _single_file(data, name, entry, notes) if entry else members
    elif entry := _first(runtime.name_for_binary(data) for runtime in runtimes):
        yield _single_file(data, name, entry, notes)
    elif data.startswith(GZIP_MAGIC):
        with tempfile.TemporaryFile() as tar:
            gunzip(data, into=tar)
            head = tar.read(BLOCK)
            if head.strip(b"\0") and not is_tar(head):
                raise BadUpload(f"{quoted(name)} is gzipped but holds no tar. {WHAT_TO_SEND}")
            yield list_tar(tar)
    elif is_tar(data):
        yield list_tar(io.BytesIO(data))
    else:
        for runtime in runtimes:
            runtime.check_not_foreign(data[:64], name)
        if problem := _why_not_source(data, name):
            raise BadUpload(f"{quoted(name)} is {problem}. {WHAT_TO_SEND}")
        # The default comes last, so that a `#!` line outranks its suffix.
        others = (runtime for runtime in runtimes if runtime is not DEFAULT_RUNTIME)
        entry = _first(runtime.name_for_script(data, name) for runtime in others)
        yield _single_file(data, name, entry or DEFAULT_ENTRY, notes)


def _first(names: Iterable[str | None]) -> str | None:
    return next(filter(None, names), None)


def _single_file(data: bytes, name: str, entry: str, notes: Notes) -> list[Member]:
    if name != entry:
        notes.add(f"Renamed {{}} to {entry}.", name)
    return [Member.from_bytes(entry, data)]


def _why_not_source(data: bytes, name: str) -> str | None:
    """Says what the file is instead, or returns None if it could be a bot's source."""
    head = data[:4096]
    text = tidy_text(head, name, Notes())
    suffix = PurePosixPath(name).suffix.lower()
    if head == data and not text.strip():
        return "empty"
    for signature, description in _OTHER_FORMATS.items():
        if re.match(signature, head) or re.match(signature, text):
            return description
    if suffix in _ARCHIVE_SUFFIXES:
        return "named like an archive, but is damaged or is not one"
    if problem := _first(runtime.explain_unusable_file(head) for runtime in REGISTRY.values()):
        return problem
    for runtime in REGISTRY.values():
        if suffix in runtime.compiled_from:
            return f"source code, which must be compiled to {runtime.compiled_to} first"
    if suffix in _OTHER_LANGUAGES and not runtime_by_suffix(name):
        return "in a language that has no runtime here"
    if suffix == ".toml":
        return "only a manifest, to be packed together with the bot's code"
    return None if is_text(head) else "a binary file of an unknown kind"
