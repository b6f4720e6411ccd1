import pytest

from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_game
from tests.engine.games.poker.tables import announced, check_down, stud_hand


def razz(*hands, **options):
    return stud_hand("razz", hands, **options)


def test_the_highest_upcard_brings_it_in_with_aces_low_and_spades_highest():
    assert razz("2h 3h As", "4h 5h Kh", "6h 8h Ks", "9h Th Kc").to_act == [2]


def test_the_lowest_upcards_open_with_the_ace_low():
    game = razz("Kc Kd 2c 7d", "Kh Ks Ac 7h", "Qc Qd 3c 8d")
    assert check_down(game, until="fourth").to_act == [1]


def test_unpaired_upcards_open_before_paired_ones():
    assert check_down(razz("2c 3c Ac Ad", "2d 3d Kc Qd"), until="fourth").to_act == [1]


def test_a_straight_flush_from_five_to_ace_is_the_best_hand():
    game = razz("Ac 2d 3h 4d 6c Kc Kd", "As 2s 3s 4s 5s Kh Ks")
    assert announced(check_down(game), "pot") == [(1, 8)]


def test_no_qualifier_applies_and_a_king_beats_any_pair():
    game = razz("Ac Ad 2h 2d 3c 3d 4c", "Ks Qs Js Td 9s Kh Qd")
    assert announced(check_down(game), "pot") == [(1, 8)]


def test_for_the_odd_chip_the_ace_is_the_highest_card():
    hands = "2c 3c 4c 5c 6d Kc Kd", "2d 3d 4d 5d 6h Qc Qd", "9c 9d 9h Tc Td Th Jc"
    assert announced(check_down(razz(*hands, ante=2)), "pot") == [(0, 8), (1, 7)]
    hands = "Ac 3c 4c 5c 6d Kc Ks", "Ad 3d 4d 5d 6h Qc Qd", hands[2]
    assert announced(check_down(razz(*hands, ante=2)), "pot") == [(1, 8), (0, 7)]


@pytest.mark.parametrize("option", ["open_pair", "betting"])
def test_razz_has_no_open_pair_and_no_other_limit(option):
    with pytest.raises(BadSetup, match="has no option"):
        new_game("razz", options={option: "true"})
