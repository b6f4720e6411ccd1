import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardpit_engine.stats.elo import expected, rate

# The five-game tournament that is the usual worked example of Elo.
FIELD = {"a": 1609, "b": 1477, "c": 1388, "d": 1586, "e": 1720}


@pytest.mark.parametrize(
    ("lead", "share"),
    [(0, 0.5), (100, 0.640065), (200, 0.759747), (400, 0.909091), (800, 0.990099)],
)
def test_a_lead_gives_the_logistic_share(lead, share):
    assert expected(1000 + lead, 1000) == pytest.approx(share, abs=1e-6)
    assert expected(1000, 1000 + lead) == pytest.approx(1 - share, abs=1e-6)


def test_expected_scores_of_the_worked_example():
    shares = [round(expected(1613, theirs), 3) for theirs in FIELD.values()]
    assert shares == [0.506, 0.686, 0.785, 0.539, 0.351]


@pytest.mark.parametrize(("last_place", "summed"), [(1, 1601.27), (2, 1617.27)])
def test_a_match_gains_the_mean_of_what_separate_games_would(last_place, summed):
    placings = [("us", 2), ("a", 1), ("b", 2), ("c", 3), ("d", 3), ("e", last_place)]
    gain = rate({"us": 1613, **FIELD}, placings)["us"] - 1613
    assert 1613 + 5 * gain == pytest.approx(summed, abs=0.005)


def test_a_pinned_player_stays_but_still_moves_its_opponent():
    after = rate({"random": 1000, "us": 1000}, [("random", 1), ("us", 2)], pinned={"random"})
    assert after == {"random": 1000, "us": 984}


def test_copies_are_not_compared_with_each_other_and_gain_their_mean():
    placings = [("house", 1), ("us", 2), ("house", 3), ("house", 4)]
    after = rate({"house": 1000, "us": 1000}, placings)
    assert after == pytest.approx({"house": 1000 - 16 / 3, "us": 1000 + 16 / 3})


def test_a_player_with_no_opponent_stays():
    assert rate({"house": 1100}, [("house", 1), ("house", 2)]) == {"house": 1100}


@given(st.lists(st.tuples(st.floats(0, 3000), st.integers(1, 4)), min_size=2, max_size=8))
def test_distinct_players_gain_what_the_others_lose(field):
    before = {player: rating for player, (rating, _) in enumerate(field)}
    after = rate(before, [(player, place) for player, (_, place) in enumerate(field)])
    assert sum(after.values()) == pytest.approx(sum(before.values()), abs=1e-6)
