import csv

import pytest

from cardpit_engine.cards import TEXT, cards
from cardpit_engine.game import new_game
from tests.engine.driving import dealt, play
from tests.engine.games.party.positions import announced, arranged, facts, sizes, zone_cards

GAME = "beggar_my_neighbour"
LONGEST = "---AJ--Q---------QAKQJJ-QK", "-----A----KJ-K--------A---"
ENDLESS = "---K---Q-KQAJ-----AAJ--J--", "----------Q----KQ-J-----KA"


def first_pile(ours, theirs):
    """Play one central pile from these two, which are given top card first. Seat 0 starts."""
    pile0, pile1 = (" ".join(reversed(pile.split())) for pile in (ours, theirs))
    return play(arranged(GAME, 2, pile0=pile0, pile1=pile1), "flip")


def played_out(*hands, **options):
    """Hands are written top card first, with `-` for any number card."""
    unused = {mark: [face for face in TEXT[:52] if face[0] == mark] for mark in "JQKA"}
    unused["-"] = list(TEXT[:36])
    piles = [" ".join(unused[mark].pop() for mark in reversed(hand)) for hand in hands]
    game = new_game(GAME, options=options, cards=dealt(*piles), dealer=1)
    while not game.over:
        play(game, "flip")
    return game


@pytest.mark.parametrize(("card", "debt"), [("Jc", 1), ("Qc", 2), ("Kc", 3), ("Ac", 4)])
def test_each_court_card_and_the_ace_has_its_price(card, debt):
    game = first_pile(card, "2c 3c 4c 5c Tc")
    assert (sizes(game, "pile"), game.to_act) == ([1 + debt, 5 - debt], [0])


def test_a_court_card_in_payment_turns_the_debt_round():
    game = first_pile("Ac 2c 3c", "4c Jc 5c")
    assert (announced(game, "capture"), sizes(game, "pile"), game.to_act) == ([1], [1, 5], [1])


def test_the_earliest_card_of_a_won_pile_comes_up_first():
    game = first_pile("2c Jc 9c", "3c 4c 5c")
    assert zone_cards(game, "pile0")[::-1] == cards("9c 2c 3c Jc 4c")


@pytest.mark.parametrize("theirs", ["2c", "2c 3c"], ids=["partway", "paid in full"])
def test_a_debtor_that_runs_out_loses(theirs):
    game = first_pile("Qc", theirs)
    assert (game.over, game.scores) == (True, [2, 0])


def test_an_empty_seat_loses_only_when_it_has_to_turn_a_card():
    game = first_pile("2c", "3c 4c")
    assert (facts(game)["flips"], game.scores) == (2, [0, 2])


@pytest.mark.parametrize(("cap", "scores"), [(8344, [0, 2]), (8343, [1, 1])])
def test_the_longest_known_game_is_won_on_its_8344th_card(cap, scores):
    game = played_out(*LONGEST, max_cards=cap)
    assert (facts(game)["flips"], game.scores, game.capped) == (cap, scores, cap == 8343)


def test_an_endless_deal_is_drawn_at_max_cards():
    game = played_out(*ENDLESS)
    assert (facts(game)["flips"], game.scores, game.capped) == (10_000, [1, 1], True)


def test_the_record_deals_take_their_published_cards_and_tricks(outside_data):
    with (outside_data / "beggar-my-neighbour" / "records.csv").open() as file:
        records = list(csv.DictReader(file))
    assert len(records) == 10
    for record in records:
        hands = record["first_player"], record["second_player"]
        game = played_out(*hands)
        assert game.capped == (record["outcome"] == "loops"), record["record"]
        if game.capped:
            # Its published counts are those at the first repeated position.
            game = played_out(*hands, max_cards=record["cards"])
        counts = facts(game)["flips"], facts(game)["rounds"]
        assert counts == (int(record["cards"]), int(record["tricks"])), record["record"]
