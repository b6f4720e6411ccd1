from collections import Counter
from itertools import pairwise

import pytest

from cardpit_engine.cards import cards
from cardpit_engine.hands import low

BEST_FIRST = [
    "5s 4s 3s 2s As",
    "7c 6d 5h 4s 3c",
    "8c 4d 3h 2s Ac",
    "8c 5d 4h 3s 2c",
    "8c 6d 3h 2s Ac",
    "Kc Qd Jh Ts 9c",
    "Ac Ad 2h 3s 4c",
    "Ac Ad Kh Qs Jc",
    "2c 2d 4h 3s Ac",
    "2c 2d Ah As 3c",
    "Ac Ad Ah 3s 2c",
    "Ac Ad Ah 2s 2c",
    "Ac Ad Ah As 2c",
    "Kc Kd Kh Ks Qc",
]


def strength_of(hand):
    return low.strength(cards(hand))


def test_pairs_count_against_a_hand_and_straights_and_flushes_do_not():
    strengths = list(map(strength_of, BEST_FIRST))
    assert all(better > worse for better, worse in pairwise(strengths))
    assert (strengths[0], strengths[-1]) == (low.STRONGEST, 1)


@pytest.mark.parametrize(
    ("seven", "five"),
    [
        pytest.param("Ac Ad 2h 2s 3c Kd Qh", "Ac 2h 3c Qh Kd", id="five ranks beat a low pair"),
        pytest.param("2c 2d 5h 5s 9c 9d Kh", "2c 2d 5h 9c Kh", id="four ranks pair the lowest"),
        pytest.param("3c 3d 3h 7s 7c 9d 9h", "3c 3d 7s 7c 9d", id="three ranks make two pair"),
    ],
)
def test_only_the_lowest_five_cards_count(seven, five):
    assert strength_of(seven) == strength_of(five)


def test_the_worst_eight_qualifies_and_the_best_nine_does_not():
    assert strength_of("8c 7d 6h 5s 4c") == low.EIGHT_OR_BETTER == strength_of("9c 4d 3h 2s Ac") + 1


def test_each_category_has_a_strength_for_every_choice_of_ranks():
    counts = Counter(map(low.category, range(low.STRONGEST, 0, -1)))
    assert list(counts.values()) == [1_287, 2_860, 858, 858, 156, 156]
