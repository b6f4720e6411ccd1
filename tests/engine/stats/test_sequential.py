import numpy as np
import pytest

from cardpit_engine.stats.margins import Unit
from cardpit_engine.stats.sequential import SequentialTest

POINTS = Unit("points", 1)


def run_until_verdict(leads, max_gap, every=50):
    evidence = SequentialTest(max_gap)
    for start in range(0, len(leads), every):
        evidence.add(leads[start : start + every].tolist())
        if evidence.verdict != "unclear":
            break
    return evidence


def jackpots(rng):
    """A steady small loss that one rare prize makes up for exactly."""
    return np.where(rng.random(1000) < 1 / 200, 199, -1)


def test_a_rare_prize_that_makes_up_for_steady_losses_brings_few_false_verdicts():
    rng = np.random.default_rng(1)
    wrong = [run_until_verdict(jackpots(rng), max_gap=199).verdict != "unclear" for _ in range(200)]
    assert np.mean(wrong) <= 0.05


def test_it_is_the_bound_on_a_gap_that_prevents_them():
    rng = np.random.default_rng(1)
    wrong = [run_until_verdict(jackpots(rng), max_gap=1).verdict != "unclear" for _ in range(50)]
    assert np.mean(wrong) > 0.5


@pytest.mark.parametrize(("edge", "verdict"), [(0.3, "better"), (-0.3, "worse")])
def test_a_real_edge_is_found_early_and_its_interval_holds_it(edge, verdict):
    evidence = run_until_verdict(np.random.default_rng(2).normal(edge, 1, 5000), max_gap=3)
    lead = evidence.margin(POINTS)
    assert evidence.verdict == verdict
    assert lead.low < edge < lead.high
    assert lead.deals < 500


def test_the_interval_leaves_out_zero_just_when_there_is_a_verdict():
    evidence, seen = SequentialTest(2), set()
    for lead in np.random.default_rng(3).normal(0.6, 1, 80):
        evidence.add([lead])
        margin = evidence.margin(POINTS)
        assert margin.low <= margin.value <= margin.high
        seen.add((evidence.verdict, margin.clear))
    assert seen == {("unclear", False), ("better", True)}


@pytest.mark.parametrize("lead", [0, 4, -4])
@pytest.mark.parametrize("deals", [1, 100])
def test_leads_without_any_spread_still_get_an_interval(lead, deals):
    evidence = SequentialTest(0)
    assert (evidence.verdict, evidence.margin(POINTS)) == ("unclear", None)
    evidence.add([lead] * deals)
    margin = evidence.margin(Unit("halves", 2))
    assert margin.low <= margin.value == 2 * lead <= margin.high
    assert margin.low < margin.high
    assert margin.clear == (lead != 0 and deals > 1)
