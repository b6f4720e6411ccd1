"""Compares rates in alternating slices of one run, so that changes in load affect all alike."""

import gc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from time import process_time
from typing import Self

Work = Callable[[], int]
"""Does a little, such as one game, and says how many units that was."""
Slice = Callable[[], float]
"""Works for a while, and gives its rate."""


@dataclass(frozen=True)
class Ratio:
    """The median over the rounds, and the extremes."""

    middle: float
    low: float
    high: float

    @classmethod
    def of(cls, ours: Sequence[float], theirs: Sequence[float]) -> Self:
        """Divides the two rates of each round, and summarises those ratios."""
        ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
        return cls(median(ratios), min(ratios), max(ratios))

    def __str__(self) -> str:
        if self.low == self.high:
            return f"{_short(self.middle)}x"
        return f"{_short(self.middle)}x ({_short(self.low)} to {_short(self.high)})"


def for_seconds(work: Work, seconds: float) -> Slice:
    """Units a CPU-second of this process. The work is done once beforehand, to load its code."""

    def rate() -> float:
        units, began = 0, process_time()
        while (spent := process_time() - began) < seconds:
            units += work()
        return units / spent

    work()
    return rate


def alternate(slices: Mapping[str, Slice], rounds: int) -> dict[str, list[float]]:
    """Runs every slice once a round, reversing the order each round. Returns their rates."""
    gc.collect()
    gc.freeze()  # or whoever allocates would pay for going through the others' objects
    rates: dict[str, list[float]] = {name: [] for name in slices}
    for number in range(rounds):
        for name in reversed(rates) if number % 2 else rates:
            rates[name].append(slices[name]())
    return rates


def _short(number: float) -> str:
    return f"{number:.2f}" if number < 10 else f"{number:.0f}"
