from collections import Counter

import pytest

from cardpit_engine.cards import text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game, new_table
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import every_column, position_factory, suit, transfers

spider = position_factory("spider")


KING_TO_TWO = suit("s", "KQJT98765432")
TEN_CARDS = suit("h", "A23456789T")


@pytest.mark.parametrize(("suits", "letters"), [(1, "s"), (2, "hs"), (4, "cdhs")])
def test_suits_chooses_the_104_cards(suits, letters):
    table = new_table("spider", options={"suits": suits})
    faces = Counter(text(card for zone in table.zones for card in zone).split())
    assert faces == {face: 8 // suits for letter in letters for face in suit(letter).split()}


def test_four_columns_get_six_cards_and_only_tops_show():
    zones = new_game("spider").view(0).zones
    columns = [zones[f"column{number}"] for number in range(10)]
    assert [len(column) for column in columns] == [6] * 4 + [5] * 6
    assert [column.count("??") for column in columns] == [5] * 4 + [4] * 6
    assert len(zones["stock"]) == 50


def test_a_run_in_one_suit_or_part_of_it_goes_on_any_suit():
    piles = {"column0": "9h 8s 7s", "column1": "9d", "column2": "8h", "column3": "Ts"}
    moves = transfers(spider(**every_column(10, "Ks") | piles))
    assert {move for move in moves if move.startswith("column0")} == {
        "column0 2 column1",
        "column0 1 column2",
    }


def test_a_king_goes_only_to_a_gap_and_never_on_an_ace():
    assert transfers(spider(column0="5s | Ks", column1="As")) == {"column0 1 column2"}


def test_deal_covers_every_column_even_while_moves_exist():
    game = spider(**every_column(10, "Ks") | {"column0": "Qs"}, stock=TEN_CARDS)
    assert transfers(game)
    zones = play(game, "deal").view(0).zones
    assert (zones["column0"], zones["column9"]) == (["Qs", "Th"], ["Ks", "Ah"])
    with pytest.raises(IllegalMove, match="the stock is empty"):
        play(game, "deal")


def test_a_gap_must_be_filled_before_a_deal():
    with pytest.raises(IllegalMove, match="fill every empty column first"):
        play(spider(column0=suit("s", "KQJT987654"), stock=TEN_CARDS), "deal")


def test_fewer_than_ten_cards_cannot_fill_the_gaps_so_the_deal_is_allowed():
    assert "deal" in spider(column0=suit("s", "KQJT98765"), stock=TEN_CARDS).moves(0)


def test_deal_on_empty_allows_it_always():
    assert "deal" in spider(deal_on_empty=True, column0=KING_TO_TWO, stock=TEN_CARDS).moves(0)


def test_a_whole_suit_leaves_by_itself_and_the_card_beneath_turns_up():
    game = play(spider(column0=f"4h 5h | {KING_TO_TWO}", column1="As"), "move column1 1 column0")
    assert (game.scores, game.view(0).zones["column0"]) == ([13], ["??", "5h"])


def test_one_deal_can_complete_two_suits():
    columns = every_column(10, "Ks") | {"column0": KING_TO_TWO, "column1": KING_TO_TWO}
    assert play(spider(**columns, stock="5h " * 8 + "As As"), "deal").scores == [26]


@pytest.mark.parametrize("column", ["Kh " + KING_TO_TWO[3:], "Ks | " + KING_TO_TWO[3:]])
def test_a_suit_stays_if_it_is_mixed_or_partly_face_down(column):
    assert play(spider(column0=column, column1="As"), "move column1 1 column0").scores == [0]


def test_the_eighth_suit_wins():
    home = {f"foundation{number}": f"{KING_TO_TWO} As" for number in range(7)}
    game = play(spider(**home, column0=KING_TO_TWO, column1="As"), "move column1 1 column0")
    assert (game.over, game.scores, game.view(0).facts["won"]) == (True, [104], True)
