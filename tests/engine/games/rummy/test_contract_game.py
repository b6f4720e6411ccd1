"""The rules that Contract Rummy and Kalooki share: going down, buying and restocking."""

from functools import partial

import pytest

from tests.engine.driving import house_game, play
from tests.engine.games.rummy import table_melds_positions
from tests.engine.games.rummy.table_melds_positions import (
    event_kinds,
    fact,
    offered,
    refused,
    share_gone_out,
    zone,
)

THREE_SETS = "5c 5d 5h 7c 7c 7d 9c 9d 9h"


@pytest.fixture(params=["contract_rummy", "kalooki"])
def name(request):
    return request.param


@pytest.fixture
def position(name):
    """In the deal whose contract is three sets of three, which is the table's last."""
    deal = 4 if name == "contract_rummy" else 1
    return partial(table_melds_positions.position, name, deal=deal, deals=deal)


def test_going_down_needs_the_draw_and_the_whole_contract(position):
    game = position(THREE_SETS)
    refused(game, "go_down", "a turn begins")
    assert offered(play(game, "take"), "go_down") == ["go_down"]
    short = play(position(THREE_SETS.replace("9h", "Th")), "take")
    refused(short, "go_down", "does not hold the contract, 3 sets of 3")


def test_contract_melds_have_exactly_their_size_and_nothing_interrupts_them(position):
    game = play(position(f"{THREE_SETS} 5s"), "take", "go_down", "set 5", "fill 5c")
    refused(game, "discard 5s", "the next step is `fill CARD`")
    refused(game, "fill 7c", "7c does not fit")
    assert play(game, "fill 5d", "fill 5h").moves(0) == ["set 7", "set 9"]


def test_a_joker_is_withheld_from_a_meld_when_a_later_one_needs_it(position):
    game = play(position(THREE_SETS.replace("9h", "Jk")), "take", "go_down", "set 5")
    assert game.moves(0) == ["fill 5c", "fill 5d", "fill 5h"]
    refused(game, "fill Jk", "could not complete the contract")


def test_nobody_lays_off_before_going_down(position):
    game = play(position("5s 8d", ["5c 5d 5h"], facts={"down": [False, True] * 2}), "take")
    refused(game, "lay_off 5s 0", "not gone down")


def test_a_seat_that_is_down_makes_no_new_melds(position):
    game = play(position(THREE_SETS, ["Qc Qd Qh"], max_buys=0), "draw")
    refused(game, "go_down", "down already")


def test_everybody_else_may_buy_the_upcard_but_nobody_its_own_discard(position):
    game = play(position("5c"), "draw")
    assert (game.to_act, fact(game, "on_turn")) == ([1, 2, 3], 0)
    refused(game, "take", "only buy the discard or pass")
    play(game, "pass", "pass", "pass", "discard 5c", "draw")
    assert game.to_act == [2, 3]


def test_taking_the_discard_opens_no_window(position):
    assert play(position("5c"), "take").to_act == [0]


def test_a_buyer_gets_a_private_penalty_card_before_the_seat_on_turn_draws(position):
    game = play(position("5c", pile="3s 2c", stock="9d Td"), "draw", "pass", "buy", "pass")
    assert [zone(game, each) for each in ("hand2", "hand0")] == ["2c 4h 9d", "5c Td"]
    assert not any("9d" in event.cards for event in game.events(0))
    assert (game.moves(0), fact(game, "buys")) == (["discard 5c", "discard Td"], [0, 0, 1, 0])


def test_seats_that_are_down_or_have_used_their_buys_are_not_asked(position):
    game = position("5c", ["Qc Qd Qh"], facts={"buys": [0, 0, 3, 2]})
    assert play(game, "draw").to_act == [3]


def test_the_pile_but_for_its_top_card_becomes_the_stock(position):
    game = play(position("5c", pile="2c 8d 2c", stock="", max_buys=0), "draw")
    assert zone(game, "discards") == "2c"
    assert sorted(f"{zone(game, 'stock')} {zone(game, 'hand0')}".split()) == ["2c", "5c", "8d"]


@pytest.mark.parametrize(("pile", "restocked"), [("8d 2c", 2), ("2c", 0)])
def test_a_third_restock_or_an_empty_one_blocks_the_deal(position, pile, restocked):
    game = position("5c", pile=pile, stock="", max_buys=0, facts={"restocked": restocked})
    assert (play(game, "draw").scores, "blocked" in event_kinds(game)) == ([-5, -4, -4, -4], True)


@pytest.mark.parametrize(("stock", "buyer"), [("", -6), ("9d", -15)])
def test_a_buy_that_exhausts_the_cards_blocks_the_deal(position, stock, buyer):
    game = play(position("5c", stock=stock), "draw", "buy", "pass", "pass")
    assert (game.over, game.scores) == (True, [-5, buyer, -4, -4])


def test_laying_off_the_last_card_goes_out(position):
    game = play(position("Ks", ["Kc Kd Kh"], max_buys=0), "draw", "lay_off Ks 0", "lay_off Kd 0")
    assert (game.over, game.scores) == (True, [0, -4, -4, -4])


@pytest.mark.parametrize("seats", [3, 4, 8])
def test_basic_goes_out_in_most_deals(name, seats):
    assert share_gone_out(name, seats, 2) > 0.8


def test_basic_beats_random(name):
    names, options = ["basic", "random", "random"], {"deals": 3}
    tables = [house_game(name, names, seed, options) for seed in range(10)]
    assert sum(table.scores[0] > max(table.scores[1:]) for table in tables) >= 9
