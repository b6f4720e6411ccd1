import pytest

from cardpit_engine.errors import IllegalMove
from tests.engine.driving import dealt, play
from tests.engine.games.poker.tables import announced, check_down, fact, one_hand, shown

HANDS, BOARD = ("As Ah Ad", "Ks Kh 9c", "Qs Qh 5c"), "Kc 3d 7c 8d 2h"


def pineapple(seats=2, **options):
    return one_hand("pineapple", [1000] * seats, f"{dealt(*HANDS[:seats])} {BOARD}", **options)


def board(game):
    return len(game.view(None).zones["board"])


@pytest.mark.parametrize(
    ("discard_time", "showing", "then"),
    [
        ("after_flop_betting", 3, ("turn", 4)),
        ("on_flop", 3, ("flop", 3)),
        ("before_flop", 0, ("flop", 3)),
    ],
)
def test_the_discard_comes_at_discard_time(discard_time, showing, then):
    game = check_down(pineapple(discard_time=discard_time), until="discard")
    assert (board(game), game.ranges(0)) == (showing, {})
    play(game, "discard As", "discard 9c")
    assert (fact(game, "phase"), board(game)) == then


def test_every_live_seat_discards_in_one_tick():
    game = check_down(play(pineapple(3), "fold"), until="discard")
    assert (game.to_act, fact(game, "tick")) == ([0, 1], True)
    assert game.moves(0) == ["discard Ad", "discard Ah", "discard As"]


def test_all_in_seats_discard_before_the_turn_is_dealt_or_a_hand_is_shown():
    game = play(pineapple(), "raise 1000", "call")
    assert (game.to_act, shown(game)) == ([0, 1], {"Kc", "3d", "7c"})


def test_a_discard_is_never_shown_and_never_counts():
    game = play(pineapple(), "raise 1000", "call", "discard Ad", "discard 9c")
    assert announced(game, "pot") == [(1, 2000)]
    assert shown(game) == {"As", "Ah", "Ks", "Kh", *BOARD.split()}


def test_a_move_at_the_wrong_time_or_with_the_wrong_card_is_explained():
    game = pineapple()
    with pytest.raises(IllegalMove, match="this is a round of betting"):
        game.play(1, "discard 9c")
    check_down(game, until="discard")
    with pytest.raises(IllegalMove, match="time to discard"):
        game.play(1, "raise 20")
    with pytest.raises(IllegalMove, match="you do not hold As"):
        game.play(1, "discard As")
