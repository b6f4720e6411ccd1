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
    share_gone_out,
    zone,
)

position = partial(table_melds_positions.position, "rummy_500", max_deals=1)
drawn = partial(table_melds_positions.drawn, "rummy_500", max_deals=1)
TWO_TO_KING = " ".join(rank + "h" for rank in "23456789TJQK")


@pytest.mark.parametrize(
    ("seats", "two_seat_hand", "each", "pack"),
    [(2, 7, 7, 52), (2, 13, 13, 52), (4, 13, 7, 52), (5, 7, 6, 104), (8, 7, 6, 104)],
)
def test_the_deal_follows_the_number_of_seats(seats, two_seat_hand, each, pack):
    view = new_game("rummy_500", seats, 1, {"two_seat_hand": two_seat_hand}).view(0)
    assert (len(view.hand), len(view.zones["stock"])) == (each, pack - seats * each - 1)


def test_a_buried_discard_is_offered_only_if_it_can_be_tabled_at_once():
    game = position("7c 7d 9s", ["3h 4h 5h"], pile="6h Kc 7s Ts Js 2d")
    assert offered(game, "take_pile") == [f"take_pile {count}" for count in (3, 4, 6)]
    refused(game, "take_pile 2", "could not meld or lay off Js")
    refused(game, "take_pile 7", "only 6 deep")
    refused(game, "take_pile 1", "`take` takes the top card alone")


def test_a_buried_discard_that_needs_another_lay_off_first_is_not_offered():
    assert offered(position("6h 9s", ["3h 4h 5h"], pile="7h 2d"), "take_pile") == []


def test_the_buried_discard_must_be_tabled_by_the_very_next_step():
    game = play(position("7c 7d Qc Qd Qh", pile="7s 2d"), "take_pile 2")
    assert game.moves(0) == ["meld 7c 7d 7s"]
    refused(game, "meld Qc Qd Qh", "must put 7s on the table")
    assert "discard 2d" in play(game, "meld 7s 7d 7c").moves(0)


def test_the_top_discard_carries_no_duty_but_cannot_be_thrown_back():
    game = play(position("2c 7c 9d", pile="Kh 2c"), "take")
    assert game.moves(0) == ["discard 7c", "discard 9d"]
    refused(game, "discard 2c", "you took 2c")


def test_the_taken_card_may_be_thrown_when_nothing_else_is_left():
    game = play(position("7c 7d 7h"), "take", "meld 7c 7d 7h", "discard 2c")
    assert (game.scores[0], "out" in event_kinds(game)) == (21, True)


def test_a_set_never_repeats_a_suit():
    game = drawn("9c 9c 9d 7c 7s", ["7c 7d 7h"])
    assert (offered(game, "meld"), offered(game, "lay_off")) == ([], ["lay_off 7s 0"])
    refused(game, "lay_off 7c 0", "suits in a set must differ")
    refused(game, "meld 9c 9c 9d", "different suits")


def test_an_ace_is_high_or_low_but_runs_do_not_turn_the_corner():
    assert offered(drawn("Qs Ks As 2s 3s"), "meld") == ["meld 2s 3s As", "meld Qs Ks As"]
    refused(drawn("2s 9d", ["Qs Ks As"]), "lay_off 2s 0 high", "cannot grow at that end")


def test_a_run_holds_at_most_thirteen_cards():
    game = drawn("Ah Ah 9d", [TWO_TO_KING])
    assert offered(game, "lay_off") == ["lay_off Ah 0 high", "lay_off Ah 0 low"]
    play(game, "lay_off Ah 0 low")
    assert (zone(game, "meld0"), offered(game, "lay_off")) == (f"Ah {TWO_TO_KING}", [])


def test_a_card_laid_off_counts_for_the_seat_that_tabled_it():
    game = play(drawn("2h 6h 9d", ["3h 4h 5h"]), "lay_off 2h 0 low", "lay_off 6h 0 high")
    assert (fact(game, "melded"), fact(game, "shapes")) == ([8, 0, 0, 0], ["2h"])


@pytest.mark.parametrize(
    ("step", "usual"),
    [
        ("meld Ac 2c 3c", 6),
        ("meld Ac Ad Ah", 45),
        ("lay_off Ah 0 low", 1),
        ("lay_off Ah 0 high", 15),
    ],
)
def test_low_ace_one_cheapens_only_an_ace_tabled_below_a_two(step, usual):
    def worth(low_ace_one):
        game = drawn("Ac Ad Ah 2c 3c", [TWO_TO_KING], low_ace_one=low_ace_one)
        return fact(play(game, step), "melded")[0]

    assert (worth(True), worth(False)) == (usual, usual + 14 * (usual < 15))


def test_going_out_needs_no_discard_and_earns_no_bonus():
    assert play(drawn("Tc Jc Qc"), "meld Tc Jc Qc").scores == [30, -4, -4, -4]


def test_an_empty_stock_is_not_renewed_and_the_seat_may_stop():
    game = position("Ac Kd", pile="5c 9d", stock="", low_ace_one=True)
    assert game.moves(0) == ["take", "stop"]
    assert play(game, "stop").scores == [-25, -4, -4, -4]


def test_too_many_turns_block_the_deal():
    game = play(position("5c", max_turns=1), "draw", "discard Kd")
    assert ("blocked" in event_kinds(game), game.scores[0]) == (True, -5)


@pytest.mark.parametrize(("rival", "over"), [(503, True), (504, False)])
def test_tied_leaders_force_another_deal(rival, over):
    game = drawn("Tc Jc Qc", facts={"totals": [470, rival, 0, 0]}, max_deals=2)
    assert (play(game, "meld Tc Jc Qc").over, game.capped) == (over, False)


@pytest.mark.parametrize("seats", [2, 4, 8])
def test_basic_goes_out_in_most_deals(seats):
    assert share_gone_out("rummy_500", seats, 2) > 0.8


def test_basic_beats_random():
    tables = [house_game("rummy_500", ["basic", "random"], seed) for seed in range(10)]
    assert sum(table.scores[0] > table.scores[1] for table in tables) >= 9
