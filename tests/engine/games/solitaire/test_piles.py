"""The vocabulary of piles, apart from any one game."""

from cardpit_engine.games.solitaire import piles
from cardpit_engine.games.solitaire.klondike import Klondike
from cardpit_engine.games.solitaire.piles import PileKind
from cardpit_engine.options import read_options
from tests.engine.games.solitaire.positions import arranged, transfers


def with_columns(kind):
    class Variant(Klondike):
        def piles(self):
            return {kind: self.column, piles.FOUNDATION: self.foundation}

    return Variant(1, read_options("variant", Variant.declared.options, {}), "seed")


def test_a_run_stops_at_a_break_in_its_order_and_at_a_face_down_card():
    in_suit = piles.run(piles.build(-1, suits=piles.same_suit))
    table = with_columns(PileKind(movable=in_suit, starts_with=piles.ANY_CARD, takes_groups=True))
    game = arranged(table, column0="9d 8s 7s", column1="5c | 4c")
    assert transfers(game) == {"column0 1 column2", "column0 2 column2", "column1 1 column2"}


def test_steps_of_twelve_join_the_king_to_the_ace():
    table = with_columns(PileKind(movable=piles.top_card, builds_with=piles.build(-1, 12)))
    assert "column0 1 column1" in transfers(arranged(table, column0="Kd", column1="Ad"))


def test_identical_foundations_are_one_destination_but_identical_columns_are_two():
    table = with_columns(PileKind(movable=piles.top_card, builds_with=piles.DOWN_IN_COLOURS))
    duplicates = {"foundation0": "Ac", "foundation1": "Ac", "column1": "3d", "column2": "3d"}
    assert transfers(arranged(table, column0="2c", **duplicates)) == {
        "column0 1 foundation0",
        "column0 1 column1",
        "column0 1 column2",
    }
