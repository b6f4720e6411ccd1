"""A row for a figure that was measured in turns with the baseline."""

from collections.abc import Callable, Mapping
from statistics import median
from typing import Literal, TypeVar

from benchmarks.speed.report import Row
from benchmarks.speed.slices import Ratio, alternate

T = TypeVar("T")
Figures = Mapping[str, list[float]]
"""One for each turn, under `current` and under `baseline`."""


def in_turns(measure: Callable[[T], float], current: T, baseline: T, rounds: int) -> Figures:
    sides = {"current": lambda: measure(current), "baseline": lambda: measure(baseline)}
    return alternate(sides, rounds)


def against_baseline(
    work: str, figures: Figures, unit: str, bound: Literal["at most", "at least"], target: float
) -> Row:
    ours, theirs = figures["current"], figures["baseline"]
    ratio = Ratio.of(ours, theirs)
    met = ratio.middle <= target if bound == "at most" else ratio.middle >= target
    source = f"{_figure(median(ours))} and {_figure(median(theirs))} {unit}"
    return Row(f"{work}, against 0.1.0", str(ratio), f"{bound} {target}x", met, source)


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
