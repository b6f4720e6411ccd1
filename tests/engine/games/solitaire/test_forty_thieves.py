import pytest

from cardpit_engine.cards import PACK, text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import position_factory, transfers

forty_thieves = position_factory("forty_thieves")


def test_forty_cards_are_dealt_face_up_in_rows():
    zones = new_game("forty_thieves", cards=text(PACK)).view(0).zones
    assert (zones["column0"], zones["column9"][-1]) == (["2c", "4h", "7c", "9h"], "Js")
    assert (zones["stock"], zones["waste"]) == (["??"] * 64, [])


def test_columns_build_down_in_suit_and_even_a_sequence_moves_singly():
    game = forty_thieves(column0="8s 7s", column1="9s", column2="8h", column3="8s")
    assert transfers(game) == {"column0 1 column3", "column0 1 column4", "column3 1 column1"}


def test_any_card_fills_a_gap_but_only_the_top_of_the_waste():
    assert transfers(forty_thieves(waste="Ac 5d")) == {"waste 1 column0"}


def test_identical_foundations_are_offered_once_and_give_nothing_back():
    game = forty_thieves(foundation0="Ac 2c", foundation3="Ac 2c", column0="3c")
    assert transfers(game) == {"column0 1 foundation0"}
    with pytest.raises(IllegalMove, match="use foundation0"):
        play(game, "move column0 1 foundation3")


def test_the_waste_is_not_recycled_and_play_goes_on_without_a_stock():
    game = play(forty_thieves(stock="5c"), "draw")
    assert game.moves(0) == ["move waste 1 column0", "resign"]


def test_a_second_pass_recycles_once_in_the_same_order():
    game = play(forty_thieves(passes=2, stock="9d 5c"), "draw", "draw", "recycle", "draw", "draw")
    assert game.view(0).zones["waste"] == ["5c", "9d"]
    with pytest.raises(IllegalMove, match="the last trip"):
        play(game, "recycle")


def test_a_card_shuttling_between_duplicates_is_stopped_after_2000_moves():
    game = forty_thieves(column0="8s 7s", column1="8s")
    play(game, *["move column0 1 column1", "move column1 1 column0"] * 1000)
    assert (game.over, game.capped) == (True, True)
