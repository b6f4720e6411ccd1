import pytest

from cardpit_engine.cards import cards, text
from cardpit_engine.game import new_game
from cardpit_engine.games.tricks.belote_cards import best_scoring_melds, best_strength
from tests.engine.driving import dealt, play
from tests.engine.games.tricks.tables import (
    deal,
    facts,
    finish_deal,
    moves,
    play_cards,
    playable,
    refused,
    score_as,
)

# Seat 0 takes hearts with its sixth card, which is the one turned up.
HANDS = (
    "Ac 7c Ad 7s Kh Qh 8d Ts",
    "Ah 7h 9d Jd Qd 8s 9s Ks",
    "Tc 8c Jc 9h 8h Kd 7d Js",
    "Jh Th 9c Qc Kc Td Qs As",
)
SUITED = [" ".join(rank + suit for rank in "789TJQKA") for suit in "hcds"]


def belote(hands=HANDS, **options):
    first = [" ".join(hand.split()[:5]) for hand in hands]
    rest = " ".join(face for hand in hands for face in hand.split()[5:])
    return play(deal("belote", first, rest, **options), "bid h")


def swapped(one, two, hands=HANDS):
    return [hand.replace(one, "*").replace(two, one).replace("*", two) for hand in hands]


def test_the_taker_gets_the_turned_card_even_in_the_second_circuit_and_leads():
    for first_lead, leader in (("taker", 2), ("eldest", 0)):
        game = new_game("belote", 4, 1, {"first_lead": first_lead}, cards=dealt(*SUITED), dealer=3)
        play(game, *["pass"] * 6, "bid s")
        assert (game.to_act, "Qh" in game.view(2).hand) == ([leader], True)
        assert [len(game.view(seat).hand) for seat in range(4)] == [8] * 4


def test_eight_passes_throw_the_deal_in():
    assert facts(play(new_game("belote", seed=1), *["pass"] * 8), "deal_count") == 2


def test_a_trump_lead_must_be_beaten_if_possible_even_partners():
    game = play_cards(belote(), "Kh")
    assert playable(game) == "Ah"
    refused(game, "play 7h", "a winning one if you can: Ah")
    assert playable(play_cards(game, "Ah")) == "9h"
    assert playable(play_cards(belote(swapped("Ah", "Jc")), "Kh 7h")) == "9h Ah"


def test_a_void_seat_must_trump_and_overtrump_or_else_undertrump():
    assert playable(play_cards(belote(), "Ac")) == "7h Ah"
    assert playable(play_cards(belote(swapped("Js", "9c")), "7s Ks")) == "8h 9h"
    void = swapped("Js", "9c", swapped("Ks", "Kc", swapped("8s", "Qc", swapped("9s", "Td"))))
    assert playable(play_cards(belote(void), "7s Ah")) == "9h"
    assert playable(play_cards(belote(swapped("Jh", "7h", void)), "7s Jh")) == "8h 9h"


def test_a_void_seat_is_free_while_partner_is_winning():
    assert len(moves(play_cards(belote(swapped("Js", "9c")), "Ts Ks"))) == 8


def test_the_ten_beats_the_king_and_the_trump_nine_the_ace():
    assert facts(play_cards(belote(), "7c 7h Tc Kc"), "points") == [0, 14, 0, 0]
    assert play_cards(belote(), "8d Qd Kd Td").to_act == [3]
    game = play_cards(belote(swapped("Jh", "8h")), "Kh Ah 9h Th")
    assert facts(game, "points") == [0, 0, 4 + 11 + 14 + 10, 0]


@pytest.mark.parametrize(
    ("hand", "melds"),
    [
        ("7c 8c 9c Jc Qd Kd Ah 7s", ["7c 8c 9c"]),
        ("7c 7d 7h 7s 8c 8d 8h 8s", []),
        ("9c Tc Jc Qc Kc Ac 7d 7s", ["9c Tc Jc Qc Kc Ac"]),
        (SUITED[1], ["7c 8c 9c", "Tc Jc Qc Kc Ac"]),
        ("Jc Jd Jh Js 8c 9c Tc Qc", ["8c 9c Tc", "Jc Jd Jh Js"]),
        ("Qc Qd Qh Qs Tc Jc Kc Ac", ["Qc Qd Qh Qs"]),  # ties with the five, and outranks it
    ],
)
def test_the_best_scoring_melds_use_no_card_twice(hand, melds):
    assert sorted(text(meld.cards) for meld in best_scoring_melds(cards(hand), "h")) == melds


