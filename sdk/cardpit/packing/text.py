"""Brings source and manifests, however an editor saved them, to UTF-8 with LF line ends."""

import codecs
import re

from cardpit.archives.messages import Notes

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNMARKED_UTF16 = {
    re.compile(rb"(?:[\t-~]\0){2}"): "utf-16-le",
    re.compile(rb"(?:\0[\t-~]){2}"): "utf-16-be",
}
# PEP 263: a comment on the first line, or on the second after another comment or a blank.
_CODING_LINE = re.compile(rb"(?:[ \t\f]*+(?:#.*+)?\n)??[ \t\f]*+#.*?coding[:=][ \t]*+([-\w.]+)")
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19]")


def is_text(data: bytes) -> bool:
    head = data[:4096]
    return not _BINARY.search(_from_wide(head, errors="replace") or head)


def tidy_text(data: bytes, path: str, notes: Notes) -> bytes:
    """What is not text comes back as it was, for the trial to report if the bot imports it."""
    if not is_text(data):
        return data
    marked = True
    if (narrow := _from_wide(data)) is not None:
        notes.add("Converted from UTF-16 or UTF-32 to UTF-8: {}.", path)
        data = narrow
    elif b"\0" in data:
        return data
    elif data.startswith(codecs.BOM_UTF8):
        notes.add("Removed the byte order mark from {}.", path)
    else:
        marked = False
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        notes.add("Changed the line ends to LF in {}.", path)
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    coding = _CODING_LINE.match(data)
    if coding and coding[1].lower() not in (b"utf-8", b"utf8", b"utf_8"):
        if not marked:
            return data
        # The mark is how the file was last saved; the coding line is older.
        data = data[: coding.start(1)] + b"utf-8" + data[coding.end(1) :]
    return _as_utf8(data, path, notes)


def _from_wide(data: bytes, errors: str = "strict") -> bytes | None:
    """UTF-16 or UTF-32 as UTF-8, or None if it is neither."""
    encodings = [name for mark, name in _MARKS.items() if data.startswith(mark)]
    encodings += [name for pattern, name in _UNMARKED_UTF16.items() if pattern.match(data)]
    try:
        return data.decode(encodings[0], errors).encode() if encodings else None
    except UnicodeDecodeError:
        return None


def _as_utf8(data: bytes, path: str, notes: Notes) -> bytes:
    try:
        data.decode()
    except UnicodeDecodeError:
        notes.add("Not UTF-8, so read as Windows-1252 (check any accented text): {}.", path)
        return data.decode("cp1252", errors="replace").encode()
    return data
