import pytest

from cardpit.melds import Arrangement, Solver
from cardpit_engine.bots import new_bot
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from tests.test_docs import run_examples


def test_the_longest_meld_is_not_always_taken():
    assert Solver().arrange("7c 7d 7h 8h 9h Th 2s") == Arrangement(
        melds=[["7c", "7d", "7h"], ["8h", "9h", "Th"]], laid_off=[], deadwood=["2s"], points=2
    )


def test_cards_are_a_list_or_a_string_as_people_type_them():
    assert Solver().deadwood(["10H", "jh", "Qh", "As"]) == Solver().deadwood("Th Jh Qh As") == 1
    assert Solver().arrange([]) == Arrangement([], [], [], 0)


def test_a_wild_card_lies_in_its_place_in_a_run():
    assert Solver().arrange("Jk 7h 5h").melds == [["5h", "Jk", "7h"]]
    assert Solver().arrange("Jk Qh Kh").melds == [["Jk", "Qh", "Kh"]]
    assert Solver(ace_high=True).arrange("Jk Qh Ah").melds == [["Qh", "Jk", "Ah"]]


def test_wild_cards_alone_are_no_run():
    assert not Solver(pure_run=True, min_runs=2, wild_rank="7").divides("2h 3h 4h 7s Jk Jk")


def test_a_run_has_room_for_thirteen_cards():
    runs = Solver(sets="none", ace_high=True, wild_value=1)
    assert runs.divides(["5h"] + ["Jk"] * 12)
    assert runs.deadwood(["5h"] + ["Jk"] * 14) == 2


def test_two_copies_of_a_card_are_not_both_laid_off_in_one_place():
    best = Solver().arrange("7h 7h 8h", onto=["4h 5h 6h"])
    assert (best.laid_off, best.deadwood) == (["7h", "8h"], ["7h"])


@pytest.mark.parametrize(
    ("game", "verb", "options"),
    [
        ("gin_rummy", "knock", {"max_deals": 2}),
        ("oklahoma_gin", "knock", {"max_deals": 2}),
        ("indian_rummy", "declare", {"deals": 2, "min_runs": 2}),
        ("continental_rummy", "go_out", {"patterns": "classic", "deuces_wild": True}),
    ],
)
def test_for_turn_finds_the_endings_that_the_table_offers(game, verb, options):
    recorded, endings = RecordedGame(new_table(game, 2, 1, options)), 0
    bot = new_bot(house_bot("basic", game), "1")
    while not recorded.over:
        turn = recorded.turn(recorded.to_act[0], 1.0)
        if turn.facts["phase"] == "discard":
            limit = turn.facts.get("knock_limit", 0)
            cards = Solver.for_turn(turn).finishing_discards(turn.hand, limit=limit)
            expected = [f"{verb} {card}" for card in cards if card != turn.facts["taken"]]
            assert [move for move in turn.moves if move.startswith(verb)] == expected
            endings += len(expected)
        recorded.play(turn.seat, bot.act(turn))
    assert endings


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Solver().deadwood("As ??"), r"'\?\?' is not a card"),
        (lambda: Solver().deadwood([7]), "'7' is not a card"),
        (lambda: Solver().divides(None), "cards are a list"),
        (lambda: Solver().deadwood(["As"] * 8), "at most 7 of As"),
        (lambda: Solver().deadwood(["Jk"] * 25), "at most 24 cards"),
        (lambda: Solver().deadwood("As", onto="4h 5h 6h"), "onto is a list of melds"),
        (lambda: Solver().arrange("As", onto=["6h 5h 4h"]), "in order from its lowest card"),
        (lambda: Solver().finishing_discards("As", limit=-1), "limit cannot be -1"),
        (lambda: Solver(sets=True), "sets cannot be True"),
        (lambda: Solver(ace_high="no"), "True or False"),
        (lambda: Solver(wild_rank="7c"), "'7c' is not a rank"),
        (lambda: Solver(ace_value=0), "from 1 up"),
        (lambda: Solver(patterns=[3, 3, 4]), "lists of lengths from 3 to 5"),
        (lambda: Solver(patterns=[[3, 7]]), "lists of lengths from 3 to 5"),
        (lambda: Solver.for_turn(RecordedGame(new_table("hearts")).turn(0, 1.0)), "not hearts"),
    ],
)
def test_a_mistake_says_what_is_wrong(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_the_manuals_examples_hold_and_its_bot_knocks():
    bot = new_bot(run_examples("docs/melds.md")["Tidy"], "1")
    recorded = RecordedGame(new_table("gin_rummy", seed=1, options={"target": 1}))
    while not recorded.over:
        (seat,) = recorded.to_act
        recorded.play(seat, bot.act(recorded.turn(seat, 1.0)))
    assert max(recorded.scores) > 0
