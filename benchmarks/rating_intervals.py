"""How often a rating's 95% interval covers the truth: `python benchmarks/rating_intervals.py`.

Simulated bots of known strength join a ladder in waves. The real matchmaker picks every match until
it rests, and the real fit follows it. `random` is the anchor, and always finishes last. A bot's
truth is its distance from the mean of the field, which leaves `random` out.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import ceil, log
from random import Random
from statistics import fmean, median

from cardpit_engine.stats.elo import INITIAL_RATING, PER_LOG_ODDS
from cardpit_engine.stats.fits import FittedRating, fit
from cardpit_engine.stats.tallies import Tallies
from cardpit_workers.scheduler.opponents import Contender, line_up, next_contender

RANDOM, BASIC = 0, 1
WAVES = 3


@dataclass(frozen=True)
class Scenario:
    entrants: int
    bots: int
    """Besides `random`. `basic` is one of them."""
    spread: int
    """The standard deviation of their strengths, in Elo."""
    form: str = "gumbel"
    """How form varies from match to match. Only `gumbel` gives the model's very odds."""


SCENARIOS = [
    Scenario(2, 30, 250),
    Scenario(4, 30, 250),
    Scenario(5, 30, 250, "normal"),
    Scenario(2, 30, 60),
    Scenario(4, 30, 500),
    Scenario(4, 6, 250),
    Scenario(2, 150, 400),
]


class Simulation:
    def __init__(self, scenario: Scenario, rng: Random) -> None:
        self._scene, self._rng = scenario, rng
        self._truth = {bot: rng.gauss(0, scenario.spread) for bot in range(1, scenario.bots + 1)}
        self._tallies, self._fits = Tallies(), dict[int, FittedRating]()
        self._played, self._unfitted = Counter[int](), Counter[int]()
        self._served, self._turns = dict[int, int](), count()
        self.matches = 0

    def run(self) -> None:
        for wave in range(1, WAVES + 1):
            joined = range(ceil(self._scene.bots * wave / WAVES) + 1)
            # As in an arena, the fit lags: here by up to a match for each bot.
            while sum(self._play_one(joined) for _ in joined):
                self._fits = fit(self._tallies, joined, RANDOM)
                self._unfitted.clear()

    def intervals(self) -> Iterator[tuple[bool, float]]:
        """For each bot but `random`: whether its interval covers the truth, and half its width."""
        fits = {bot: self._fits[bot] for bot in self._truth if bot in self._fits}
        this_worker = fmean(one.rating - self._truth[bot] for bot, one in fits.items())
        for bot, one in fits.items():
            yield one.low <= self._truth[bot] + this_worker <= one.high, (one.high - one.low) / 2

    def _play_one(self, joined: range) -> bool:
        usual = fmean([one.rating for one in self._fits.values()] or [INITIAL_RATING])
        field = [self._contender(bot, usual) for bot in joined]
        first = next_contender(field, self._served)
        if first is None or first.owner is None:
            return False
        self._served[first.owner] = next(self._turns)
        seated = [one.version for one in line_up(first, field, self._scene.entrants, self._rng)]
        scores = [self._score(bot) for bot in seated]
        places = [1 + sum(other > score for other in scores) for score in scores]
        self._tallies.add(list(zip(seated, places, strict=True)))
        self._played.update(set(seated))
        self._unfitted.update(set(seated))
        self.matches += 1
        return True

    def _contender(self, bot: int, usual: float) -> Contender:
        owner, one = None if bot in (RANDOM, BASIC) else bot, self._fits.get(bot)
        rating, reach = (one.rating, one.high - one.rating) if one else (usual, None)
        return Contender(bot, "", owner, rating, self._played[bot], reach, self._unfitted[bot])

    def _score(self, bot: int) -> float:
        if bot == RANDOM:
            return float("-inf")
        if self._scene.form == "normal":
            # The difference of two of these is within 0.01 of the logistic curve.
            return self._truth[bot] + PER_LOG_ODDS * self._rng.gauss(0, 1.702 / 2**0.5)
        return self._truth[bot] - PER_LOG_ODDS * log(self._rng.expovariate(1))


def measure(scenario: Scenario, wanted: int, rng: Random) -> tuple[list[tuple[bool, float]], int]:
    """At least so many intervals, from as many ladders as that takes, and the matches played."""
    intervals: list[tuple[bool, float]] = []
    matches = 0
    while len(intervals) < wanted:
        ladder = Simulation(scenario, rng)
        ladder.run()
        intervals += ladder.intervals()
        matches += ladder.matches
    return intervals, matches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--intervals", type=int, default=2000, help="for each row")
    parser.add_argument("--seed", default="intervals")
    given = parser.parse_args()
    print("| Entrants | Bots | Spread | Form | Intervals | Cover | Median reach | Matches a bot |")
    print("|--:|--:|--:|---|--:|--:|--:|--:|")
    for scenario in SCENARIOS:
        intervals, matches = measure(scenario, given.intervals, Random(f"{given.seed}/{scenario}"))
        covers, reaches = zip(*intervals, strict=True)
        print(
            f"| {scenario.entrants} | {scenario.bots} | {scenario.spread} | {scenario.form} "
            f"| {len(covers):,} | {fmean(covers):.1%} | ±{median(reaches):.0f} "
            f"| {matches / len(covers):.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
