import pytest

from tests.engine.driving import play
from tests.engine.games.rummy.hand_melds_deals import deal, listed, share_gone_out

MELDS = "4h 5h 6h 9c 9d 9s Jc Qc Kc"
JUNK = "As 2d 4c 5s 6d 8c Td Js Qh Ks"  # 66


def drawn(upcard, last, other=JUNK, **options):
    game = deal("oklahoma_gin", [f"{MELDS} {last}", other], f"{upcard} Kd", **options)
    return play(game, "pass", "pass", "draw")


@pytest.mark.parametrize(("upcard", "limit"), [("Qd", 10), ("Ts", 10), ("7d", 7), ("Ad", 0)])
def test_the_first_upcard_sets_the_limit(upcard, limit):
    assert drawn(upcard, "2c").view(None).facts["knock_limit"] == limit


def test_the_limit_outlasts_the_upcard():
    game = deal("oklahoma_gin", [f"{MELDS} 4d", JUNK], "3d Kd 3s")
    play(game, "pass", "take", "discard Ks", "draw")
    assert listed(game, "knock") == []
    play(game, "discard Kd", "take", "discard Qh", "draw")
    assert listed(game, "knock") == ["4d"]


def test_an_ace_means_gin_unless_the_option_is_off():
    assert listed(drawn("Ad", "Ac"), "knock") == []
    assert listed(drawn("Ad", "7h"), "knock") == ["Kd"]
    assert listed(drawn("Ad", "Ac", ace_means_gin=False), "knock") == ["Kd"]


@pytest.mark.parametrize(
    ("upcard", "on", "times"), [("3s", True, 2), ("3d", True, 1), ("3s", False, 1)]
)
def test_a_spade_doubles_the_bonus_too(upcard, on, times):
    assert play(drawn(upcard, "7h", spades_double=on), "knock Kd").scores == [times * (25 + 66), 0]


def test_an_undercut_is_doubled_as_well():
    game = drawn("8s", "8d", "2c 2d 2s Ts Js Qs Ac Ad Ah 3d", spades_double=True)
    assert play(game, "knock Kd").scores == [0, 2 * (25 + 5)]


def test_basic_knocks_in_most_deals():
    assert share_gone_out("oklahoma_gin", 2, 4, {}) > 0.8
