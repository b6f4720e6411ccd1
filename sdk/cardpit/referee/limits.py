"""What a bot may use, and the clock that keeps count."""

from collections.abc import Mapping
from dataclasses import dataclass

# These three hold in the sandbox only.
SCRATCH_BYTES = 16 * 2**20
THREADS = 128
OPEN_FILES = 256


@dataclass(frozen=True)
class Limits:
    table_seconds: float = 1.0
    """CPU time for each table…"""
    decision_seconds: float = 0.01
    """…and more for each decision."""
    start_seconds: float = 5.0
    """CPU time for loading, before the first message. What is left of it is not carried over."""
    idle_seconds: float = 5.0
    """How long the referee waits for one message while the bot is not even trying to run."""
    memory: int = 512 * 2**20
    """Resident bytes."""


class Clock:
    """One process's CPU allowance. Each table has a share, but only the sum is enforced."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._tables: dict[int, float] = {}
        self.granted = 0.0
        self.used = 0.0

    def open(self, table: int) -> None:
        self._tables[table] = self._limits.table_seconds
        self.granted += self._limits.table_seconds

    def grant_decision(self, table: int) -> float:
        """Add one decision's time, and return what the table has left."""
        seconds = self._limits.decision_seconds
        self._tables[table] = share = self._tables[table] + seconds
        self.granted += seconds
        left = share if share < self.granted - self.used else self.granted - self.used
        return left if left > 0 else 0.0

    def charge(self, seconds: float, weights: Mapping[int, float]) -> None:
        """Charge a batch to its tables, in proportion to their weights or else evenly."""
        self.used += seconds
        total = sum(weights.values())
        for table, weight in weights.items():
            self._tables[table] -= seconds * (weight / total if total else 1 / len(weights))

    def close(self, table: int) -> None:
        del self._tables[table]
