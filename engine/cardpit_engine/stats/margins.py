"""By how much one entrant beat another, in the game's own unit, and how much of that may be luck.

One observation is a whole deal set: its tables share their cards, so they are not independent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor, log10, sqrt
from statistics import stdev
from typing import Any

from cardpit_engine.matches.scoring import Scoring
from cardpit_engine.matches.setups import Setup
from cardpit_engine.stats.student import critical_value

CONFIDENCE = 0.95
# Equal leads have no variance to measure. This many of one sign are under 5% likely by chance.
MIN_EQUAL_LEADS = 6


@dataclass(frozen=True)
class Unit:
    """A unit for margins. `scale` converts a difference in scores over one deal set into it."""

    name: str
    scale: float


@dataclass(frozen=True)
class Margin:
    """A lead and its 95% interval. It has no bounds after one deal set, or a few equal ones.

    >>> print(Margin(12.34, -4.06, 28.74, "points a table", deals=32))
    +12.3 points a table (95% interval -4.1 to +28.7)
    """

    value: float
    low: float | None
    high: float | None
    unit: str
    deals: int

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero, so that luck is an unlikely explanation."""
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high

    @property
    def number(self) -> str:
        """The lead without its unit, as text."""
        return self._format(self.value)

    @property
    def amount(self) -> str:
        """The lead with its unit, as text."""
        return f"{self.number} {self.unit}"

    @property
    def interval(self) -> str:
        """The interval as text, or why there is none."""
        if self.low is None or self.high is None:
            if self.deals > 1:
                return f"the same in all {self.deals} deal sets, so no spread to give an interval"
            return "too few deal sets for an interval"
        if self.low == self.high:
            return f"the same in all {self.deals:,} deal sets"
        return f"95% interval {self._format(self.low)} to {self._format(self.high)}"

    def __str__(self) -> str:
        return f"{self.amount} ({self.interval})"

    def _format(self, number: float) -> str:
        """Formats a number with the decimals that give the margin's largest number three digits."""
        largest = max(abs(one or 0) for one in (self.value, self.low, self.high))
        decimals = max(0, 2 - floor(log10(largest))) if largest else 0
        return f"{number:+,.{decimals}f}" if number else "0"


def margin(
    setup: Setup, ours: Sequence[int], theirs: Sequence[int], entrants: int = 2
) -> Margin | None:
    """Returns our mean lead, given two entrants' scores by deal set.

    It is None if either has no scores, as after a fault. The interval is Student's, which holds
    only if the number of deal sets was fixed beforehand. `sequential` has one that may be checked
    repeatedly.
    """
    return margin_in(unit_of(setup, entrants), ours, theirs)


def margin_in(unit: Unit, ours: Sequence[int], theirs: Sequence[int]) -> Margin | None:
    """As `margin`, in a given unit."""
    if not ours or not theirs:
        return None
    leads = [(one - other) * unit.scale for one, other in zip(ours, theirs, strict=True)]
    lead, deals = (sum(ours) - sum(theirs)) * unit.scale / len(leads), len(leads)
    if len(set(leads)) > 1:
        half_width = critical_value(deals - 1, CONFIDENCE) * stdev(leads) / sqrt(deals)
        return Margin(lead, lead - half_width, lead + half_width, unit.name, deals)
    bound = lead if deals >= MIN_EQUAL_LEADS else None
    return Margin(lead, bound, bound, unit.name, deals)


def unit_of(setup: Setup, entrants: int = 2) -> Unit:
    """The unit in which this game's players measure an edge, always for one seat or one side."""
    rules = setup.rules
    defaults = {name: one.default for name, one in rules.declared.options.items()}
    return unit_for(rules, setup.seats, {**defaults, **setup.options}, entrants)


def unit_for(rules: Scoring, seats: int, options: Mapping[str, Any], entrants: int) -> Unit:
    """As `unit_of`, given every option's value."""
    appearances = 2 if rules.teams else seats  # of each entrant in a deal set
    if rules.family == "casino" and "rounds" in options:
        return Unit(f"{rules.unit} per 100 rounds", 100 / options["rounds"] / appearances)
    if not {"reset_stacks", "hands"} <= options.keys():
        return Unit(f"{rules.unit} a table", 1 / appearances)

    # Poker players quote a win rate. What one of two wins the other loses, so it is half the gap.
    scale = (0.5 if entrants == 2 else 1) / appearances
    if not options["reset_stacks"]:  # a table may end early, so its hands are not known
        return Unit(f"{rules.unit} a table", scale)
    name, chips = rules.unit, 1
    if "blinds" in options:
        name, chips = "big blinds", int(options["blinds"].partition("/")[2])
    elif "big_bet" in options and options.get("betting", "fixed_limit") == "fixed_limit":
        # Stud has no other kind of betting.
        name, chips = "big bets", options["big_bet"]
    return Unit(f"{name} per 100 hands", scale * 100 / options["hands"] / chips)
