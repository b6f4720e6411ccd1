from dataclasses import astuple
from random import Random

import pytest

from cardpit_engine.stats import fits
from cardpit_engine.stats.tallies import Tallies


def test_a_warm_fit_gives_the_same_ratings_in_fewer_steps(monkeypatch):
    monkeypatch.setattr(fits, "MIN_WARM_PAIRS", 0)
    steps, solve = [], fits._solve
    monkeypatch.setattr(fits, "_solve", lambda *system: steps.append(1) or solve(*system))
    rng, tallies, start = Random(1), Tallies(), fits.WarmStart()
    for players, matches in (range(1, 40), 2000), (range(41), 20):  # two join
        for _ in range(matches):
            best_first = sorted(rng.sample(players, 4), key=lambda one: rng.gauss(one, 8))
            tallies.add([(player, place) for place, player in enumerate(best_first)])
        steps.clear()
        warm = fits.fit(tallies, players, 1, start)
    warm_steps = len(steps)
    cold = fits.fit(tallies, players, 1)
    assert warm_steps < len(steps) - warm_steps
    for player, one in cold.items():
        assert astuple(warm[player]) == pytest.approx(astuple(one), abs=0.02)
