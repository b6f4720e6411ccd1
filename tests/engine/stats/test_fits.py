import subprocess
import sys
from dataclasses import astuple
from itertools import combinations
from math import isfinite, log
from random import Random

import numpy as np
import pytest

from cardpit_engine.stats import fits
from cardpit_engine.stats.elo import PER_LOG_ODDS, expected
from cardpit_engine.stats.fits import fit
from cardpit_engine.stats.tallies import WIN, Tallies


def duels(*records):
    """Returns the tallies of two-player matches, each given as (winner, loser, times)."""
    tallies = Tallies()
    for winner, loser, times in records:
        tallies.add([(winner, 1), (loser, 2)], times)
    return tallies


def tallied(matches):
    tallies = Tallies()
    for match in matches:
        tallies.add(match)
    return tallies


def simulated(truth, entrants, count, rng):
    for _ in range(count):
        seated = rng.sample(list(truth), entrants)
        seated.sort(key=lambda one: PER_LOG_ODDS * log(rng.expovariate(1)) - truth[one])
        yield [(one, place) for place, one in enumerate(seated, start=1)]


def half_width(one):
    return (one.high - one.low) / 2


def test_many_matches_give_the_gaps_that_elos_formula_implies():
    truth, records = {7: 1000, 3: 1150, 90: 1400, 12: 800}, []
    for one, other in combinations(truth, 2):
        wins = round(100_000 * expected(truth[one], truth[other]))
        records += [(one, other, wins), (other, one, 100_000 - wins)]
    fitted = fit(duels(*records), truth, anchor=7)
    assert {bot: one.rating for bot, one in fitted.items()} == pytest.approx(truth, abs=0.2)


def test_the_interval_between_two_is_the_binomial_one_shared_between_them():
    fitted = fit(duels((1, 2, 3000), (2, 1, 1000)), [1, 2])
    error = PER_LOG_ODDS * (1 / 3000 + 1 / 1000) ** 0.5
    assert half_width(fitted[1]) + half_width(fitted[2]) == pytest.approx(1.96 * error, rel=0.01)


@pytest.mark.parametrize("times", [1, 10, 10**6])
def test_bots_that_never_lose_or_never_win_stay_finite_and_in_order(times):
    fitted = fit(duels((2, 1, times), (1, 0, times)), [0, 1, 2], anchor=0)
    assert all(isfinite(figure) for one in fitted.values() for figure in astuple(one))
    gaps = np.diff([fitted[bot].rating for bot in range(3)])
    assert fitted[0].rating == 1000
    assert all(400 * log(times, 10) < gap < 400 * log(100 * times, 10) for gap in gaps)
    assert (fitted[2].low > fitted[1].high) == (times > 1)


def test_an_anchor_that_never_wins_does_not_widen_the_others_intervals():
    rivalry = (1, 2, 200), (2, 1, 200)
    alone = fit(duels(*rivalry), [1, 2])
    anchored = fit(duels(*rivalry, (1, 0, 20), (2, 0, 20)), [0, 1, 2], anchor=0)
    assert half_width(anchored[1]) == pytest.approx(half_width(alone[1]), rel=0.01)
    assert half_width(anchored[0]) > 10 * half_width(anchored[1])


@pytest.mark.parametrize("entrants", [2, 6])
def test_intervals_are_as_wide_as_the_errors_however_many_share_a_match(entrants):
    rng, errors = Random(entrants), []
    for _ in range(12):
        truth = {bot: rng.gauss(0, 150) for bot in range(30)}
        fitted = fit(tallied(simulated(truth, entrants, 1500 // entrants, rng)), truth)
        misses = np.array([fitted[bot].rating - truth[bot] for bot in truth])
        errors += list((misses - misses.mean()) / [half_width(fitted[bot]) / 1.96 for bot in truth])
    # Were the places of six taken as independent, this would be 1.5.
    assert np.std(errors) == pytest.approx(1, abs=0.12)


def test_neither_the_order_of_matches_nor_a_voided_one_nor_saving_changes_anything():
    rng = Random(1)
    matches = list(simulated(dict.fromkeys(range(9), 0), 4, 60, rng))
    in_order = tallied(matches)
    rng.shuffle(matches)
    voided = [(40, 1), (3, 1), (3, 2), (5, 4)]
    reordered = Tallies(tallied([voided, *matches[:30]]).save())
    for match in matches[30:]:
        reordered.add(match)
    assert not reordered.same_as(in_order)
    reordered.add(voided, -1)
    assert reordered.same_as(in_order)
    assert fit(reordered, range(50)) == fit(in_order, range(50))


def test_a_shared_place_splits_the_point_and_copies_do_not_meet():
    points = tallied([[(0, 1), (1, 1), (1, 3)]]).points().toarray()
    assert (points / WIN).tolist() == [[0, 1.5 * 3 / 4], [0.5 * 3 / 4, 0]]


def test_only_players_asked_for_that_have_met_somebody_are_rated():
    assert fit(Tallies(), [1]) == fit(tallied([[(1, 1), (1, 2)]]), [1]) == {}
    [(bot, alone)] = fit(duels((1, 2, 5)), [1, 3], anchor=0).items()
    assert bot == 1
    assert alone.low < alone.rating < alone.high


def test_a_history_too_long_for_one_matrix_keeps_the_ratings_and_narrows_no_interval(monkeypatch):
    rng = Random(2)
    tallies = tallied(simulated({bot: rng.gauss(0, 200) for bot in range(40)}, 2, 1000, rng))
    exact = fit(tallies, range(10))
    monkeypatch.setattr(fits, "MAX_DENSE_PLAYERS", 15)
    rough = fit(tallies, range(10))
    assert rough != exact
    for bot in exact:
        assert rough[bot].rating == exact[bot].rating
        assert (
            half_width(exact[bot]) - 0.01 <= half_width(rough[bot]) < 1.1 * half_width(exact[bot])
        )


def test_bots_runners_and_the_command_start_without_numpy():
    code = (
        "import sys, cardpit.protocol.bot_process, cardpit.cli.local.compare;"
        "import cardpit_workers.runner.__main__;"
        "sys.exit('numpy' in sys.modules or 'scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
