import pytest

from cardpit_engine.cards import PACK, text
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import position_factory, transfers

golf = position_factory("golf")


def test_35_cards_are_dealt_in_rows_and_the_next_starts_the_waste():
    zones = new_game("golf", cards=text(PACK)).view(0).zones
    assert zones["column0"] == ["2c", "3s", "5h", "7d", "9c"]
    assert (zones["waste"], zones["stock"]) == (["Ts"], ["??"] * 16)


@pytest.mark.parametrize(
    ("options", "top", "fitting"),
    [
        ({}, "Kc", "Q"),
        ({}, "Ac", "2"),
        ({"wrap": True}, "Kc", "QA"),
        ({"wrap": True}, "Ac", "K2"),
        ({"king_stops": True}, "Kc", ""),
        ({"king_stops": True}, "Qc", "K"),
    ],
)
def test_what_fits_around_the_king_and_the_ace(options, top, fitting):
    game = golf(**options, column0="Qd", column1="Kd", column2="Ad", column3="2d", waste=top)
    assert transfers(game) == {f"column{'QKA2'.index(rank)} 1 waste" for rank in fitting}


def test_wrap_and_king_stops_are_refused_together():
    with pytest.raises(BadSetup, match="pick one"):
        new_game("golf", options={"wrap": True, "king_stops": True})


def test_only_top_cards_play_and_never_between_columns():
    assert transfers(golf(column0="4c 9d", column1="Ts", waste="5c")) == set()


@pytest.mark.parametrize("must_play", [False, True])
def test_must_play_forbids_a_draw_while_a_card_fits(must_play):
    game = golf(must_play=must_play, column0="4c", waste="5c", stock="9c")
    assert ("draw" in game.moves(0)) is not must_play


@pytest.mark.parametrize(("scoring", "cleared", "left"), [("standard", 2, -1), ("sum", -2, -3)])
def test_unused_stock_is_a_credit_after_a_win_but_a_charge_under_sum(scoring, cleared, left):
    piles = {"column0": "4c", "waste": "5c", "stock": "9c 9d"}
    assert play(golf(scoring=scoring, **piles), "move column0 1 waste").scores == [cleared]
    assert play(golf(scoring=scoring, **piles), "resign").scores == [left]


def test_play_goes_on_after_the_last_stock_card_until_nothing_fits():
    game = play(golf(column0="Jc Jd 8c", waste="5c", stock="9c"), "draw", "move column0 1 waste")
    assert (game.over, game.capped, game.scores) == (True, False, [-2])


def test_the_next_hole_is_dealt_when_one_is_cleared():
    view = play(golf(holes=9, column0="4c", waste="5c", stock="9c"), "move column0 1 waste").view(0)
    assert (view.facts["deal_count"], view.facts["totals"], view.facts["won"]) == (2, [-1], False)
    assert (len(view.zones["column0"]), len(view.zones["stock"])) == (5, 16)


def test_nine_holes_are_added_up():
    game = new_game("golf", seed=3, options={"holes": 9})
    while not game.over:
        play(game, game.moves(0)[0])
    events = game.events(0)
    played = sum(event.kind == "cards" and event.source.startswith("column") for event in events)
    assert sum(event.kind == "deal" for event in events) == 9
    assert (game.scores, game.capped) == ([played - 9 * 35], False)


@pytest.mark.parametrize(("scoring", "a_hole"), [("standard", 35), ("sum", 51)])
def test_resigning_charges_the_unplayed_holes_in_full(scoring, a_hole):
    game = play(new_game("golf", seed=1, options={"holes": 9, "scoring": scoring}), "resign")
    assert (game.over, game.scores) == (True, [-9 * a_hole])


def test_the_cap_can_fall_between_holes():
    game = play(golf(holes=9, max_moves=1, column0="4c", waste="5c"), "move column0 1 waste")
    assert (game.over, game.capped, game.scores) == (True, True, [-8 * 35])
