"""Chart geometry. Positions are in per cent of the chart's size, so that it fits any screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple, Self

from django.utils.html import format_html_join

MAX_TICK_INTERVALS = 6
PADDING = 0.04  # of the values' span, at each end
MIN_LABEL_WIDTH = 9  # per cent of the width


class Tick(NamedTuple):
    value: float
    at: float


class Interval(NamedTuple):
    low: float
    middle: float
    high: float


@dataclass(frozen=True)
class Scale:
    """An axis, with ticks at round numbers."""

    low: float
    high: float

    @classmethod
    def over(cls, values: Iterable[float], least_span: float) -> Self:
        """An axis that covers the values, and is at least `least_span` long.

        The minimum keeps a small change from filling the chart as if it were a large one.
        """
        low, high = min(listed := list(values)), max(listed)
        middle, half_span = (low + high) / 2, max(high - low, least_span) * (0.5 + PADDING)
        return cls(middle - half_span, middle + half_span)

    def at(self, value: float) -> float:
        """The value's position on the axis, in per cent."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def interval(self, low: float, middle: float, high: float) -> Interval:
        return Interval(self.at(low), self.at(middle), self.at(high))

    @cached_property
    def ticks(self) -> list[Tick]:
        rough = (self.high - self.low) / MAX_TICK_INTERVALS
        power = 10 ** floor(log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        numbers = range(ceil(self.low / step), floor(self.high / step) + 1)
        return [Tick(number * step, self.at(number * step)) for number in numbers]

    @cached_property
    def grid(self) -> str:
        """SVG for a vertical line at each tick. It is cached because every row has the same."""
        lines = (("grid" if value else "zero", at, at) for value, at in self.ticks)
        return format_html_join("", '<line class="{}" x1="{}%" x2="{}%" y2="100%"/>', lines)


class VersionSpan(NamedTuple):
    """The part of an Elo chart's width that one version's matches take up."""

    version: int
    start: float
    width: float

    @property
    def labelled(self) -> bool:
        return self.width >= MIN_LABEL_WIDTH


@dataclass(frozen=True)
class EloChart:
    """Elo after each match, from left to right. As in SVG, heights count down from the top."""

    start: float
    steps: Sequence[tuple[int, float]]
    """Each match's version number, and the Elo that it left."""

    @property
    def values(self) -> list[float]:
        return [self.start, *(elo for _, elo in self.steps)]

    @property
    def end(self) -> float:
        return self.steps[-1][1]

    @property
    def peak(self) -> float:
        return max(self.values)

    @property
    def scale(self) -> Scale:
        return Scale.over(self.values, least_span=80)

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(value, round(100 - at, 2)) for value, at in self.scale.ticks]

    @property
    def end_height(self) -> float:
        return round(100 - self.scale.at(self.end), 2)

    @property
    def points(self) -> str:
        scale, stride = self.scale, 100 / len(self.steps)
        return " ".join(
            f"{number * stride:.1f},{100 - scale.at(elo):.1f}"
            for number, elo in enumerate(self.values)
        )

    @property
    def version_spans(self) -> list[VersionSpan]:
        version_spans, start = [], 0.0
        for version, steps in groupby(version for version, _ in self.steps):
            width = 100 * len(list(steps)) / len(self.steps)
            version_spans.append(VersionSpan(version, round(start, 2), round(width, 2)))
            start += width
        return version_spans
