"""Every random choice, derived from a secret seed and a label.

SHAKE-256 does the work, so a result depends on neither earlier draws nor Python's version, and
cards already seen say nothing about the seed.
"""

import os
import struct
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256, shake_256
from typing import TypeVar

T = TypeVar("T")


def new_seed() -> str:
    """A fresh secret of 128 bits."""
    return os.urandom(16).hex()


def seed_hash(seed: str) -> str:
    """What is published while the seed is secret, so that anyone can check it afterwards."""
    return sha256(seed.encode()).hexdigest()


def derive(seed: str, label: str) -> str:
    """A seed of its own for `label`, which reveals nothing about its parent or its siblings."""
    return _stream(seed, label, 16).hex()


def below(seed: str, label: str, limit: int) -> int:
    """A number from 0 to `limit` - 1."""
    return int.from_bytes(_stream(seed, label, 16)) % limit


def shuffled(seed: str, label: str, items: Sequence[T]) -> list[T]:
    """The items in uniformly random order: sorted by a 61-bit key drawn for each position."""
    size, (floats, kept, added) = 8 * len(items), _as_floats(len(items))
    drawn = int.from_bytes(_stream(seed, label, size), "little")
    keys = iter(floats.unpack((drawn >> 3 & kept | added).to_bytes(size, "little")))
    # `sorted` asks for each item's key once and in order, so each gets its position's. The item
    # itself goes to `next` as a default, which is never used.
    return sorted(items, key=partial(next, keys))


@cache
def _as_floats(count: int) -> tuple[struct.Struct, int, int]:
    """Floats sort faster than long integers, and in the same order if their bits begin 001."""
    ones = sum(1 << 64 * position for position in range(count))
    return struct.Struct(f"<{count}d"), ones * (2**61 - 1), ones * 2**61


def _stream(seed: str, label: str, size: int) -> bytes:
    return shake_256(f"{seed}\n{label}".encode()).digest(size)
