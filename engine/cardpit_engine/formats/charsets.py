"""Decodes a user's text file: a roster, a bot's source, or PHH or PBN."""

import codecs
from math import inf
from typing import NamedTuple

# Those that the docs name, best first. The library offers the first two only after a byte order
# mark. Latin-1 reads the five bytes that Windows-1252 lacks.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
WIDE_ENCODINGS = ["utf_32", "utf_16_le", "utf_16_be"]


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    """The text, without a byte order mark, and its encoding. Both are empty if it is not text.

    The library says which encodings fit. Its own choice among the narrow ones goes by how much the
    result looks like prose, and so would misread valid UTF-8 that holds a packed table.
    """
    from charset_normalizer import from_bytes  # large, and most commands read no such text

    wide = b"\0" in data[:2]
    matches = from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        cp_isolation=WIDE_ENCODINGS if wide else ENCODINGS,
        threshold=inf,
        preemptive_behaviour=False,
    )
    best = min(matches, key=lambda match: wide or ENCODINGS.index(match.encoding), default=None)
    return Decoded("", "") if best is None else Decoded(str(best), best.encoding)
