from itertools import pairwise

import pytest

from cardpit_engine.cards import cards
from cardpit_engine.hands import high
from cardpit_engine.hands.high import Category, category, strength
from tests.engine.hands.counting import count_by_category

WORST_AND_BEST = {
    Category.HIGH_CARD: ("7c 5d 4h 3s 2c", "Ac Kd Qh Js 9c"),
    Category.PAIR: ("2c 2d 5h 4s 3c", "Ac Ad Kh Qs Jc"),
    Category.TWO_PAIR: ("3c 3d 2h 2s 4c", "Ac Ad Kh Ks Qc"),
    Category.THREE_OF_A_KIND: ("2c 2d 2h 4s 3c", "Ac Ad Ah Ks Qc"),
    Category.STRAIGHT: ("5c 4d 3h 2s Ac", "Ac Kd Qh Js Tc"),
    Category.FLUSH: ("7d 5d 4d 3d 2d", "Ah Kh Qh Jh 9h"),
    Category.FULL_HOUSE: ("2c 2d 2h 3s 3c", "Ac Ad Ah Ks Kc"),
    Category.FOUR_OF_A_KIND: ("2c 2d 2h 2s 3c", "Ac Ad Ah As Kc"),
    Category.STRAIGHT_FLUSH: ("5s 4s 3s 2s As", "Kc Qc Jc Tc 9c"),
    Category.ROYAL_FLUSH: ("Ac Kc Qc Jc Tc", "As Ks Qs Js Ts"),
}


def strength_of(hand):
    return strength(cards(hand))


def test_each_category_begins_just_above_the_one_before():
    for kind, hands in WORST_AND_BEST.items():
        assert [category(strength_of(hand)) for hand in hands] == [kind, kind]
    for (_, best), (worst, _) in pairwise(WORST_AND_BEST.values()):
        assert strength_of(worst) == strength_of(best) + 1


@pytest.mark.parametrize(
    ("seven", "five"),
    [
        pytest.param("Kc Kd 9h 9s 7c 7d 2h", "Kc Kd 9h 9s 7c", id="kicker from a third pair"),
        pytest.param("Kc Kd Kh 9s 9c 9d Ah", "Kc Kd Kh 9s 9c", id="two threes"),
        pytest.param("9h 8h 7h 6h 5c 2h Kd", "9h 8h 7h 6h 2h", id="a straight beside a flush"),
        pytest.param("Qc Kd Ah 2s 3c 8d 7h", "Ah Kd Qc 8d 7h", id="no straight round the corner"),
    ],
)
def test_only_the_best_five_cards_count(seven, five):
    assert strength_of(seven) == strength_of(five)


@pytest.mark.slow
def test_all_five_card_hands_give_the_published_counts():
    hands, strengths = count_by_category(high, 5)
    assert hands == [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4]
    assert strengths == [1_277, 2_860, 858, 858, 10, 1_277, 156, 156, 9, 1]
