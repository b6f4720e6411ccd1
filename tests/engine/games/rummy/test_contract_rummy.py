from functools import partial

import pytest

from cardpit_engine.game import new_game
from tests.engine.driving import house_game, play
from tests.engine.games.rummy import table_melds_positions
from tests.engine.games.rummy.table_melds_positions import (
    event_kinds,
    fact,
    offered,
    refused,
    table_melds,
    zone,
)

position = partial(table_melds_positions.position, "contract_rummy")
drawn = partial(table_melds_positions.drawn, "contract_rummy")
FULL_RUN = "2h 3h 4h Jk 6h 7h 8h 9h Th Jh Qh Kh Ah"


@pytest.mark.parametrize(("seats", "cards"), [(3, 106), (5, 108), (6, 161), (8, 163)])
def test_the_packs_and_jokers_follow_the_number_of_seats(seats, cards):
    assert sum(map(len, new_game("contract_rummy", seats, 1).view(0).zones.values())) == cards


def test_seven_deals_of_ten_cards_and_then_twelve():
    game = house_game("contract_rummy", ["random"] * 4, 1, {"max_turns": 1})
    dealt = [len(event.cards) for event in game.events(0) if event.target == "hand0"]
    assert [count for count in dealt if count > 1] == [10] * 3 + [12] * 4
    assert (event_kinds(game).count("deal"), game.capped) == (7, True)


@pytest.mark.parametrize(
    ("deal", "hand", "holds"),
    [
        (1, "7c 7c 7d 7h 7s 7s 2c", True),
        (1, "7c 9d Jk Jk Jk Jk 2c", True),
        (1, "7c Jk Jk Jk Jk Jk Jk", False),
        (2, "5h 6h 7h 8h 7c 7d 2c Kd", False),
        (2, "5h 6h 7h 8h 7c 7h 7d Kd", True),
        (3, "2h 3h 4h 5h 6h 7h 8h 9h Kd", False),
        (3, "2h 3h 4h 5h 6h 7h 8h 9h Th", True),
        (3, "2h 3h 4h 5h 5h 6h 7h 8h Kd", True),
        (3, "Ah 2h 3h 4h Jh Qh Kh Ah 9d", True),
        (3, "Qh Kh Ah 2h 5c 6c 7c 8c 9d", False),
        (7, "5c 5d 5h 5s 7c 7d 7h 7s 9c 9d 9h Jk 2c", True),
        (7, "5c 5d 5h 5s 7c 7d 7h 7s 9c 9d 9h Kd 2c", False),
    ],
)
def test_which_hands_hold_the_contract(deal, hand, holds):
    assert ("go_down" in drawn(hand, deal=deal).moves(0)) == holds


def test_round_seven_may_be_three_runs():
    hand = " ".join(rank + suit for rank in "5678" for suit in "cdh") + " Ks"
    assert offered(drawn(hand, deal=7), "go_down") == []
    assert offered(drawn(hand, deal=7, round_seven="runs"), "go_down") == ["go_down"]


def test_a_run_is_withheld_if_the_other_would_have_to_follow_on_from_it():
    game = play(drawn("2h 3h 4h 5h 6h 7h 8h 9h Th", deal=3), "go_down")
    assert game.moves(0) == ["run 2h", "run 7h"]
    play(game, "run 2h", "fill 2h", "fill 3h", "fill 4h", "fill 5h")
    refused(game, "run 6h", "directly after")
    refused(game, "run Qh", "up to a jack")


def test_laying_off_waits_for_the_turn_after_going_down():
    game = drawn("5c 5d 5h 5s 7c 7d 7h 8d", buying=False, stock="Kd Kd Kc Kc")
    table_melds(game, "set 5: 5c 5d 5h", "set 7: 7c 7d 7h")
    refused(game, "lay_off 5s 0", "turn after")
    play(game, "discard 8d", "draw", "discard 4d", "draw", "discard 4h", "draw", "discard 4s")
    assert offered(play(game, "take"), "lay_off") == ["lay_off 5s 0"]


def test_a_joker_in_a_run_keeps_the_place_that_it_was_given():
    game = play(drawn("Jk 3h 9h 9d", ["5h 6h 7h 8h"]), "lay_off Jk 0 low")
    assert offered(game, "lay_off") == ["lay_off 9h 0 high", "lay_off 3h 0 low"]


def test_a_swapped_joker_must_be_laid_off_at_once():
    game = play(drawn("6h 9h 9d", ["5h Jk 7h Jk", "Qc Qd Qh"]), "swap 6h 0")
    assert (zone(game, "meld0"), fact(game, "owed")) == ("5h 6h 7h Jk", "Jk")
    assert game.moves(0) == ["lay_off Jk 0 high", "lay_off Jk 0 low", "lay_off Jk 1"]
    refused(game, "discard Jk", "must put Jk on the table")


def test_a_swap_needs_a_place_for_the_joker():
    refused(drawn("5h 9d", [FULL_RUN]), "swap 5h 0", "nowhere to lay the joker off")
    assert offered(drawn("5h 9d", [FULL_RUN, "Qc Qd Qh"]), "swap") == ["swap 5h 0"]


def test_jokers_in_sets_stay_put():
    refused(drawn("Qs 9d", ["Qc Qd Jk"]), "swap Qs 0", "jokers in sets")


def test_the_buyer_soonest_to_play_wins():
    game = play(position("5c"), "take", "discard 5c", "take", "discard 4d", "draw", "buy", "buy")
    assert fact(game, "buys") == [0, 0, 0, 1]


def test_buying_can_be_turned_off():
    assert play(position("5c", buying=False), "draw").to_act == [0]


def test_a_hand_is_charged_fifteen_for_a_joker_or_an_ace():
    game = play(drawn("Jk Ad Kc Tc 7c 2c", deals=1, max_turns=1), "discard 2c")
    assert game.scores[0] == -(15 + 15 + 10 + 10 + 7)
