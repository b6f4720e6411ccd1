"""A test of who is better that may be looked at again and again, and stopped as soon as it decides.

It bets. A gambler stakes a fixed share of a purse on each deal set's lead being above zero. If the
true mean lead is zero then the game is fair, and the chance that the purse ever grows 40-fold is at
most 1 in 40, however long it runs and however skewed the leads are (Ville's inequality). A second
gambler bets the other way, which makes 5% in all. The interval is every mean that neither of them
could get rich against.

A gambler must never stake more than one deal set could lose. That is why the test needs a `swing`:
without it, no run of small wins could rule out one rare, large loss.
"""

from array import array
from collections.abc import Sequence
from typing import Literal

from cardpit_engine.stats.margins import CONFIDENCE, Margin, Unit

Verdict = Literal["better", "worse", "unclear"]

# Nobody knows the best share beforehand, so the purse is split evenly between these. The boldest
# finds a huge lead in a dozen deal sets, and the most timid a small one in a million.
SHARES = tuple(0.8 / 2**halvings for halvings in range(9))
RICH = 2 / (1 - CONFIDENCE)


class Evidence:
    """Differences between two entrants' scores, one for each deal set."""

    def __init__(self, swing: float) -> None:
        """`swing` is the most that one deal set can differ by. It grows if one differs by more."""
        self._swing = max(swing, 1)
        self.leads = array("d")

    def add(self, leads: Sequence[float]) -> None:
        self.leads.extend(leads)
        self._swing = max(self._swing, max(map(abs, leads), default=0))

    @property
    def verdict(self) -> Verdict:
        side = 1 if sum(self.leads) > 0 else -1
        if not self.leads or self._surplus(0, side) <= 0:
            return "unclear"
        return "better" if side > 0 else "worse"

    def margin(self, unit: Unit) -> Margin | None:
        """The mean lead and its interval, which leaves out zero just when there is a verdict."""
        if not self.leads:
            return None
        mean = sum(self.leads) / len(self.leads)
        low, high = self._bound(mean, 1), -self._bound(-mean, -1)
        scale = unit.scale
        return Margin(mean * scale, low * scale, high * scale, unit.name, len(self.leads))

    def _bound(self, mean: float, side: int) -> float:
        """The least that the mean of `side * lead` can be."""
        from scipy.optimize import brentq

        least = -self._swing * (1 - 1e-9)
        if mean <= least or self._surplus(least, side) <= 0:
            return -self._swing
        return float(brentq(self._surplus, least, mean, args=(side,)))

    def _surplus(self, mean: float, side: int) -> float:
        """The log of the purse over RICH, after betting that `side * lead` is above this mean."""
        import numpy as np  # slow to import, and no bot needs it

        returns = (side * np.array(self.leads) - mean) / (self._swing + mean)
        purses = [np.log1p(share * returns).sum() for share in SHARES]
        return float(np.logaddexp.reduce(purses) - np.log(len(SHARES) * RICH))
