from itertools import combinations, pairwise
from random import Random

import pytest

from cardpit_engine.cards import ACE, JOKER, KING, PACK, RANK, cards
from cardpit_engine.errors import IllegalMove
from cardpit_engine.games.casino.house_way import house_way
from cardpit_engine.games.casino.pai_gow_hands import FIVE_ACES, hand_value, splits
from cardpit_engine.hands.high import Category, strength
from tests.engine.driving import dealt, play
from tests.engine.games.casino.rounds import basics_move, cards_in, one_round, result

DEALERS = "9c 9d Kc Qd 7c 4d 2c"  # set as a pair of nines, with K-Q low


def value(hand, wheel_second=True):
    return hand_value(cards(hand), wheel_second)


def staked(hand, dealers=DEALERS, **options):
    return play(one_round("pai_gow_poker", dealt(hand, dealers), **options), "bet 100")


@pytest.mark.parametrize(
    ("with_joker", "same"),
    [
        pytest.param("Jk Kc Kd 7h 2s", "As Kc Kd 7h 2s", id="it pairs nothing but aces"),
        pytest.param("Jk Ac Kd Kh 2s", "As Ac Kd Kh 2s", id="it pairs an ace"),
        pytest.param("Jk 9c 9d 9h 9s", "As 9c 9d 9h 9s", id="it makes no five nines"),
        pytest.param("Jk 6c 7d 8h 9s", "Ts 6c 7d 8h 9s", id="the higher end of a straight"),
        pytest.param("Jk 2c 3d 4h 5s", "As 2c 3d 4h 5s", id="the wheel, which is higher"),
        pytest.param("Jk Ah Kh 7h 2h", "Qh Ah Kh 7h 2h", id="the highest missing from a flush"),
        pytest.param("Jk 5h 6h 8h 9h", "7h 5h 6h 8h 9h", id="a straight flush before a flush"),
        pytest.param("Jk Kh", "As Kd", id="an ace in the low hand"),
    ],
)
def test_the_joker_is_an_ace_or_completes_a_straight_or_flush(with_joker, same):
    assert value(with_joker) == value(same)


def test_five_aces_beat_a_royal_flush():
    assert value("Ac Ad Ah As Jk") > value("As Ks Qs Js Ts")


@pytest.mark.parametrize("suit", "hs", ids=["straights", "straight flushes"])
def test_the_wheel_is_second_or_else_last(suit):
    top, king, six = f"As Ks Qs Js T{suit}", f"Ks Qs Js Ts 9{suit}", f"6s 5s 4s 3s 2{suit}"
    wheel, either = f"As 5s 4s 3s 2{suit}", f"Jk 5s 4s 3s 2{suit}"
    assert value(top) > value(wheel) > value(king)
    assert value(either, False) == value(six, False) > value(wheel, False)


def test_without_joker_and_second_wheel_hands_rank_as_in_poker(thorough):
    rng = Random(1)
    hands = sorted(
        (rng.sample(PACK, 5) for _ in range(200_000 if thorough else 5000)), key=strength
    )
    for lower, higher in pairwise(hands):
        assert hand_value(lower, False) <= hand_value(higher, False)
        assert (hand_value(lower, False) < hand_value(higher, False)) == (
            strength(lower) < strength(higher)
        )


@pytest.mark.parametrize(
    ("hand", "low", "won"),
    [
        pytest.param("Th Ts Ah 3s 8h 5s 2h", "Ah 8h", 95, id="both pays 19 to 20"),
        pytest.param("Th Ts Ah 3s 8h 5s 2h", "8h 5s", 0, id="one pushes"),
        pytest.param("3h 3s Jh Ts 8h 5s 2h", "Jh Ts", -100, id="neither loses"),
        pytest.param("Th Ts Kh Qs 8h 5s 2h", "Kh Qs", 0, id="a tied low hand is lost"),
        pytest.param("9h 9s Kh Qs 7h 4s 2h", "Kh Qs", -100, id="two ties lose"),
    ],
)
def test_payouts(hand, low, won):
    assert result(play(staked(hand), f"set {low}")) == won


def test_wheel_second_decides_a_showdown():
    def won(**options):
        game = staked("Ah 2s 3h 4s 5h Ts 9h", "9c Td Jc Qd Kc 3d 2c", **options)
        return result(play(game, "set Ts 9h"))

    assert (won(), won(wheel_second=False)) == (95, 0)


def test_the_five_cards_must_outrank_the_two():
    game = staked("Ah Js 8h 6s 5h 3s 2h")
    assert len(game.moves(0)) == 15
    with pytest.raises(IllegalMove, match="must outrank"):
        game.play(0, "set Ah 2h")
    for mistake in ("set 2h", "set 2h 2h", "set 2h Kc", "set 2h 3s 5h"):
        with pytest.raises(IllegalMove, match="name two of 2h 3s"):
            game.play(0, mistake)


def test_five_cards_outrank_two_that_match_their_leading_ones():
    assert "set 8h 8s" in staked("8h 8s 8c 8d 5h 3s 2h").moves(0)
    assert value("Ac Kd 4h 3s 2c") > value("Ah Ks")


