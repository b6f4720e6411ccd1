from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.game import new_game
from cardpit_engine.games.poker.betting import LIMITS
from tests.engine.driving import dealt, play, random_move
from tests.engine.games.poker.tables import announced, check_down, fact, one_hand, raises

BEST_FIRST = ("As Ah", "Ks Kh", "Qs Qh", "Js Jh", "Ts Th")
DRY_BOARD = "2c 3d 7c 8d 4h"
ROYAL_BOARD = "Ac Kc Qc Jc Tc"


def holdem(stacks, hole=BEST_FIRST, board=DRY_BOARD, **setup):
    top = f"{dealt(*hole[: len(stacks)])} {board}" if hole else ""
    return one_hand("texas_holdem", stacks, top, **setup)


def on_the_flop(stacks, **options):
    """Everybody has paid 10 to see it, and has `stacks` left."""
    game = holdem([chips + 10 for chips in stacks], **options)
    return play(game, *["call"] * (len(stacks) - 1), "check")


# Order of play


def test_the_seat_after_the_big_blind_opens_and_later_the_first_live_seat_after_the_button():
    game = holdem([1000] * 4)
    assert (announced(game, "blind"), game.to_act) == ([(0, 5), (1, 10)], [2])
    play(game, "call", "call", "fold", "check")
    assert (fact(game, "phase"), game.to_act) == ("flop", [1])
    assert game.view(None).zones["board"] == ["2c", "3d", "7c"]


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    game = holdem([1000] * 2)
    assert (announced(game, "blind"), game.to_act) == ([(1, 5), (0, 10)], [1])
    assert play(game, "call", "check").to_act == [0]


def test_the_big_blind_may_raise_when_merely_called_but_may_not_fold():
    game = play(holdem([1000] * 3), "call", "call")
    assert game.moves(1) == ["check", "raise 20", "raise 25", "raise 40", "raise 1000"]
    with pytest.raises(IllegalMove, match="nothing to match"):
        game.play(1, "fold")


def test_the_button_skips_a_seat_that_is_out_and_two_survivors_play_heads_up():
    game = holdem([50, 1000, 1000], hole=BEST_FIRST[::-1], hands=2)
    check_down(play(game, "raise 50", "call", "call"))
    assert (fact(game, "dealer"), announced(game, "blind")[2:]) == (1, [(1, 5), (2, 10)])
    assert (game.to_act, game.view(0).hand) == ([1], [])


# Sizes


def test_a_raise_adds_at_least_the_largest_raise_of_the_round():
    game = play(holdem([1000] * 3), "raise 47")
    assert raises(game) == (84, 1000)
    with pytest.raises(IllegalMove, match="from 84 to 1000"):
        game.play(0, "raise 83")
    assert raises(play(game, "call", "call")) == (10, 953)


def test_pot_limit_counts_the_call_and_the_antes():
    game = holdem([1000] * 3, betting="pot_limit")
    assert raises(game) == (20, 35)
    assert raises(play(game, "raise 35")) == (60, 115)
    assert raises(holdem([1000] * 3, betting="pot_limit", ante=2)) == (20, 41)


def test_fixed_limit_counts_the_big_blind_towards_the_cap_and_doubles_on_the_turn():
    game = play(holdem([1000] * 2, betting="fixed_limit"), "raise 20", "raise 30", "raise 40")
    with pytest.raises(IllegalMove, match="bet_cap"):
        game.play(0, "raise 50")
    assert raises(play(game, "call")) == (10, 10)
    assert raises(play(game, "check", "check")) == (20, 20)


def test_fixed_limit_sizes_and_cap_are_options():
    game = holdem([1000] * 2, betting="fixed_limit", small_bet=4, big_bet=50, bet_cap=2)
    assert raises(play(game, "raise 14")) is None
    assert raises(play(game, "call", "check", "check")) == (50, 50)


# All-ins


def test_short_all_in_does_not_reopen_betting():
    game = play(on_the_flop([1000, 150, 1000]), "raise 100", "raise 150")
    assert raises(game) == (250, 1000)
    assert play(game, "call").moves(0) == ["fold", "call"]
    with pytest.raises(IllegalMove, match="short all-in does not reopen"):
        game.play(0, "raise 250")


def test_short_all_in_does_not_reopen_betting_for_a_seat_that_checked():
    game = play(on_the_flop([1000, 4, 1000]), "check", "raise 4")
    assert raises(game) == (14, 1000)
    assert play(game, "call").moves(0) == ["fold", "call"]


def test_short_all_ins_add_up_to_a_full_raise_only_for_seats_that_faced_them_all():
    game = on_the_flop([1000, 150, 1000, 200, 1000])
    play(game, "raise 100", "raise 150", "call", "raise 200", "call")
    assert raises(game) == (300, 1000)
    assert play(game, "call").moves(2) == ["fold", "call"]


@pytest.mark.parametrize(("all_in", "fresh", "bettor"), [(14, 20, None), (15, 25, (25, 25))])
def test_in_fixed_limit_half_a_bet_is_a_full_one(all_in, fresh, bettor):
    game = on_the_flop([1000, all_in, 1000], betting="fixed_limit")
    assert raises(play(game, "raise 10", f"raise {all_in}")) == (fresh, fresh)
    assert raises(play(game, "call")) == bettor


def test_nobody_raises_when_every_opponent_is_all_in_and_the_board_is_still_dealt():
    game = play(holdem([1000, 300]), "raise 300")
    assert (game.moves(0), game.ranges(0)) == (["fold", "call"], {})
    assert play(game, "call").view(None).zones["board"] == DRY_BOARD.split()


