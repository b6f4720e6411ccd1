import pytest

from cardpit_engine.errors import IllegalMove
from tests.engine.driving import play
from tests.engine.games.rummy.hand_melds_deals import deal, draw_and_throw, listed, share_gone_out

MELDS = "4h 5h 6h 9c 9d 9s Jc Qc Kc"
JUNK = "As 2d 4c 5s 6d 8c Td Js Qh Ks"  # 66, with no meld and nothing to lay off on MELDS


def drawn(hand, other=JUNK, card="Kd", **options):
    """Both seats have passed the upcard, and seat 0 has drawn."""
    game = deal("gin_rummy", [hand, other], f"Qd {card}", **options)
    return play(game, "pass", "pass", "draw")


def knocked(hand, other=JUNK, **options):
    return play(drawn(hand, other, **options), "knock Kd")


def test_the_upcard_is_offered_to_the_non_dealer_and_then_the_dealer():
    game = deal("gin_rummy", [f"{MELDS} 2c", JUNK], "Qd")
    assert (game.to_act, game.moves(0)) == ([0], ["take", "pass"])
    assert play(game, "pass").moves(1) == ["take", "pass"]
    assert "Qd" in play(game, "take").view(1).hand
    assert play(game, "discard Ks").moves(0) == ["draw", "take"]


def test_after_two_passes_the_non_dealer_must_draw():
    game = play(deal("gin_rummy", [f"{MELDS} 2c", JUNK], "Qd"), "pass", "pass")
    with pytest.raises(IllegalMove, match="both seats passed"):
        game.play(0, "take")
    assert draw_and_throw(game).moves(1) == ["draw", "take"]


def test_a_taken_card_is_not_thrown_back_even_to_knock():
    game = play(deal("gin_rummy", [f"{MELDS} 2c", JUNK], "Qd"), "take")
    assert listed(game, "knock") == ["2c"]
    for move in ("discard Qd", "knock Qd"):
        with pytest.raises(IllegalMove, match="you took Qd"):
            game.play(0, move)


def test_knocking_needs_ten_or_less_and_is_optional():
    game = drawn(f"{MELDS} Th")
    assert listed(game, "knock") == ["Kd", "Th"]
    assert len(listed(game, "discard")) == 11
    with pytest.raises(IllegalMove, match="deadwood of 11, and the limit is 10"):
        knocked("4h 5h 6h 7h 9c 9d 9s 9h Ac Th")


def test_an_ace_does_not_follow_a_king():
    assert listed(drawn("4h 5h 6h 7h 9c 9d 9s Qc Kc Ac"), "knock") == []


def test_a_knock_scores_the_difference_and_says_both_counts():
    game = knocked(f"{MELDS} 2c")
    assert game.scores == [64, 0]
    assert [(e.seat, e.amount) for e in game.events(None) if e.kind == "deadwood"] == [
        (0, 2),
        (1, 66),
    ]


def test_lay_offs_chain_along_a_run_but_never_attach_to_deadwood():
    game = knocked("4h 5h 6h 7h 9c 9d 9s 9h 2c 2d", "3h 2h Ah 2s Tc Jc Qc Kc 8h 5s")
    assert game.scores == [2 + 5 - 4, 0]


@pytest.mark.parametrize(
    "other",
    [
        pytest.param("7h 7c 7d 7s 8h Td Th Ts 2s 3d", id="a set spares a card to lay off"),
        pytest.param("9h Th Jh Kd Kh Ks 7c 7d 7s 5d", id="a run keeps a card that would fit"),
    ],
)
def test_the_defenders_melds_and_lay_offs_are_chosen_together(other):
    assert play(drawn(f"{MELDS} Ac", other, card="Qs"), "knock Qs").scores == [5 - 1, 0]


@pytest.mark.parametrize(
    ("other", "deadwood"),
    [("5c 5d 6c 6d Ts Js Qs Ks 9s 8s", 22), ("2s 3s 9c Tc Jc Qc Kc 9d 8h 7c", 29)],
    ids=["it fits the runs", "it fits the sets"],
)
def test_of_equal_arrangements_the_worst_for_the_defender_counts(other, deadwood):
    """The knocker has three runs or three sets, and the defender could lay off on only one kind."""
    game = knocked("2c 3c 4c 2d 3d 4d 2h 3h 4h As", other)
    assert game.scores == [deadwood - 1, 0]


def test_gin_bars_lay_offs_and_cannot_be_undercut():
    assert knocked(f"{MELDS} 7h", "8h 9h Ts Js Qs Ks Ac Ad Ah As").scores == [25 + 17, 0]
    melded = "2c 2d 2s Ts Js Qs Ac Ad Ah As"
    assert knocked(f"{MELDS} 7h", melded, undercut_on_tie=True).scores == [25, 0]


def test_an_undercut_scores_for_the_defender_and_the_knocker_deals_next():
    game = knocked(f"{MELDS} 8d", "2c 2d 2s Ts Js Qs Ac Ad Ah 3d")
    assert (game.scores, game.view(0).facts["dealer"]) == ([0, 25 + 5], 0)


@pytest.mark.parametrize(("usual", "scores", "dealer"), [(False, [0, 0], 1), (True, [0, 25], 0)])
def test_equal_deadwood_scores_only_with_undercut_on_tie(usual, scores, dealer):
    game = knocked(f"{MELDS} 3c", "2c 2d 2s Ts Js Qs Ac Ad Ah 3d", undercut_on_tie=usual)
    assert (game.scores, game.view(0).facts["dealer"]) == (scores, dealer)


def test_big_gin_is_an_option_worth_31():
    with pytest.raises(IllegalMove, match="`big_gin` is off"):
        play(drawn(f"{MELDS} 7h", card="8h"), "big_gin")
    with pytest.raises(IllegalMove, match="eleven melded cards"):
        play(drawn(f"{MELDS} 7h", big_gin=True), "big_gin")
    assert play(drawn(f"{MELDS} 7h", card="8h", big_gin=True), "big_gin").scores == [31 + 66, 0]


def test_the_deal_is_void_at_the_wall_unless_that_turn_knocks():
    game = play(deal("gin_rummy", [f"{MELDS} 2c", JUNK], "Qd"), "pass", "pass")
    draw_and_throw(game, 28)
    knocking = play(game.clone(), "draw")
    assert len(knocking.view(0).zones["stock"]) == 2
    assert listed(knocking, "knock")
    facts = draw_and_throw(game).view(0).facts
    assert (facts["deal_count"], facts["dealer"], game.scores) == (2, 1, [0, 0])


def test_reaching_the_target_ends_the_table_and_void_deals_count_towards_the_cap():
    won = knocked(f"{MELDS} 2c", target=64)
    assert (won.over, won.capped) == (True, False)
    assert not knocked(f"{MELDS} 2c", target=65).over
    void = play(drawn(f"{MELDS} 2c", max_turns=1, max_deals=1), "discard Kd")
    assert (void.over, void.capped, void.scores) == (True, True, [0, 0])


def test_basic_knocks_in_most_deals():
    assert share_gone_out("gin_rummy", 2, 4, {}) > 0.8