def test_how_melds_rank():
    fours = [" ".join(rank + suit for suit in "cdhs") for rank in "QKTA9J"]
    runs = [
        "7c 8c 9c",
        "7h 8h 9h",
        "Qc Kc Ac",
        "7c 8c 9c Tc",
        "7c 8c 9c Tc Jc Qc",
        "9c Tc Jc Qc Kc",
    ]
    melds = [best_scoring_melds(cards(hand), "h") for hand in runs + fours]
    strengths = [best_strength(each) for each in melds]
    assert strengths == sorted(set(strengths))
    assert [meld.points for (meld,) in melds] == [20, 20, 20, 50, *[100] * 6, 150, 200]


def test_only_the_team_with_the_best_meld_shows_and_it_scores_all_of_them():
    hands = (
        "Qc Kc Ac 7d 9d 7h 7s Js",
        "7c 8c 9c Tc Jd 8h Th As",
        "Jc 8d Qd Kd Ad 9h Qh Qs",
        "Td Jh Kh Ah 8s 9s Ts Ks",
    )
    game = play_cards(belote(hands), "Qc 7c Jc")
    assert facts(game, "meld_points") == [0] * 4
    play_cards(game, "Jh")
    assert facts(game, "meld_points", "shown") == [
        [0, 50, 0, 20],
        ["", hands[1][:11], "", "8s 9s Ts"],
    ]
    assert len([event for event in game.events(0) if event.kind == "show"]) == 2
    assert facts(play_cards(belote(hands, melds=False), "Qc 7c Jc Jh"), "meld_points") == [0] * 4


def test_equal_best_sequences_cancel_all_melds():
    hands = (
        "Qc Kc Ac 7d 9d 7h 8h 9h",
        "7c 9c Qd Kd Ad Th 7s 9s",
        "8c Jc 8d Jd Jh Kh Ts Ks",
        "Tc Td Qh Ah 8s Js Qs As",
    )
    assert facts(play_cards(belote(hands), "Ac 7c 8c Tc"), "meld_points") == [0] * 4


@pytest.mark.parametrize(("second", "bonus"), [("rebelote", 20), ("play", 0)])
def test_belote_needs_both_calls_and_a_capot_is_worth_252(second, bonus):
    game = play(belote(SUITED, melds=False), "belote Kh")
    play(play_cards(game, "7c 7d 7s"), f"{second} Qh")
    assert finish_deal(game).scores == [252 + bonus, 0] * 2


def test_the_calls_cannot_be_made_out_of_order_or_without_both_cards():
    for move in ("rebelote Kh", "belote Ac"):
        refused(belote(), move, "`belote` goes with the first")
    refused(belote(), "belote Ah", "you do not hold Ah")
    game = play_cards(belote(SUITED), "Kh 7c 7d 7s")
    assert all(move.startswith("play") for move in moves(game))


def test_a_deal_without_a_capot_has_162_points():
    assert sum(finish_deal(belote(melds=False)).scores[:2]) == 162


def scored(points, melds=(0, 0), belote_by=None, held_over=0, won=4):
    state = {"points": [*points, 0, 0], "meld_points": [0, 0, *melds], "held_over": held_over}
    game = score_as(belote(), [won, 8 - won, 0, 0], belote_by=belote_by, rebelote=True, **state)
    return [*game.scores[:2], facts(game, "held_over")]


def test_takers_who_are_ahead_keep_their_points_melds_and_belote_included():
    assert scored((82, 80)) == [82, 80, 0]
    assert scored((62, 100), melds=(20, 0), belote_by=2) == [102, 100, 0]


def test_takers_who_are_behind_lose_everything_but_belote():
    assert scored((90, 72), melds=(0, 20)) == [0, 182, 0]
    assert scored((40, 122), melds=(50, 0), belote_by=0) == [20, 212, 0]


def test_defenders_get_252_only_for_a_capot_of_their_own():
    assert scored((0, 252), won=0) == [0, 252, 0]
    assert scored((252, 0), melds=(0, 300), won=8) == [0, 462, 0]


def test_the_takers_points_from_a_level_deal_wait_for_the_next_winners():
    assert scored((81, 81)) == [0, 81, 81]
    assert scored((71, 91), belote_by=0, held_over=81) == [20, 91, 152]
    assert scored((100, 62), held_over=81) == [181, 62, 0]
    assert scored((62, 100), held_over=81) == [0, 243, 0]
