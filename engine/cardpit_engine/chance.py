"""Every random choice, derived from a secret seed and a label.

SHAKE-256 does the work, so a result depends on neither earlier draws nor Python's version, and
cards already seen say nothing about the seed.
"""

import os
import struct
from collections.abc import Sequence
from functools import partial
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
    """The items in uniformly random order: sorted by a 64-bit key drawn for each position."""
    count = len(items)
    keys = iter(struct.unpack(f"<{count}Q", _stream(seed, label, 8 * count)))
    # `sorted` asks for each item's key once and in order, so each gets its position's.
    return sorted(items, key=partial(next, keys))


def _stream(seed: str, label: str, size: int) -> bytes:
    return shake_256(f"{seed}\n{label}".encode()).digest(size)
