import pytest

from cardpit_engine.cards import PACK, text
from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import every_column, position_factory, transfers

freecell = position_factory("freecell")


RUN = "2d Ts 9h 8s 7h 6s 5h 4s"


def crowded(**piles):
    """No gap but those asked for. Nothing builds on a 2 here, since no ace is about."""
    return freecell(**every_column(8, "2c") | piles)


def counts(game, source, target):
    moves = (move.split() for move in transfers(game))
    return {int(count) for giver, count, taker in moves if (giver, taker) == (source, target)}


def test_the_pack_is_dealt_face_up_in_rows():
    zones = new_game("freecell", cards=text(PACK)).view(None).zones
    assert zones["column0"] == ["2c", "4c", "6c", "8c", "Tc", "Qc", "Ac"]
    assert [len(zones[f"column{number}"]) for number in range(8)] == [7] * 4 + [6] * 4


def test_two_cells_and_a_gap_move_six_cards_onto_a_card_but_three_into_the_gap():
    game = crowded(cells=2, column0=RUN, column1="Tc", column2="Jd", column7="")
    assert counts(game, "column0", "column1") == {6}
    assert counts(game, "column0", "column7") == {1, 2, 3}
    with pytest.raises(IllegalMove, match="column2 takes only 6 at a time"):
        play(game, "move column0 7 column2")


def test_each_spare_column_doubles_the_length():
    game = crowded(cells=0, column0=RUN, column5="", column6="", column7="")
    assert counts(game, "column0", "column5") == {1, 2, 3, 4}


def test_a_full_cell_gives_no_room():
    game = crowded(cell0="Kc", cell2="Kd", cell3="Kh", column0=RUN, column7="")
    assert counts(game, "column0", "column7") == {1, 2}


def test_only_a_sequence_in_alternate_colours_moves_together():
    assert counts(crowded(column0="9c 8s 7h 6s", column7=""), "column0", "column7") == {1, 2, 3}


def test_without_group_moves_cards_move_singly():
    game = crowded(group_moves=False, column0=RUN, column7="")
    assert counts(game, "column0", "column7") == {1}


def test_a_group_is_one_move_towards_the_cap():
    game = play(crowded(max_moves=2, column0=RUN, column7=""), "move column0 5 column7")
    assert (game.view(0).facts["turns"], game.over) == (1, False)


def test_a_cell_takes_one_card_and_gives_it_anywhere_but_to_a_cell():
    game = freecell(cell1="Ah", column0="3d 2s")
    assert transfers(game) == {
        "cell1 1 column0",
        "cell1 1 column1",
        "cell1 1 foundation0",
        "column0 1 cell0",
        "column0 1 column1",
    }
    with pytest.raises(IllegalMove, match="changes nothing"):
        play(game, "move cell1 1 cell2")


def test_foundation_cards_never_return():
    assert transfers(freecell(cells=0, foundation0="Ac 2c", column0="3d")) == set()


def test_filling_the_last_cell_can_end_the_game():
    game = play(crowded(cells=1, column0="9d 5c"), "move column0 1 cell0")
    assert (game.over, game.capped, game.scores) == (True, False, [0])


def test_a_deal_number_gives_the_same_cards_whatever_the_seed():
    one, other = (new_game("freecell", seed=seed, options={"deal_number": 1}) for seed in (1, 2))
    assert one.view(0).zones == other.view(0).zones
    assert " ".join(one.view(0).zones["column0"]) == "Jd Kd 2s 4c 3s 6d 6s"


def test_a_deal_number_and_fixed_cards_are_refused_together():
    with pytest.raises(BadSetup, match="leave out either it or cards"):
        new_game("freecell", options={"deal_number": 1}, cards="As")


@pytest.mark.parametrize("number", [0, -1, 2**31, "first"])
def test_a_number_outside_the_series_is_refused(number):
    with pytest.raises(BadSetup, match="1 to 2147483647, or none"):
        new_game("freecell", options={"deal_number": number})
