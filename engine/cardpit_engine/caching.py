"""A cache for the innermost loops, where even a call of `lru_cache` costs too much."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

DEFAULT_LIMIT = 4096


class Cache(dict[K, V]):
    """`cache[key]` is `compute(key)`, which must depend on the key alone. When full, it empties."""

    __slots__ = ("_compute", "_limit")

    def __init__(self, compute: Callable[[K], V], limit: int = DEFAULT_LIMIT) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        self[key] = value = self._compute(key)
        return value
