"""Tells from its content what kind of file an upload is, and lists what it holds."""

import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from cardpit.archives.members import Member
from cardpit.archives.messages import WHAT_TO_SEND, BadUpload, Notes, quoted
from cardpit.archives.paths import base_name
from cardpit.archives.tars import BLOCK, GZIP_MAGIC, gunzip, is_tar, list_tar
from cardpit.archives.zips import list_zip
from cardpit.packing.entry import DEFAULT_ENTRY
from cardpit.packing.manifest import runtime_of
from cardpit.packing.text import is_text, tidy_text
from cardpit.runtimes.java import CLASS_MAGIC, is_jar
from cardpit.runtimes.native import BUILD_FOR_LINUX, ELF_MAGIC, foreign_program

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
_TO_COMPILE = {
    "JavaScript": (".ts", ".mts", ".cts"),
    "a jar": (".java", ".kt", ".scala"),
    "a Linux executable": (".c", ".cc", ".cpp", ".cs", ".go", ".hs", ".rs", ".zig"),
}
_OTHER_LANGUAGES = {".lua", ".php", ".pl", ".rb", ".sh"}
_NODE_SHEBANG = re.compile(rb"#!.{0,80}\bnode\b")


@contextmanager
def open_upload(data: bytes, filename: str, notes: Notes) -> Iterator[list[Member]]:
    """The members can be read until the block ends."""
    name = base_name(filename.replace("\\", "/")) or "upload"
    if data.startswith(_ZIP_MAGIC):
        members = list_zip(data)
        yield _alone(data, name, "bot.jar", notes) if is_jar(members, name) else members
    elif data.startswith(ELF_MAGIC):
        yield _alone(data, name, "bot", notes)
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
        if foreign := foreign_program(data[:64]):
            raise BadUpload(f"{quoted(name)} is {foreign}. {BUILD_FOR_LINUX}")
        if problem := _why_not_source(data, name):
            raise BadUpload(f"{quoted(name)} is {problem}. {WHAT_TO_SEND}")
        yield _alone(data, name, _name_for_source(data, name), notes)


def _alone(data: bytes, name: str, entry: str, notes: Notes) -> list[Member]:
    if name != entry:
        notes.add(f"Renamed {{}} to {entry}.", name)
    return [Member.holding(entry, data)]


def _name_for_source(data: bytes, name: str) -> str:
    """A script keeps its suffix, which tells Node what kind of module it is."""
    if runtime_of(name) == "node":
        return f"bot.{name.rpartition('.')[2].lower()}"
    return "bot.js" if _NODE_SHEBANG.match(data) else DEFAULT_ENTRY


def _why_not_source(data: bytes, name: str) -> str | None:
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
    if head.startswith(CLASS_MAGIC):
        return "a single Java class, which must be put in a jar"
    for target, suffixes in _TO_COMPILE.items():
        if suffix in suffixes:
            return f"source code, which must be compiled to {target} first"
    if suffix in _OTHER_LANGUAGES:
        return "in a language that has no runtime here"
    if suffix == ".toml":
        return "only a manifest, to be packed together with the bot's code"
    return None if is_text(head) else "a binary file of an unknown kind"
