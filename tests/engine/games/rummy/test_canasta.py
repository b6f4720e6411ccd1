import pytest

from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import dealt, house_game, play
from tests.engine.games.rummy.canasta_positions import position

KINGS = "Kc Kd Kh"
SEVEN_KINGS = "Kc Kc Kd Kd Kh Kh Ks"
SEVEN_FIVES = "5c 5c 5d 5d 5h 5h 5s"
HANDS = [" ".join(rank + suit for rank in "456789TJQKA") for suit in "cdhs"]


def refused(game, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        game.play(0, move)


def takes(game):
    return [move for move in game.moves(0) if move.startswith("take_pile")]


def zone(game, name):
    return " ".join(game.view(0).zones[name])


def event_kinds(game):
    return [event.kind for event in game.events(None)]


def test_a_wild_or_red_three_upcard_is_covered_and_freezes_the_pile():
    game = new_game("canasta", seed=1, dealer=3, cards=dealt(*HANDS) + " 2c 3h Jk 3s")
    assert (zone(game, "discards"), game.view(0).facts["frozen"]) == ("2c 3h Jk 3s", True)


def test_red_threes_dealt_or_drawn_are_tabled_and_replaced():
    hands = [HANDS[0].replace("4c", "3h"), *HANDS[1:]]
    game = new_game("canasta", seed=1, dealer=3, cards=dealt(*hands) + " 9c 3d Jk 3h 2c")
    assert (zone(game, "red_threes0"), len(game.view(0).hand)) == ("3h 3d", 11)
    play(game, "draw")
    assert zone(game, "red_threes0") == "3h 3d 3h"
    assert zone(game, "hand0") == HANDS[0].replace("4c", "2c") + " Jk"


def test_a_red_three_in_the_pile_is_tabled_but_not_replaced():
    game = play(position("Kc Kd 5c 6c", "3h Ks", ["Qc Qd Qh"]), "take_pile natural natural")
    assert [zone(game, name) for name in ("red_threes0", "hand0")] == ["3h", "5c 6c"]


def test_a_red_three_as_the_last_card_ends_the_deal():
    game = play(position("5c 6c", melds=[KINGS], stock="3h"), "draw")
    assert (game.over, game.scores[0]) == (True, 30 + 100 - 15)


@pytest.mark.parametrize(
    ("total", "minimum"), [(-5, 15), (0, 50), (1495, 50), (1500, 90), (2995, 90), (3000, 120)]
)
def test_the_opening_minimum_follows_the_total(total, minimum):
    game = play(position("5c 6c", stock="", total=total + 15, max_deals=2), "stop")
    assert game.view(0).facts["minimums"] == [minimum, 15]


def test_an_opening_that_cannot_reach_the_minimum_is_not_begun():
    game = play(position("Kc Kd Kh Ks 5c 6c"), "draw")
    refused(game, "open K natural", "could not go on to table the 50 points")


def test_discarding_waits_until_a_begun_opening_is_met():
    game = play(position("Kc Kd Kh Qc Qd Qh 5c"), "draw", "open K natural")
    assert game.moves(0) == ["open Q natural"]
    refused(game, "discard 5c", "20 points short")
    assert "discard 5c" in play(game, "open Q natural").moves(0)


def test_a_wild_card_is_not_wasted_where_the_opening_needs_it():
    game = play(position("Kc Kd Kh Ac Ad 2c 5c", total=1500), "draw", "open K natural")
    assert game.moves(0) == ["open A two"]


def test_a_meld_holds_three_wild_cards_at_most():
    game = play(position("Jk 5c 6c", melds=["Kc Kd 2c 2d 2h"]), "draw")
    refused(game, "add K joker", "at most three wild")


def test_a_team_has_one_meld_a_rank_and_adds_only_to_its_own():
    game = position("Kc Kd Ks Qc 5c", melds=[KINGS], zones={"meld1_Q": "Qd Qh Qs"})
    refused(play(game, "draw"), "open K natural", "already has a meld")
    refused(game, "add Q natural", "no meld of that rank")


def test_an_unfrozen_pile_goes_to_a_pair_a_natural_with_a_wild_or_a_meld():
    assert takes(position("Qc Qd 2c Jk", "5c Qs", [KINGS])) == [
        "take_pile natural natural",
        "take_pile natural two",
        "take_pile natural joker",
    ]
    assert takes(position("6c 7c", "5c Ks", [KINGS])) == ["take_pile"]


@pytest.mark.parametrize(("pile", "melds"), [("2d Ks", [KINGS]), ("3d Ks", [KINGS]), ("Ks", [])])
def test_a_frozen_pile_needs_a_natural_pair(pile, melds):
    game = position("Kc Kd Jk 5c 6c", pile, melds)
    assert takes(game) == ["take_pile natural natural"]
    refused(game, "take_pile JOKER natural", "frozen")


@pytest.mark.parametrize("top", ["3s", "2s", "Jk"])
def test_a_black_three_or_wild_card_stops_the_pile(top):
    game = position("3c 3c 2c 2d Jk Jk", f"5c {top}", [SEVEN_KINGS])
    refused(game, "take_pile natural natural", "stops the pile")


def test_one_card_cannot_take_a_pile_of_one():
    refused(position("5c", "Ks", [SEVEN_KINGS]), "take_pile", "one card")
    assert takes(position("5c", "6c Ks", [SEVEN_KINGS])) == ["take_pile"]


def test_buried_cards_wait_for_the_minimum_and_never_count_towards_it():
    assert takes(position("Kc Kd 5c 6c", "Ac Ad Ah Ks")) == []
    game = play(position("Kc Kd 2c 6c", "Ac Ad Ah Ks"), "take_pile natural natural")
    assert (zone(game, "discards"), game.moves(0)) == ("Ac Ad Ah", ["add K two"])
    play(game, "add K two")
    assert (zone(game, "discards"), zone(game, "hand0")) == ("", "6c Ac Ad Ah")


def test_without_a_canasta_a_seat_keeps_a_card_after_discarding():
    game = play(position("Ks", melds=[KINGS], stock="Ks"), "draw")
    assert game.moves(0) == ["discard Ks"]
    refused(game, "add K natural", "keep a card")


@pytest.mark.parametrize(("last", "points"), [("discard Ks", 70), ("add K natural", 80)])
def test_going_out_with_or_without_a_discard_on_a_canasta_just_made(last, points):
    game = position("Ks", melds=["Kc Kc Kd Kd Kh Kh"], stock="Ks")
    play(game, "draw", "add K natural", last)
    assert game.scores == [points + 500 + 100 - 5, -10] * 2
    assert (event_kinds(game).count("canasta"), zone(game, "hand1")) == (1, "4d")


def test_two_canastas_may_be_needed_to_go_out():
    game = position("Ks", melds=[SEVEN_KINGS], canastas_to_go_out=2)
    refused(play(game, "draw"), "add K natural", "two canastas")
    game = position("Ks", melds=[SEVEN_KINGS, SEVEN_FIVES], canastas_to_go_out=2)
    assert "out" in event_kinds(play(game, "draw", "add K natural", "discard 9c"))


def test_black_threes_are_melded_only_in_going_out_and_without_wilds():
    stuck = play(position("3c 3c 3s 5c", melds=[SEVEN_KINGS]), "draw")
    refused(stuck, "open 3 natural", "only in going out")
    game = play(position("3c 3c 3s 2c", melds=[SEVEN_KINGS]), "draw")
    refused(game, "open 3 two", "no wild")
    assert play(game, "open 3 natural").moves(0) == ["add K two"]
    refused(game, "discard 9c", "must go out")


def test_going_out_concealed_after_a_draw_needs_no_minimum():
    game = position(f"{SEVEN_FIVES} 6c 6d 6h 6s", total=3000)
    play(game, "draw", "open 5 natural", *["add 5 natural"] * 4, "open 6 natural")
    play(game, "add 6 natural", "discard 9c")
    assert game.scores[0] == 3000 + 55 + 500 + 200 - 5


def test_going_out_concealed_with_the_pile_needs_the_minimum():
    hand = f"{SEVEN_FIVES} 6c 6d 6h 6s"
    assert takes(position(hand, "6c", total=3000)) == []
    game = play(position(hand, "6c"), "take_pile natural natural", "open 5 natural")
    play(game, *["add 5 natural"] * 4, *["add 6 natural"] * 2)
    assert game.scores[0] == 60 + 500 + 200 - 5


def test_a_last_card_that_the_minimum_needs_cannot_be_discarded():
    game = position("5c 5c 5d 5d 5h 5h 6c 6d 6h 6s Jk", "5s", total=1500)
    play(game, "take_pile natural natural", *["add 5 natural"] * 4)
    play(game, "open 6 natural", "add 6 natural")
    assert game.moves(0) == ["add 5 joker", "add 6 joker"]


@pytest.mark.parametrize(
    ("melded", "last", "points"),
    [(False, "discard Ks", 200), (False, "add K natural", 110), (True, "discard Ks", 100)],
)
def test_concealed_means_no_earlier_meld_and_nothing_on_partners(melded, last, points):
    game = position(SEVEN_FIVES, melds=[KINGS], stock="Ks", melded=melded)
    play(game, "draw", "open 5 natural", *["add 5 natural"] * 4, last)
    assert game.scores[0] == 65 + 500 - 5 + points


def test_concealed_needs_a_canasta_of_ones_own():
    game = position("5c 5d 5h", melds=[SEVEN_KINGS], melded=False)
    assert play(game, "draw", "open 5 natural", "discard 9c").scores[0] == 85 + 500 - 5 + 100


def test_a_seat_that_has_melded_is_no_longer_concealed():
    game = play(position("Ac Ad Ah 5c"), "draw", "open A natural", "discard 5c")
    assert game.view(0).facts["concealed"] == [False, True, True, True]


@pytest.mark.parametrize(
    ("hand", "pile", "moves"),
    [
        ("5c 6c", "7c Ks", ["take_pile"]),
        ("Kc Kd 5c", "2c Ks", ["take_pile natural natural", "stop"]),
        ("Qc Qd 5c", "7c Qs", ["take_pile natural natural", "stop"]),
        ("5c", "Ks", ["stop"]),
    ],
)
def test_with_no_stock_only_an_unfrozen_pile_that_fits_must_be_taken(hand, pile, moves):
    assert position(hand, pile, [KINGS], stock="").moves(0) == moves


@pytest.mark.parametrize("bonus", [500, 300])
def test_the_bonus_for_a_mixed_canasta(bonus):
    melds = [SEVEN_FIVES, "Kc Kc Kd Kd Kh 2c Jk"]
    game = play(position("Ac", melds=melds, stock="", mixed_canasta=bonus), "stop")
    assert game.scores[0] == 35 + 500 + 120 + bonus - 25


@pytest.mark.parametrize(("threes", "worth"), [("3d 3d 3h", 300), ("3d 3d 3h 3h", 800)])
def test_red_threes_count_against_a_team_that_never_melded(threes, worth):
    def score(melds):
        game = position("5c", melds=melds, stock="", zones={"red_threes0": threes})
        return play(game, "stop").scores[0]

    assert (score([KINGS]), score([])) == (30 + worth - 10, -worth - 10)


def test_too_many_turns_block_the_deal_which_scores_without_a_bonus():
    game = play(position("5c", melds=[KINGS], max_turns=1), "draw", "discard 9c")
    assert ("blocked" in event_kinds(game), game.scores[0], game.capped) == (True, 20, True)


@pytest.mark.parametrize(("theirs", "over"), [("Qc Qd Qh", False), ("6c 6d 6h", True)])
def test_the_target_ends_the_table_unless_the_teams_are_level(theirs, over):
    zones = {f"meld1_{theirs[0]}": theirs}
    game = position("5c", melds=[KINGS], stock="", zones=zones, target=20, max_deals=2)
    assert (play(game, "stop").over, game.capped) == (over, False)


def test_basic_goes_out_in_most_deals():
    seen = [
        kind
        for seed in range(5)
        for kind in event_kinds(house_game("canasta", ["basic"] * 4, seed))
    ]
    assert seen.count("out") > 0.8 * seen.count("deal")


def test_basic_beats_random():
    tables = [house_game("canasta", ["basic", "random"] * 2, seed) for seed in range(10)]
    assert sum(table.scores[0] > table.scores[1] for table in tables) >= 9
