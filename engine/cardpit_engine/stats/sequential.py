"""A sequential test of which entrant is better, which may be checked after every deal set.

It is a betting test, and its statistic, the wealth, is a test martingale. A gambler starts with a
wealth of 1, and stakes a fixed fraction of it on each deal set's lead being above zero. If the true
mean lead is zero then the bet is fair, and the chance that the wealth ever reaches 40 is at most 1
in 40, however long the test runs and however skewed the leads are (Ville's inequality). A second
gambler bets the other way, which makes a 5% significance level in all. The interval is a confidence
sequence: every mean against which neither gambler's wealth is above the threshold.

The wealth must never go below zero, so the test needs a bound on one lead: `max_gap`.
Without it, no run of small wins could rule out one rare, large loss.
"""

from array import array
from collections.abc import Sequence
from typing import Literal

from cardpit_engine.stats.margins import CONFIDENCE, Margin, Unit

Verdict = Literal["better", "worse", "unclear"]

# The best fraction is not known beforehand, so the wealth is an even mixture over these. The
# largest finds a huge lead in a dozen deal sets, and the smallest finds a small one in a million.
BET_FRACTIONS = tuple(0.8 / 2**halvings for halvings in range(9))
WEALTH_THRESHOLD = 2 / (1 - CONFIDENCE)


class SequentialTest:
    """The sequential test, with its observations: one entrant's lead in each deal set."""

    def __init__(self, max_gap: float) -> None:
        """`max_gap` is the most that one deal set can differ by. A larger gap raises it."""
        self._max_gap = max(max_gap, 1)
        self.leads = array("d")

    def add(self, leads: Sequence[float]) -> None:
        self.leads.extend(leads)
        self._max_gap = max(self._max_gap, max(map(abs, leads), default=0))

    @property
    def verdict(self) -> Verdict:
        """Whether the leads so far are significantly above zero, below zero, or neither."""
        side = 1 if sum(self.leads) > 0 else -1
        if not self.leads or self._log_excess_wealth(0, side) <= 0:
            return "unclear"
        return "better" if side > 0 else "worse"

    def margin(self, unit: Unit) -> Margin | None:
        """The mean lead and its interval, which leaves out zero just when there is a verdict."""
        if not self.leads:
            return None
        mean = sum(self.leads) / len(self.leads)
        low, high = self._lower_bound(mean, 1), -self._lower_bound(-mean, -1)
        scale = unit.scale
        return Margin(mean * scale, low * scale, high * scale, unit.name, len(self.leads))

    def _lower_bound(self, mean: float, side: int) -> float:
        """The lower confidence bound for the mean of `side * lead`."""
        from scipy.optimize import brentq

        lowest = -self._max_gap * (1 - 1e-9)
        if mean <= lowest or self._log_excess_wealth(lowest, side) <= 0:
            return -self._max_gap
        return float(brentq(self._log_excess_wealth, lowest, mean, args=(side,)))

    def _log_excess_wealth(self, mean: float, side: int) -> float:
        """The log of wealth / threshold, after betting that `side * lead` is above `mean`.

        A positive value rejects that mean.
        """
        import numpy as np  # slow to import, and no bot needs it

        returns = (side * np.array(self.leads) - mean) / (self._max_gap + mean)
        log_wealths = [np.log1p(fraction * returns).sum() for fraction in BET_FRACTIONS]
        log_total = np.logaddexp.reduce(log_wealths)
        return float(log_total - np.log(len(BET_FRACTIONS) * WEALTH_THRESHOLD))
