import pytest

from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.poker.tables import announced, check_down, fact, raises, shown, stud_hand

# Two private cards, four upcards and the last private one. Seat 1 brings it in.
HANDS = ("As Ah 9c Tc Jd 3h 4h", "Ks Kh 2d 7c 8d Jh 5s", "Qs Qh 6c 6d 3c 4d 9s")


def stud(hands=HANDS, stacks=None, **options):
    return stud_hand("seven_card_stud", hands, stacks, **options)


def test_the_lowest_upcard_brings_it_in_with_aces_high_and_clubs_lowest():
    assert stud(["2h 3h Ac", "4h 5h 7d", "6h 8h 7c", "9h Th 7s"]).to_act == [2]


def test_the_bring_in_may_be_a_full_bet_but_not_a_check_or_a_fold():
    game = stud()
    assert (game.moves(1), announced(game, "ante")) == (
        ["bring_in", "raise 10"],
        [(0, 1), (1, 1), (2, 1)],
    )
    with pytest.raises(IllegalMove, match="you have to open third street"):
        game.play(1, "fold")
    with pytest.raises(IllegalMove, match="only the seat that opens"):
        play(game, "bring_in", "bring_in")


def test_a_bring_in_that_is_only_called_does_not_act_again():
    game = play(stud(), "bring_in", "call", "call")
    assert (fact(game, "phase"), fact(game, "pot")) == ("fourth", 12)


def test_completing_is_the_first_of_four_bets():
    game = play(stud(), "bring_in", "raise 10", "raise 20", "raise 30", "raise 40")
    assert game.moves(0) == ["fold", "call"]


def test_completing_reopens_the_betting_however_little_it_adds():
    game = play(stud(bring_in=9), "bring_in", "call", "raise 10")
    assert raises(game) == (20, 20)
    assert raises(play(game, "call")) == (20, 20)


def test_the_duty_passes_left_from_a_seat_all_in_for_its_ante():
    assert stud(stacks=[1000, 1, 1000]).moves(2) == ["bring_in", "raise 10"]


def test_a_short_bring_in_does_not_lower_the_price():
    game = stud(stacks=[1000, 2, 1000])
    assert game.moves(1) == ["bring_in"]
    assert fact(play(game, "bring_in", "call"), "bets") == [0, 1, 3]


def test_no_bring_in_is_posted_unless_two_seats_have_chips():
    game = stud(stacks=[1, 1000, 1])
    assert (game.over, announced(game, "pot")) == (True, [(2, 3)])


def test_a_bring_in_as_large_as_the_small_bet_is_refused():
    with pytest.raises(BadSetup, match="must be less than its small_bet"):
        new_game("seven_card_stud", options={"bring_in": 10})


def test_the_highest_upcards_open_and_the_bet_doubles_on_fifth_street():
    game = check_down(stud(), until="fourth")
    assert (game.to_act, raises(game)) == ([2], (10, 10))
    assert raises(check_down(game, until="fifth")) == (20, 20)


def test_four_of_a_straight_flush_count_only_as_high_cards():
    game = stud(["2c 3c 9h Th Jh Qh", "4c 5c Kd 2d 3s 7s"])
    assert check_down(game, until="sixth").to_act == [1]


def test_of_tied_upcards_the_seat_nearest_the_dealers_left_opens():
    game = stud(["2c 3c 4d 5d", "2h 3h Kc 9c", "2s 3s Ks 9s"])
    assert check_down(game, until="fourth").to_act == [1]


def test_an_all_in_opener_passes_the_duty_left_and_not_to_the_next_best():
    game = stud(["2c 3c 4d 5d", "2h 3h Kc 9c", "2s 3s As Ad"], [1000, 1000, 4])
    assert check_down(game, until="fourth").to_act == [0]


def test_a_folded_seats_upcards_stay_in_view_and_its_private_cards_stay_hidden():
    game = check_down(play(stud(), "bring_in", "fold"))
    assert game.view(None).zones["upcards2"] == ["6c"]
    assert not {"Qs", "Qh"} & shown(game)


def test_eight_live_seats_share_a_seventh_card_which_counts_towards_the_opening():
    hands = [
        "2c 3c Kc Kd 4c 9d",
        "2d 3d 5h 7h 9h Jh",
        "2s 3s 4d 6c 8c Tc",
        "2h 3h 4s 6d 8d Td",
        "Ac Ad 4h 6s 8s Ts",
        "As Ks 5c 7c 9c Jc",
        "Qc Qd 5d 7d 9s Jd",
        "Qs Kh 5s 7s 6h Js",
    ]
    game = check_down(stud(hands, then="Ah"), until="seventh")
    assert (game.view(None).zones["board"], len(game.view(0).hand)) == (["Ah"], 2)
    assert game.to_act == [1]
    assert announced(check_down(game), "pot") == [(1, 32)]


def test_the_odd_chip_goes_to_the_winner_with_the_highest_card():
    game = stud(["Ah Kh Qd Jc Tc 2c 3d", "As Kd Qc Jd Td 2d 3h", "4c 4d 6h 7s 9s 8h Qs"], ante=2)
    assert announced(check_down(game), "pot") == [(1, 8), (0, 7)]


def test_an_open_pair_lets_anyone_choose_the_big_bet_and_then_raises_are_big():
    game = play(check_down(stud(open_pair=True), until="fourth"), "check")
    assert list(game.ranges(0)["raise"]) == [10, 20]
    assert play(game, "raise 10").moves(1) == ["fold", "call", "raise 20", "raise 30"]
    assert list(play(game, "raise 30").ranges(2)["raise"]) == [50]


def test_an_all_in_for_more_than_the_small_bet_on_an_open_pair_is_a_big_one():
    game = check_down(stud(stacks=[1000, 1000, 19], open_pair=True), until="fourth")
    assert list(game.ranges(2)["raise"]) == [10, 15]
    assert raises(play(game, "raise 15")) == (35, 35)


def test_open_pair_changes_nothing_while_no_pair_shows():
    assert raises(check_down(stud(HANDS[:2], open_pair=True), until="fourth")) == (10, 10)
