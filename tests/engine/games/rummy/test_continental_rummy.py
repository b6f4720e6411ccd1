import pytest

from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.rummy.hand_melds_deals import deal, draw_and_throw, listed, share_gone_out

TWELVE = "3h 4h 5h 3h 4h 5h 8h 9h Th Jc Qc Kc"
JUNK = "3s 3s 6s 6s 9s 9s Qs Qs 3d 3d 6d 6d 9d 9d Qd"
MORE_JUNK = "4s 4s 7s 7s Ts Ts Ks As 4d 4d 7d 7d Td Td Qd"


def table(hand, **options):
    return deal("continental_rummy", [hand, JUNK, MORE_JUNK], "Js Kd 8s 8c Ks", **options)


def gone_out(hand, **options):
    return play(table(hand, **options), "draw", "go_out Kd")


@pytest.mark.parametrize(("seats", "packs"), [(2, 2), (5, 2), (6, 3), (8, 3), (9, 4), (12, 4)])
def test_more_seats_use_more_packs(seats, packs):
    zones = new_game("continental_rummy", seats, 1).view(None).zones
    assert len(zones["stock"]) == 54 * packs - 15 * seats - 1


def test_a_hand_dealt_complete_still_draws_and_then_scores_one():
    assert table(f"{TWELVE} Ac 2c 3c").moves(0) == ["draw", "take"]
    game = gone_out(f"{TWELVE} Ac 2c 3c")
    assert (game.over, game.scores) == (True, [1, 0, 0])


def test_sets_do_not_count():
    with pytest.raises(IllegalMove, match="8c 8d 8s outside runs"):
        gone_out(f"{TWELVE} 8c 8d 8s")


def test_runs_do_not_turn_the_corner():
    with pytest.raises(IllegalMove, match="2c outside runs"):
        gone_out(f"{TWELVE} Tc Ac 2c")


def test_wild_cards_join_runs_and_one_natural_card_is_enough():
    assert gone_out(f"{TWELVE} Jk Jk Jk").over
    assert gone_out(f"{TWELVE} 8d Jk Jk").over


def test_deuces_are_wild_only_by_option():
    assert listed(play(table(f"{TWELVE} 8d 2s 2c"), "draw"), "go_out") == []
    assert gone_out(f"{TWELVE} 8d 2s 2c", deuces_wild=True).over


def test_classic_patterns_refuse_three_runs_of_five():
    fives = "3h 4h 5h 6h 7h 3c 4c 5c 6c 7c 9c Tc Jc Qc Kc"
    assert gone_out(fives).over
    with pytest.raises(IllegalMove, match="3-3-3-3-3, 4-4-4-3 or 5-4-3-3"):
        gone_out(fives, patterns="classic")


@pytest.mark.parametrize(
    "hand",
    [
        f"{TWELVE} Ac 2c 3c",
        "3h 4h 5h 6h 7h 8h 9h Th 3c 4c 5c Jk Jc Qc Kc",
        "3h 4h 5h 6h 7h 3c 4c 5c 6c 9h Th Jh Jc Qc Kc",
    ],
)
def test_classic_patterns_allow_each_of_the_three(hand):
    assert gone_out(hand, patterns="classic").over


@pytest.mark.parametrize(
    ("hand", "options", "each"),
    [
        pytest.param(f"{TWELVE} Ac 2c 3c", {}, 1 + 10, id="no wild card"),
        pytest.param(f"{TWELVE} 8d Jk Jk", {}, 1 + 2 * 2, id="jokers"),
        pytest.param(f"{TWELVE} Ac 2c 3c", {"deuces_wild": True}, 1 + 1, id="a wild deuce"),
        pytest.param("3h 4h 5h 3h 4h 5h 8h 9h Th Jh Qh Kh 6h 7h Jk", {}, 1 + 2 + 10, id="one suit"),
    ],
)
def test_bonuses_are_collected_from_each_opponent(hand, options, each):
    assert gone_out(hand, bonuses=True, **options).scores == [2 * (each + 7), -each - 7, -each - 7]
    later = draw_and_throw(table(hand, bonuses=True, **options), 3)
    assert play(later, "draw", "go_out Ks").scores == [2 * each, -each, -each]


def test_a_blocked_deal_scores_nothing_and_counts_as_a_deal():
    game = draw_and_throw(table(f"{TWELVE} Ac 2c 3c", max_turns=1, deals=2, bonuses=True))
    assert not game.over
    assert (draw_and_throw(game).over, game.scores) == (True, [0, 0, 0])


def test_the_table_is_capped_when_max_turns_ends_its_last_deal():
    game = draw_and_throw(table(f"{TWELVE} Ac 2c 3c", max_turns=2, deals=1), 2)
    assert (game.over, game.capped) == (True, True)


def test_going_out_on_the_last_turn_allowed_is_not_capped():
    game = gone_out(f"{TWELVE} Ac 2c 3c", max_turns=1, deals=1)
    assert (game.over, game.capped) == (True, False)


def test_a_last_deal_blocked_by_the_stock_is_not_capped():
    game = table(f"{TWELVE} Ac 2c 3c", restocks=0, deals=1)
    draw_and_throw(game, len(game.view(None).zones["stock"]))
    assert (play(game, "draw").over, game.capped) == (True, False)


@pytest.mark.parametrize(
    ("seats", "options"), [(4, {}), (4, {"patterns": "classic"}), (12, {"deuces_wild": True})]
)
def test_basic_goes_out_in_most_deals(seats, options):
    assert share_gone_out("continental_rummy", seats, 6, options) > 0.8
