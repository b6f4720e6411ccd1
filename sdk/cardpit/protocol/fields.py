"""Protobuf's framing of single fields, for joining a message from pieces that are already bytes."""

import struct
from collections.abc import Callable
from functools import cache, partial

from cardpit_engine.caching import Cache

DOUBLE, LENGTH_DELIMITED = 1, 2  # protobuf's wire types


def delimited(number: int, content: bytes) -> bytes:
    """The field with this number and content."""
    return _header(number, len(content)) + content


@cache
def headers(number: int) -> Cache[int, bytes]:
    """What comes before the content of the field with this number, by the content's length."""
    return Cache(partial(_header, number))


def doubles(number: int) -> Callable[[float], bytes]:
    """A function that makes the field with this number from a float."""
    return partial(struct.Struct("<Bd").pack, number << 3 | DOUBLE)


def zigzag(value: int) -> bytes:
    """One `sint64`, as a packed field lists it."""
    return _varint(2 * value if value >= 0 else -2 * value - 1)


def _header(number: int, length: int) -> bytes:
    return _varint(number << 3 | LENGTH_DELIMITED) + _varint(length)


def _varint(value: int) -> bytes:
    septets = []
    while value > 127:
        septets.append(value & 127 | 128)
        value >>= 7
    return bytes([*septets, value])
