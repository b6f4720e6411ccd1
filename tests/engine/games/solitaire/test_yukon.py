import pytest

from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import position_factory, transfers

yukon = position_factory("yukon")


@pytest.mark.parametrize(("all_face_up", "hidden"), [(False, list(range(7))), (True, [0] * 7)])
def test_the_whole_pack_is_dealt(all_face_up, hidden):
    zones = new_game("yukon", options={"all_face_up": all_face_up}).view(0).zones
    columns = [zones[f"column{number}"] for number in range(7)]
    assert [len(column) for column in columns] == [1, 6, 7, 8, 9, 10, 11]
    assert [column.count("??") for column in columns] == hidden


def test_a_buried_card_takes_its_covers_along_in_their_order():
    game = play(yukon(column0="4c | 8d 2s Jh", column1="9s"), "move column0 3 column1")
    zones = game.view(0).zones
    assert (zones["column0"], zones["column1"]) == (["4c"], ["9s", "8d", "2s", "Jh"])


def test_the_deepest_card_must_be_face_up_and_fit_the_top_of_another_column():
    assert transfers(yukon(column0="8d | 8s 4d 5c", column1="9s", column2="9h 2c")) == set()


def test_a_gap_takes_only_a_group_that_starts_with_a_king():
    assert transfers(yukon(column0="5c Kd 2s 9h")) == {"column0 3 column1"}


def test_a_buried_ace_cannot_go_home():
    assert transfers(yukon(column0="Ac 9d", column1="5s Ah")) == {"column1 1 foundation0"}


@pytest.mark.parametrize("options", [{}, {"take_back": True}])
def test_a_foundation_card_returns_only_with_take_back(options):
    game = yukon(**options, foundation0="Ac 2c", column0="3d")
    assert transfers(game) == ({"foundation0 1 column0"} if options else set())
