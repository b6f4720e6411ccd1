import pytest

from cardpit_engine.cards import cards
from tests.engine.driving import house_game, play
from tests.engine.games.party.positions import (
    announced,
    arranged,
    faces_seen,
    facts,
    sizes,
    zone_cards,
)


def battle(ours, theirs, seed=1, **options):
    """Fight one battle between these piles, which are given top card first."""
    pile0, pile1 = (" ".join(reversed(pile.split())) for pile in (ours, theirs))
    return play(arranged("war", 2, options, seed=seed, pile0=pile0, pile1=pile1), "flip", "flip")


def test_aces_are_high_and_captures_go_underneath_shuffled():
    piles = {tuple(zone_cards(battle("Ac 2c", "Kc 3c", seed), "pile0")) for seed in range(12)}
    assert piles == {tuple(cards("Ac Kc 2c")), tuple(cards("Kc Ac 2c"))}


def test_a_war_moves_ten_cards_and_shows_only_four():
    game = battle("7c Ac Ad Ah 2c 9c", "7d 3c 3d 3h 4c 9d")
    assert sizes(game, "pile") == [1, 11]
    assert faces_seen(game, 1) == {"7c", "7d", "2c", "4c"}


def test_a_second_tie_keeps_the_stakes_and_is_still_one_battle():
    game = battle("7c 2c 8c 2d Kc 9c", "7d 3c 8d 3d Qc 9d", war_cards=1)
    assert (sizes(game, "pile"), facts(game)["battles"]) == ([11, 1], 1)


def test_a_short_seat_turns_up_its_last_card():
    assert sizes(battle("7c 2c Kc", "7d Ac Ad Ah Qc 9d"), "pile") == [8, 1]


def test_a_seat_with_no_cards_stands_by_its_exposed_one_through_further_ties():
    game = battle("7c", "7d 2c 2d 2h 7h 3c 3d 3h 6c 9d")
    assert (sizes(game, "pile"), len(announced(game, "war"))) == ([10, 1], 2)


def test_a_tie_with_no_cards_left_is_a_draw():
    game = battle("7c 2c 8c", "7d 8d")
    assert (game.over, game.capped, game.scores) == (True, False, [1, 1])


@pytest.mark.parametrize(
    ("ours", "theirs", "scores"),
    [
        ("7c Ac Ad Ah", "7d 2c 2d 2h 2s", [0, 2]),
        ("7c 2c 2d", "7d Ac", [2, 0]),
        ("7c 2c", "7d Ac", [1, 1]),
    ],
)
def test_with_short_war_lose_the_shorter_seat_loses(ours, theirs, scores):
    game = battle(ours, theirs, short_war="lose")
    assert (game.over, game.scores) == (True, scores)


def test_with_short_war_lose_four_cards_are_enough():
    game = battle("7c 2c 2d 2h Ac", "7d 3c 3d 3h Kc 9d", short_war="lose")
    assert (game.over, sizes(game, "pile")) == (False, [10, 1])


@pytest.mark.parametrize("target", [27, 52])
def test_holding_target_cards_wins(target):
    game = house_game("war", ["basic"] * 2, "target", {"target_cards": target})
    assert (sizes(game, "pile")[game.scores.index(2)] >= target, game.capped) == (True, False)
    assert (facts(game)["battles"] == 1) == (target == 27)


@pytest.mark.parametrize(("theirs", "scores"), [("Kc 3c", [2, 0]), ("Kc 3c 4c 5c", [1, 1])])
def test_at_max_battles_the_larger_pile_wins(theirs, scores):
    game = battle("Ac 2c", theirs, max_battles=1)
    assert (game.capped, game.scores) == (True, scores)
