import pytest

from cardpit_engine.errors import IllegalMove
from tests.engine.driving import dealt, play
from tests.engine.games.poker.tables import announced, check_down, fact, one_hand, raises, shown

HANDS = ("As 9d 7c 4h 2c", "Ks Kh 8c 5d 3s", "Qs Jh 8d 6c 3d")


def draw(stacks=(1000, 1000, 1000), **options):
    return one_hand("five_card_draw", stacks, f"{dealt(*HANDS)} Ah Ad Tc Td", **options)


def at_the_draw(**options):
    return check_down(draw(**options), until="draw")


def test_eldest_opens_both_rounds_with_the_small_bet_and_then_the_big_one():
    game = draw()
    assert (game.to_act, raises(game), fact(game, "pot")) == ([0], (10, 10), 6)
    check_down(game, until="after_draw")
    assert (game.to_act, raises(game)) == ([0], (20, 20))


@pytest.mark.parametrize(("betting", "totals"), [("no_limit", (10, 998)), ("pot_limit", (10, 10))])
def test_the_least_bet_is_ten_even_when_the_pot_is_smaller(betting, totals):
    assert raises(draw(betting=betting)) == totals


def test_new_cards_come_at_once_and_others_learn_only_how_many():
    game = play(at_the_draw(), "discard 4h 2C")
    assert game.view(0).hand == ["7c", "9d", "Ad", "Ah", "As"]
    assert (fact(game, "drawn"), shown(game, 1)) == ([2, None, None], set(HANDS[1].split()))
    assert announced(check_down(game), "pot") == [(0, 6)]
    assert not {"4h", "2c"} & shown(game)


def test_a_bare_discard_keeps_the_hand():
    game = play(at_the_draw(), "discard")
    assert (set(game.view(0).hand), fact(game, "drawn")[0]) == (set(HANDS[0].split()), 0)


def test_all_in_seats_draw_and_folded_ones_do_not():
    game = play(draw([12, 1000, 1000]), "raise 10", "fold", "call")
    assert game.to_act == [0]
    assert play(game, "discard").to_act == [2]
    assert play(game, "discard").over


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("discard 9d 7c 4h 2c", "at most 3 cards"),
        ("discard Ks", "you do not hold Ks"),
        ("discard 2c 2c", "names a card twice"),
        ("check", "time to discard"),
    ],
)
def test_a_bad_draw_is_explained(move, reason):
    with pytest.raises(IllegalMove, match=reason):
        at_the_draw().play(0, move)


def test_four_with_ace_needs_the_ace_kept_and_shows_it():
    game = at_the_draw(four_with_ace=True)
    assert [move for move in game.moves(0) if len(move.split()) > 4] == ["discard 2c 4h 7c 9d"]
    assert shown(play(game, "discard 2c 4h 7c 9d")) == {"As"}
    with pytest.raises(IllegalMove, match="four if you keep an ace"):
        game.play(1, "discard Kh 8c 5d 3s")


def test_with_max_draw_five_any_cards_may_go_and_no_ace_is_shown():
    game = at_the_draw(max_draw=5, four_with_ace=True)
    assert len(game.moves(0)) == 32
    assert shown(play(game, "discard 2c 4h 7c 9d")) == set()


@pytest.mark.parametrize("seed", "12345")
def test_an_empty_stock_is_made_up_from_earlier_discards_but_not_the_seats_own(seed):
    game = check_down(one_hand("five_card_draw", [1000] * 6, seed=seed, max_draw=5), until="draw")
    thrown = set()
    for seat in range(4):
        thrown |= set(game.view(seat).hand)
        play(game, game.moves(seat)[-1])
    own = set(game.view(4).hand)
    new = set(play(game, game.moves(4)[-1]).view(4).hand)
    assert (len(new), len(new & thrown), new & own) == (5, 3, set())
    assert len(game.view(None).zones["discards"]) == 5
