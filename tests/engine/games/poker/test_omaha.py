from tests.engine.driving import dealt, play
from tests.engine.games.poker.tables import announced, check_down, one_hand, raises

LOW_BOARD = "3c 4d 8h Kc Qd"
KINGS, NOTHING = "Ks Kh 9c 9d", "Js Jh 9s 9h"


def omaha(hands, board, stacks=None, **options):
    return one_hand("omaha", stacks or [1000] * len(hands), f"{dealt(*hands)} {board}", **options)


def pots(hands, board, **options):
    return announced(check_down(omaha(hands, board, **options)), "pot")


def test_the_default_is_pot_limit():
    assert raises(omaha([KINGS, NOTHING, "2c 2d 2h 2s"], LOW_BOARD)) == (20, 35)


def test_one_private_heart_makes_no_flush():
    assert pots(["Ah Kc Qd 3s", "4c 4d 7s 8s"], "2h 6h 9h Jh Ts") == [(0, 20)]
    assert pots(["Ah Kc 7d 3s", "4c 4d 5s 3c"], "2h 6h 9h Jh Ts") == [(1, 20)]


def test_nobody_plays_the_board_or_three_private_cards():
    assert pots(["2d 2h 2s 7d", "3d 3h 5s 6d"], "Ac Kc Qc Jc Tc") == [(1, 20)]


def test_a_low_wins_nothing_without_hi_lo():
    assert pots([KINGS, "As 2s Th Jd"], LOW_BOARD) == [(0, 20)]


def test_the_odd_chip_from_halving_goes_to_the_high_hand():
    game = omaha(["As 2s Th Jd", KINGS, NOTHING], LOW_BOARD, hi_lo=True, ante=1)
    assert announced(check_down(game), "pot") == [(1, 17), (0, 16)]


def test_a_low_needs_two_private_cards_and_three_from_the_board():
    assert pots([KINGS, "As 2s 5h 6d"], "3c 4d Th Kc Qd", hi_lo=True) == [(0, 20)]
    assert pots([KINGS, "As Td Jh Jd"], "3c 4d 8h 7c Kd", hi_lo=True) == [(0, 20)]


def test_a_seat_may_win_both_halves_with_different_cards():
    assert pots(["Ks Kh As 2s", "5c 6c 9s 9h"], LOW_BOARD, hi_lo=True) == [(0, 10), (0, 10)]


def test_tied_lows_take_a_quarter_each():
    assert pots(["Ks Kh As 2s", "Ah 2h 9s 9h"], LOW_BOARD, hi_lo=True) == [(0, 10), (0, 5), (1, 5)]


def test_a_side_pot_in_which_nobody_has_a_low_goes_whole_to_the_high_hand():
    game = omaha(["As 2s Th Jd", KINGS, NOTHING], LOW_BOARD, [10, 1000, 1000], hi_lo=True)
    check_down(play(game, "raise 30"))
    assert announced(game, "pot") == [(1, 15), (0, 15), (1, 40)]
