from itertools import pairwise

import pytest

from cardpit_engine.cards import cards
from cardpit_engine.hands import badugi
from tests.engine.hands.counting import count_by_category


def strength_of(hand):
    return badugi.strength(cards(hand))


def test_more_cards_beat_fewer_and_then_the_lower_top_card_wins():
    best_first = ["4c 3d 2h As", "6c 5d 4h 3s", "7c 3d 2h As", "Kc Qd Jh Ts", "3c 2d Ah As"]
    strengths = [*map(strength_of, [*best_first, "Kc Qd Jh Js", "2c 2d Ah As", "Kc Kd Kh Ks"])]
    assert all(better > worse for better, worse in pairwise(strengths))
    assert (strengths[0], strengths[-1]) == (1092, 1)


def test_cards_left_out_never_break_a_tie():
    assert strength_of("As 2s 3d 4c") == strength_of("Ah Kh 3c 4d") == strength_of("As 3d 4c")


def test_the_lowest_card_is_left_out_if_that_lets_more_play():
    assert strength_of("As Ad 2s 3h") == strength_of("Ad 2s 3h")


@pytest.mark.slow
def test_all_four_card_hands_give_the_published_counts():
    assert count_by_category(badugi, 4) == ([2_873, 96_252, 154_440, 17_160], [13, 78, 286, 715])
