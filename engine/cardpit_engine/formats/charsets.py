"""Decodes a user's text file: a roster, a bot's source, or PHH or PBN."""

from typing import NamedTuple

from charset_normalizer import from_bytes

# Those that the docs name, each with its rank. Offered all that it knows, the library misreads
# short Windows-1252 text.
ENCODINGS = {
    "utf_8": 0,
    "cp1252": 1,
    "latin_1": 2,
    **dict.fromkeys(["utf_16", "utf_16_le", "utf_16_be", "utf_32"], 3),
}
# The library's default of 0.2 suits prose. Code can pass 1, and UTF-16 read byte by byte passes 3.
MAX_NOISE = 2.8


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    """The text, without a byte order mark, and its encoding. Both are empty if it is not text."""
    matches = from_bytes(
        data, cp_isolation=list(ENCODINGS), threshold=MAX_NOISE, preemptive_behaviour=False
    )
    # Not `best()`, which takes some short files in UTF-8 or Windows-1252 for Chinese in UTF-16.
    possible = [name for match in matches for name in match.could_be_from_charset]
    encoding = min(possible, key=ENCODINGS.__getitem__, default="")
    return Decoded(encoding and data.decode(encoding).removeprefix("\ufeff"), encoding)
