from functools import partial

import pytest

from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_game
from tests.engine.driving import house_game, play
from tests.engine.games.rummy import table_melds_positions
from tests.engine.games.rummy.table_melds_positions import fact, offered, refused, table_melds, zone

position = partial(table_melds_positions.position, "kalooki")
drawn = partial(table_melds_positions.drawn, "kalooki")
SETS = ("set 5: 5c 5d 5h", "set 7: 7c 7d 7h", "set 9: 9c 9d 9h")
THREE_SETS = "5c 5d 5h 7c 7d 7h 9c 9d 9h"


@pytest.mark.parametrize(
    ("seats", "hand_size", "cards"),
    [(6, 13, 108), (7, 13, 162), (5, "jamaican", 108), (6, "jamaican", 162)],
)
def test_when_the_third_pack_comes_in(seats, hand_size, cards):
    zones = new_game("kalooki", seats, 1, {"hand_size": hand_size}).view(0).zones
    assert sum(map(len, zones.values())) == cards


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({}, [13] * 6),
        ({"deals": 2}, [13] * 2),
        ({"hand_size": "jamaican"}, [9, 10, 11, 12, 12, 13, 14, 15, 16]),
    ],
)
def test_the_deals_and_their_hands(options, sizes):
    game = house_game("kalooki", ["random"] * 4, 1, {"max_turns": 1, **options})
    dealt = [len(event.cards) for event in game.events(0) if event.target == "hand0"]
    assert [count for count in dealt if count > 1] == sizes


def test_a_jamaican_table_cannot_be_shortened():
    with pytest.raises(BadSetup, match="all nine deals"):
        new_game("kalooki", options={"hand_size": "jamaican", "deals": 3})


@pytest.mark.parametrize(
    ("deal", "hand", "holds"),
    [
        (1, "5c 5d Jk 7c 7d Jk 9c 9d Jk 2c", True),
        (1, "5c 5d 5h 7c 7d 7h 9c Jk Jk 2c", False),
        (1, "5c 5d 5h 5c 5d 5h 9c 9d 9h 2c", False),
        (2, "5c 5d 5h 7c 7d 7h 9s Jk Js Jk 2c", True),
        (2, "5c 5d 5h 7c 7d 7h 9s Jk Jk Qs 2c", False),
        (3, "5c 5d 5h 2s 3s 4s 5s 9h Th Jh Qh 2c", True),
        (3, "5c 5d 5h 2s 3s 4s 5s 9s Ts Js Qs 2c", False),
    ],
)
def test_which_hands_hold_the_contract(deal, hand, holds):
    assert ("go_down" in drawn(hand, deal=deal).moves(0)) == holds


def test_a_run_must_give_up_its_natural_card_to_a_set_that_needs_two():
    game = drawn("5h 6h 7h 8h 7c Jk Jk Kc Kd Kh 2c", deal=2)
    play(game, "go_down", "run 5h", "fill 5h", "fill 6h")
    assert game.moves(0) == ["fill Jk"]


def test_a_run_grows_at_the_bottom_only_once_it_has_reached_the_ace():
    game = drawn("9h Ah 2c", ["Th Jh Qh Kh"])
    refused(game, "lay_off 9h 0 low", "only once it has reached the ace")
    play(game, "lay_off Ah 0 high", "lay_off 9h 0 low")
    assert zone(game, "meld0") == "9h Th Jh Qh Kh Ah"


def test_a_joker_is_not_laid_off_beside_another():
    game = drawn("Jk 2c", ["5h 6h 7h Jk", "Jk Qs Ks As", "Qc Qd Jk"])
    assert offered(game, "lay_off") == ["lay_off Jk 2"]
    refused(game, "lay_off Jk 0 high", "neighbours")


@pytest.mark.parametrize(
    ("run", "card", "after", "shape"),
    [
        ("5h Jk 7h 8h", "6h", "5h 6h 7h 8h Jk", "5h"),
        ("5h 6h 7h Jk", "8h", "5h 6h 7h 8h Jk", "5h"),
        ("Jh Qh Kh Jk", "Ah", "Jk Jh Qh Kh Ah", "Th"),
    ],
)
def test_a_replaced_joker_moves_to_the_growing_end(run, card, after, shape):
    game = play(drawn(f"{card} 2c", [run]), f"swap {card} 0")
    assert (zone(game, "meld0"), fact(game, "shapes")) == (after, [shape])
    assert game.moves(0) == ["discard 2c"]


@pytest.mark.parametrize(
    ("run", "reason"),
    [("5h Jk 7h Jk", "neighbours"), ("Ah 2h 3h 4h 5h Jk 7h 8h 9h Th Jh Qh Kh", "run is full")],
)
def test_a_joker_that_cannot_move_cannot_be_replaced(run, reason):
    refused(drawn("6h 2c", [run]), "swap 6h 0", reason)


def test_a_joker_is_discarded_only_from_a_hand_with_nothing_else():
    refused(drawn("Jk 2c"), "discard Jk", "nothing else")
    assert drawn("Jk Jk").moves(0) == ["discard Jk"]


def test_the_taken_card_is_thrown_back_rather_than_a_joker():
    assert play(position("Jk"), "take").moves(0) == ["discard 2c"]


def test_a_seat_that_is_down_must_draw_from_the_stock():
    refused(position("2d", ["2c 2h 2s"]), "take", "must draw from the stock")


def test_a_race_decides_between_buyers():
    def buyer(seed):
        game = play(new_game("kalooki", seed=seed, dealer=3), "draw", "buy", "buy", "buy")
        return tuple(fact(game, "buys"))

    assert set(map(buyer, range(20))) == {(0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)}


def test_with_two_seats_nobody_buys_even_the_upcard():
    assert play(new_game("kalooki", 2, 1, dealer=1), "draw").to_act == [0]


def test_going_down_and_out_in_one_turn_doubles_the_charges():
    game = table_melds(drawn(f"{THREE_SETS} 5s Kd", deals=1), *SETS)
    assert play(game, "lay_off 5s 0", "discard Kd").scores == [0, -8, -8, -8]


def test_going_down_in_a_turn_that_blocks_the_deal_doubles_nothing():
    game = table_melds(drawn(f"{THREE_SETS} 3s Kd", deals=1, max_turns=1), *SETS)
    assert play(game, "discard Kd").scores == [-3, -4, -4, -4]


def test_the_charges_for_jokers_and_for_black_and_red_aces():
    game = play(drawn("Jk As Ah Kc 7c 2c", deals=1, max_turns=1), "discard 2c")
    assert game.scores[0] == -(50 + 15 + 1 + 10 + 7)
