import pytest

from cardpit_engine.cards import CARD, RANK
from cardpit_engine.game import new_game
from tests.engine.driving import dealt, house_game, play
from tests.engine.games.party.positions import announced, arranged, faces_seen, sizes, zone_cards


def position(*hands, seed=1, **options):
    zones = {f"hand{seat}": hand for seat, hand in enumerate(hands)}
    return arranged("old_maid", len(hands), options, seed=seed, **zones)


def dealt_to_eldest(hand, seed=1):
    """Eight seats, of which the eldest, seat 0, gets these seven cards."""
    rest = [face for face in CARD if face not in [*hand.split(), "Qc", "Jk"]]
    others = [" ".join(rest[seat::7][:6]) for seat in range(7)]
    return new_game("old_maid", 8, seed, cards=dealt(hand, *others), dealer=7)


def test_four_of_a_rank_are_two_pairs_and_colours_do_not_matter():
    assert dealt_to_eldest("2c 2d 2h 2s Qd Qs Ac").view(0).hand == ["Ac"]


def test_any_one_of_three_may_be_kept():
    kept = {dealt_to_eldest("2c 2d 2h 3c 3d 4c 4d", seed).view(0).hand[0] for seed in range(20)}
    assert kept == {"2c", "2d", "2h"}


def test_a_seat_can_be_safe_straight_after_the_deal():
    games = (new_game("old_maid", 8, seed, dealer=7) for seed in range(5000))
    game = next(game for game in games if 0 in sizes(game, "hand"))
    assert announced(game, "safe") == [sizes(game, "hand").index(0)]


def test_a_draw_is_random_and_from_the_nearest_hand_on_the_right():
    games = [play(position("Ac", "5c", "2c 3c 4c", "", seed=seed), "draw") for seed in range(20)]
    assert {game.view(0).hand[0] for game in games} == {"2c", "3c", "4c"}


def test_only_giver_and_taker_see_the_card_and_only_the_taker_its_pair():
    game = play(position("2c 9c", "5c", "2d"), "draw")
    assert [faces_seen(game, seat) for seat in (0, 1, 2, None)] == [
        {"2c", "2d"},
        set(),
        {"2d"},
        set(),
    ]
    assert announced(game, "pair") == [0]


def test_empty_hands_are_safe_and_take_no_more_turns():
    game = play(position("2c", "", "5c Qd", "5d", "2d"), "draw")
    assert (announced(game, "safe"), game.to_act) == ([4, 0], [2])


@pytest.mark.parametrize("seats", [3, 8])
def test_the_seat_left_with_a_queen_loses_and_the_rest_share_the_win(seats):
    game = house_game("old_maid", ["basic"] * seats, "queen")
    assert sorted(game.scores) == [0] + [seats] * (seats - 1)
    (card,) = zone_cards(game, f"hand{game.scores.index(0)}")
    assert (RANK[card], len(zone_cards(game, "discards"))) == (RANK[CARD["Qs"]], 50)


def test_at_max_draws_every_seat_with_cards_shares_the_loss():
    game = play(position("2c", "2d 5d Qd", "5c", max_draws=1), "draw")
    assert (game.capped, game.scores) == (True, [1, 1, 4])
