import pytest

from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.rummy.hand_melds_deals import deal, draw_and_throw, listed, share_gone_out

SETS = "9c 9d 9h Jc Jd Js Kc Kh Ks"
WINNER = f"2h 3h 4h 5h {SETS}"
TWO_RUNS = "2h 3h 4h 5h 9c 9d 9h Jc Jd Js Qs Ks As"
JUNK = "2c 2d 4c 4d 6s 6h 8s 8h Tc Td Qc Qd Ac"  # 90


def table(*hands, cut="7c", upcard="3s", **options):
    """Sevens are wild unless another card is cut, and Kd is on top of the stock."""
    return deal("indian_rummy", hands, f"{cut} {upcard} Kd", **{"deals": 1, **options})


def declared(hand, other=JUNK, **options):
    return play(table(hand, other, **options), "draw", "declare Kd")


@pytest.mark.parametrize(("cut", "wild"), [("7c", "7"), ("Jk", "A")])
def test_the_cut_card_is_set_aside_and_names_the_wild_rank(cut, wild):
    view = table(WINNER, JUNK, cut=cut).view(None)
    assert (view.zones["cut"], view.zones["discards"], view.facts["wild_rank"]) == (
        [cut],
        ["3s"],
        wild,
    )


@pytest.mark.parametrize(
    "hand",
    [
        pytest.param(f"5h 6h 7h 8h {SETS}", id="a wild card in its own place is pure"),
        pytest.param(f"Qh Kh Ah Jk {SETS}", id="the ace is high"),
        pytest.param("2h 3h 4h 9c 9d 9h 9s Jc Jd Js Jh Jk 7s", id="spare wild cards need no meld"),
        pytest.param("2h 3h 4h 2h 3h 4h 9c Jk 7s Jc Jd Js Jh", id="duplicates make two runs"),
    ],
)
def test_a_hand_that_may_declare(hand):
    assert declared(hand).over


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        pytest.param(f"5h 6h 7s 8h {SETS}", "no pure run", id="a wild card of another suit"),
        pytest.param(f"Kh Ah 2h Jk {SETS}", "no pure run", id="round the corner"),
        pytest.param(
            "2h 3h 4h 5h 9c 9c 9h Jc Jd Js Kc Kh Ks", "9c 9c 9h unmelded", id="duplicates in a set"
        ),
        pytest.param("2h 3h 4h 5h 6h 9c 9d 9h 9s 9s Jc Jd Js", "9s unmelded", id="a set of five"),
    ],
)
def test_a_hand_that_may_not_declare(hand, reason):
    with pytest.raises(IllegalMove, match=reason):
        declared(hand)


def test_min_runs_asks_for_a_second_run():
    assert declared(TWO_RUNS, min_runs=2).over
    assert declared("2h 3h 4h 5h 6h 7h 9c 9d 9h Jc Jd Js Jh", min_runs=2).over
    with pytest.raises(IllegalMove, match="no second run"):
        declared(WINNER, min_runs=2)
    assert listed(play(table(f"2h 3h 4h Jk {SETS}", JUNK, min_runs=2), "draw"), "declare") == []


@pytest.mark.parametrize(
    ("hand", "min_runs", "penalty"),
    [
        pytest.param("2c 3c 4c 6c 6d 6s 8s 8h Jk Ad Qh 2s 5d", 1, 27, id="unmelded cards only"),
        pytest.param("2c 3c 4c 6c 6d 6s 8c 8h 8d Ah Qd 2s 5d", 2, 69, id="too few runs"),
        pytest.param("2c 3c 7h 6c 6d 6s 8s 8h 8d Ad Jk 2s 5d", 1, 64, id="no pure run"),
        pytest.param(JUNK, 1, 80, id="the most"),
    ],
)
def test_the_charge_for_a_losing_hand(hand, min_runs, penalty):
    assert declared(TWO_RUNS, hand, min_runs=min_runs).scores == [0, -penalty]


def test_max_penalty_is_an_option():
    assert declared(WINNER, max_penalty=100).scores == [0, -90]


def test_a_wild_card_is_taken_only_as_the_upcard_on_the_first_turn():
    game = play(table(WINNER, JUNK, upcard="7d"), "take", "discard 2h")
    play(game, "take", "discard Ac", "draw", "discard 7d")
    with pytest.raises(IllegalMove, match="a wild card can be taken only"):
        game.play(1, "take")


def test_the_duplicate_of_a_taken_card_is_not_thrown_even_to_declare():
    game = play(table(WINNER, JUNK, upcard="3h"), "take")
    assert "3h" not in listed(game, "discard") + listed(game, "declare")


def test_a_blocked_deal_charges_everybody():
    game = draw_and_throw(table(f"2h 3h 4h 6d {SETS}", JUNK, max_turns=2), 2)
    assert (game.over, game.capped, game.scores) == (True, True, [-6, -80])


def test_the_pile_is_restocked_without_the_cut_card():
    game = draw_and_throw(table(WINNER, JUNK, restocks=1), 78 + 78)
    assert game.view(None).zones["cut"] == ["7c"]
    assert (game.over, game.view(None).facts["restocked"]) == (False, 1)
    assert play(game, "draw").scores == [0, -80]


def test_dropping_costs_20_at_once_or_40_later_and_the_survivor_nothing():
    game = new_game("indian_rummy", 3, 1, {"drops": True, "deals": 2}, dealer=2)
    play(draw_and_throw(game), "drop")
    assert draw_and_throw(game, 2).to_act == [2]
    assert play(game, "drop").scores == [0, -20, -40]
    assert game.view(None).facts["dropped"] == [0, 0, 0]


def test_nobody_drops_after_drawing_or_without_the_option():
    with pytest.raises(IllegalMove, match="`drops` is off"):
        play(table(WINNER, JUNK), "drop")
    with pytest.raises(IllegalMove, match="already drawn"):
        play(table(WINNER, JUNK, drops=True), "draw", "drop")


@pytest.mark.parametrize(("seats", "options"), [(4, {}), (6, {"min_runs": 2})])
def test_basic_declares_in_most_deals(seats, options):
    assert share_gone_out("indian_rummy", seats, 3, options) > 0.8
