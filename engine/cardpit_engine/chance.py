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

from cardpit_engine.cards import PACK, Card

T = TypeVar("T")


def new_seed() -> str:
    """Returns a random 128-bit seed, in hex."""
    return os.urandom(16).hex()


def seed_hash(seed: str) -> str:
    """The seed's SHA-256, published while the seed is secret so that anyone can check it later."""
    return sha256(seed.encode()).hexdigest()


def derive(seed: str, label: str) -> str:
    """Derives a seed for `label`. It reveals nothing about `seed` or about other labels' seeds."""
    return _random_bytes(seed, label, 16).hex()


def below(seed: str, label: str, limit: int) -> int:
    """A random number from 0 to `limit` - 1."""
    return int.from_bytes(_random_bytes(seed, label, 16)) % limit


def shuffled(seed: str, label: str, items: Sequence[T]) -> list[T]:
    """The items in uniformly random order: sorted by a 61-bit key drawn for each position."""
    size, (floats, key_mask, prefix_bits) = 8 * len(items), _float_layout(len(items))
    drawn = int.from_bytes(_random_bytes(seed, label, size), "little")
    keys = floats.unpack((drawn >> 3 & key_mask | prefix_bits).to_bytes(size, "little"))
    if items is PACK:  # in which each card is its own position
        return sorted(items, key=[*keys].__getitem__)
    # `sorted` asks for each item's key once and in order, so each gets its position's. The item
    # itself goes to `next` as a default, which is never used.
    return sorted(items, key=partial(next, iter(keys)))


def shuffled_pack(seed: str, deal: int, pack: Sequence[Card]) -> Sequence[Card]:
    """The pack as it is shuffled for the deal with this number."""
    return shuffled(seed, f"deal/{deal}", pack)


@cache
def _float_layout(count: int) -> tuple[struct.Struct, int, int]:
    """A struct, a mask and prefix bits that turn `count` 61-bit keys into as many floats.

    Floats sort faster than long integers, and in the same order if their bits begin 001.
    """
    ones = sum(1 << 64 * position for position in range(count))
    return struct.Struct(f"<{count}d"), ones * (2**61 - 1), ones * 2**61


def _random_bytes(seed: str, label: str, size: int) -> bytes:
    return shake_256(f"{seed}\n{label}".encode()).digest(size)