def test_a_short_seat_pays_its_ante_first_and_the_price_stays_the_big_blind():
    game = play(holdem([1000, 5, 1000], ante=2), "call")
    assert (fact(game, "bets"), fact(game, "pot")) == ([5, 3, 10], 24)


def test_a_small_blind_that_covers_an_all_in_big_blind_is_not_asked():
    game = holdem([4, 1000])
    assert (game.over, announced(game, "refund"), fact(game, "stacks")) == (
        True,
        [(1, 1)],
        [8, 996],
    )


def test_hands_in_which_nobody_has_a_choice_play_themselves():
    options = {"stack": 5, "hands": 2000, "reset_stacks": True}
    game = new_game("texas_holdem", seats=2, seed=1, options=options)
    assert (game.over, fact(game, "deal_count")) == (True, 2000)


# Pots


def test_side_pots_go_to_the_best_hand_that_paid_them_in_full():
    game = play(holdem([100, 300, 600, 1000]), "raise 600", "call", "call", "call")
    assert announced(game, "pot") == [(0, 400), (1, 600), (2, 600)]
    assert fact(game, "stacks") == [400, 600, 600, 400]


def test_side_pots_hold_the_chips_of_folded_seats_but_not_an_uncalled_bet():
    game = play(holdem([50, 1000, 1000]), "raise 80", "call", "call", "check", "raise 500", "fold")
    assert (announced(game, "refund"), announced(game, "pot")) == ([(2, 500)], [(0, 150), (2, 60)])


def test_a_seat_all_in_for_part_of_its_ante_wins_only_that_much_from_each():
    game = check_down(play(holdem([3, 1000, 1000], ante=5), "call", "check"))
    assert announced(game, "pot") == [(0, 9), (1, 24)]


def test_an_ante_paid_for_the_whole_table_goes_to_the_main_pot():
    game = check_down(play(holdem([10, 1000, 1000], antes=[0, 15, 0]), "call", "call", "check"))
    assert (fact(game, "stacks"), game.scores) == ([45, 975, 990], [35, -25, -10])


def test_odd_chips_go_singly_from_the_left_of_the_button():
    game = holdem([1000] * 4, board=ROYAL_BOARD)
    check_down(play(game, "call", "call", "fold", "check"))
    assert announced(game, "pot") == [(1, 12), (2, 12), (3, 11)]


def test_odd_chips_are_counted_pot_by_pot():
    game = holdem([1000, 1000, 1000, 11], hole=("As Kh", "Ah Ks", "Qs Jh", "Qh Js"), ante=1)
    check_down(play(game, "raise 21", "call", "call", "call"))
    assert announced(game, "pot") == [(0, 22), (1, 22), (0, 17), (1, 16)]


def test_a_showdown_shows_every_live_hand_and_no_folded_one():
    game = check_down(play(holdem([1000] * 3), "fold", "call", "check"))
    shown = {card for event in game.events(None) for card in event.cards}
    assert shown == {"??", "As", "Ah", "Ks", "Kh", *DRY_BOARD.split()}


def test_a_sole_live_seat_wins_without_showing():
    game = play(holdem([1000] * 3), "raise 30", "fold", "fold")
    assert game.scores == [-5, -10, 15]
    assert {card for event in game.events(None) for card in event.cards} == {"??"}


@given(
    stacks=st.lists(st.integers(1, 200), min_size=2, max_size=10),
    betting=st.sampled_from(LIMITS),
    ante=st.integers(0, 7),
    seed=st.integers(),
)
def test_chips_are_conserved(stacks, betting, ante, seed):
    rng = Random(seed)
    for _ in range(5):
        game = holdem(
            stacks, hole=None, seed=str(rng.random()), betting=betting, ante=ante, hands=9
        )
        while True:
            facts = game.view(None).facts
            assert sum(facts["stacks"]) + facts["pot"] == sum(stacks)
            assert min(facts["stacks"]) >= 0
            if game.over:
                break
            play(game, random_move(game, game.to_act[0], rng))
        assert facts["totals"] == [
            now - was for now, was in zip(facts["stacks"], stacks, strict=True)
        ]


# The table


def test_elimination_ranks_by_the_larger_stack_and_equal_stacks_share_a_place():
    game = play(holdem([1000, 300, 200, 300, 100]), "raise 200", "raise 300", *["call"] * 3)
    assert fact(game, "places") == [None, 2, 4, 2, 5]
    assert game.scores == [900, -1001, -1003, -1001, -1004]


def test_elimination_in_a_later_hand_ranks_higher_than_a_larger_stack():
    game = play(holdem([5000, 40, 900], hands=100), "raise 900", "call", "fold")
    assert (game.over, game.scores[2]) == (False, -1001)
    while not game.over:
        play(game, "fold" if game.to_act == [1] else "raise 20")
    assert (game.scores, game.capped) == ([940, -1001, -1002], False)


def test_reset_stacks_keeps_everybody_in_and_adds_up_the_winnings():
    game = play(holdem([1000] * 2, hands=2, reset_stacks=True), "raise 1000", "call")
    assert (fact(game, "stacks"), game.scores) == ([995, 990], [1000, -1000])
    assert (play(game, "fold").over, game.scores) == (True, [995, -995])


@pytest.mark.parametrize("blinds", ["10", "10/5", "0/10", "5/10/20", "a/b", "1/" + "9" * 10])
def test_bad_blinds_are_refused(blinds):
    with pytest.raises(BadSetup, match="it takes small/big"):
        new_game("texas_holdem", options={"blinds": blinds})


def test_a_stack_deep_enough_for_endless_raising_is_refused():
    with pytest.raises(BadSetup, match="at most 10000 times the least bet of 10"):
        new_game("texas_holdem", options={"stack": 100_001})
