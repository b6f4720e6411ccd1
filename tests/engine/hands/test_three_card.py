from collections import Counter
from itertools import combinations, pairwise

import pytest

from cardpit_engine.cards import PACK, cards
from cardpit_engine.hands.three_card import Category, category, strength

WORST_AND_BEST = {
    Category.HIGH_CARD: ("5c 3d 2h", "Ac Kd Jh"),
    Category.PAIR: ("2c 2d 3h", "Ac Ad Kh"),
    Category.FLUSH: ("5d 3d 2d", "Ah Kh Jh"),
    Category.STRAIGHT: ("Ac 2d 3h", "Ac Kd Qh"),
    Category.THREE_OF_A_KIND: ("2c 2d 2h", "Ac Ad Ah"),
    Category.STRAIGHT_FLUSH: ("As 2s 3s", "Ac Kc Qc"),
}


def strength_of(hand):
    return strength(cards(hand))


def test_each_category_begins_just_above_the_one_below():
    for kind, hands in WORST_AND_BEST.items():
        assert {category(strength_of(hand)) for hand in hands} == {kind}
    for (_, best), (worst, _) in pairwise(WORST_AND_BEST.values()):
        assert strength_of(worst) == strength_of(best) + 1


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        pytest.param("3c 3d 2h", "2c 2d Ah", id="the pair counts before the kicker"),
        pytest.param("9c 9d Th", "9h 9s 8h", id="the kicker breaks a tie"),
        pytest.param("Kc 3d 2h", "Qc Jd 9h", id="the top card counts first"),
        pytest.param("Kc 9d 2h", "Kd 8d 7h", id="the middle card counts next"),
        pytest.param("2c 3d 4h", "Ac 2d 3h", id="A-2-3 is the lowest straight"),
        pytest.param("2c 2d 3h", "Kc Ad 2h", id="K-A-2 is no straight"),
    ],
)
def test_ties_are_broken_as_in_poker(higher, lower):
    assert strength_of(higher) > strength_of(lower)


def test_all_three_card_hands_give_the_published_counts():
    found = Counter(map(strength, combinations(PACK, 3)))
    counts = [[n for each, n in found.items() if category(each) is kind] for kind in Category]
    assert list(map(sum, counts)) == [16_440, 3_744, 1_096, 720, 52, 48]
    assert list(map(len, counts)) == [274, 156, 274, 12, 13, 12]
    assert sorted(found) == list(range(1, 742))