def test_a_low_hand_is_private_until_the_showdown():
    order = dealt("Th Ts Ah 3s 8h 5s 2h", "Ac Ad Kd Qs 6c 4h 3c", DEALERS)
    game = one_round("pai_gow_poker", order, seats=2)
    play(game, "bet 20", "bet 20", "set Ah 8h")
    assert cards_in(game, "low0", 1) == "?? ??"
    assert [event.move for event in game.events(1) if event.move][-1] == "set ?? ??"
    assert cards_in(play(game, "set Kd Qs"), "low0", 1) == "8h Ah"


@pytest.mark.parametrize(
    ("seven", "low"),
    [
        ("Ac Ad Ah As Jk Kc Kd", "Kc Kd"),
        ("Ac Ad Ah As Jk Qc Qd", "Ac Ad"),
        ("Kc Kd Kh Ks 2c 2d 9h", "2c 2d"),
        ("3c 3d 3h 3s 9c 9d 9h", "9c 9d"),
        ("6c 6d 6h 6s Kc 9d 2h", "Kc 9d"),
        ("7c 7d 7h 7s Kc 9d 2h", "7c 7d"),
        ("Tc Td Th Ts Jk 9d 2h", "Ac 9d"),
        ("Jc Jd Jh Js Ac 9d 2h", "Jc Jd"),
        ("9c 9d 9h 4s 4c 4d Ah", "9c 9d"),
        ("Kc Kd Kh 4s 4c Qd Ah", "4c 4d"),
        ("2c 2d 2h 4s 4c 9d 9h", "9c 9d"),
        ("2c 2d 4h 4s Ac Jk 9h", "Ac Ad"),
        ("6c 6d 2h 2s Kc 9d 8h", "Kc 9d"),
        ("7c 7d 2h 2s Kc 9d 8h", "2c 2d"),
        ("Tc Td 2h 2s Ac 9d 5h", "Ac 9d"),
        ("Jc Jd 2h 2s Ac 9d 5h", "2c 2d"),
        pytest.param("9c 9d 8h 8s 7c 6d 5h", "8c 8d", id="two pairs come before a straight"),
        pytest.param("9c 8d 7h 6s 5c 4d 3h", "9c 8d", id="the lowest straight stays"),
        pytest.param("9h 8h 7h 6h 5h 2h Ac", "Ac 9d", id="a better low breaks a straight flush"),
        pytest.param("9c 9d 9h 8s 7c 6d 5h", "9c 9d", id="a pair beside a straight"),
        pytest.param("Ac Jk 2d 3h 4s 9c Kd", "Kc 9d", id="the joker completes a straight"),
        ("Kc Kd Kh 9s 7c 4d 2h", "9c 7d"),
        ("Ac Ad Jk 9s 7c 4d 2h", "Ac 9d"),
        ("4c 4d Ah Qs 9c 7d 2h", "Ac Qd"),
        ("Ac Qd Th 8s 6c 4d 2h", "Qc Td"),
    ],
)
def test_the_house_way(seven, low):
    assert hand_value(house_way(cards(seven), True), True) == value(low)


def test_the_house_keeps_the_joker_high_where_it_makes_a_straight():
    assert JOKER not in house_way(cards("Ac Ad Ah Jk Kc Qd Jh"), True)


def test_the_house_way_is_always_a_legal_split(thorough):
    rng = Random(1)
    for _ in range(20_000 if thorough else 1000):
        # A pack of few ranks makes the rare lines common.
        ranks = rng.sample(range(2, ACE + 1), rng.randint(2, 13))
        seven = rng.sample([JOKER, *(card for card in PACK if RANK[card] in ranks)], 7)
        assert house_way(seven, True) in [split.low_cards for split in splits(seven, True)]


def test_the_dealer_and_basic_both_set_the_house_way():
    game = staked("Th Ts Ah 3s 8h 5s 2h")
    assert basics_move(game) == "set 8h Ah"
    assert cards_in(play(game, "set 8h Ah"), "house_low") == "Qd Kc"


@pytest.mark.slow
def test_the_best_seven_card_hands_give_the_published_counts():
    def kind(five):
        category, ranks = hand_value(five, True)
        royal = category == Category.STRAIGHT_FLUSH and ranks[:2] == (ACE, KING)
        return Category.ROYAL_FLUSH if royal else category

    published = {
        FIVE_ACES: 1_128,
        Category.ROYAL_FLUSH: 26_132,
        Category.STRAIGHT_FLUSH: 184_832,
        Category.FOUR_OF_A_KIND: 307_472,
    }
    pack, best = (*PACK, JOKER), {}
    for five in combinations(pack, 5):
        if (made := kind(five)) in published:
            for two in combinations({*pack} - {*five}, 2):
                seven = bytes(sorted(five + two))
                best[seven] = max(made, best.get(seven, made))
    assert {made: [*best.values()].count(made) for made in published} == published
