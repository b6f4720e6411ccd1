"""The rules that the four matching games share."""

import pytest

from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.shedding.positions import facts, matching, refuses, sizes, zones


def eights(*position, **options):
    return matching("crazy_eights", *position, **options)


@pytest.mark.parametrize(
    ("game", "seats", "options", "each", "stock"),
    [
        ("crazy_eights", 4, {}, 7, 23),
        ("crazy_eights", 5, {}, 5, 26),
        ("last_card", 4, {}, 7, 23),
        ("last_card", 5, {}, 7, 68),
        ("switch", 6, {}, 7, 9),
        ("mau_mau", 4, {}, 5, 11),
        ("mau_mau", 5, {}, 5, 26),
        ("mau_mau", 2, {"deck": 52}, 5, 41),
        ("mau_mau", 6, {"deck": 32}, 5, 1),
    ],
)
def test_the_pack_and_the_deal_depend_on_the_seats(game, seats, options, each, stock):
    game = new_game(game, seats, 1, options, dealer=0)
    assert (sizes(game), len(zones(game)["stock"]), game.to_act) == ([each] * seats, stock, [1])


def test_a_card_must_share_the_rank_or_the_suit():
    game = eights("5h", "5c 9h Ks", "2c 3c")
    assert game.moves(0) == ["play 5c", "play 9h"]
    refuses(game, "play Ks", "Ks does not match hearts or the rank 5")
    refuses(game, "play 2c", "you do not hold 2c")
    refuses(game, "play 5c h", "not wild")


def test_a_wild_card_names_the_only_suit_that_may_follow():
    game = eights("5h", "8c 9s", "2c 3d 8s")
    refuses(game, "play 8c", "name a suit")
    refuses(game, "play 8c x", "not a suit")
    play(game, "PLAY 8C D")
    assert game.moves(1) == ["play 3d", "play 8s c", "play 8s d", "play 8s h", "play 8s s"]


def test_a_stuck_seat_draws_until_a_card_fits_and_must_play_it():
    game = eights("5h", "9s Ks", "2c 3c", stock="4d 6d 7h")
    refuses(game, "pass", "draw before you pass")
    play(game, "draw", "draw", "draw")
    assert game.moves(0) == ["play 7h"]
    refuses(game, "draw", "you must play when you can, and you hold 7h")


def test_after_drawing_one_only_that_card_may_be_played():
    game = play(eights("5h", "9h Ks", "2c 3c", stock="7h", draw="one"), "draw")
    assert game.moves(0) == ["play 7h", "pass"]
    refuses(game, "play 9h", "only the card drawn, 7h")
    refuses(game, "draw", "your one card")
    assert play(game, "pass").view(0).hand == ["7h", "9h", "Ks"]


def test_nobody_learns_whether_a_kept_card_fitted():
    def seen(card):
        game = play(eights("5h", "9h Ks", "2c 3c", stock=card, draw="one"), "draw")
        waiting = game.view(1)
        return waiting, play(game, "pass").view(1), game.events(1)[-4:]

    assert seen("7h") == seen("7s")


def test_the_pile_but_for_its_top_card_becomes_the_stock_when_a_card_is_needed():
    game = play(eights("2d 3d 5h", "9s Ks", "2c", stock="4s", short_stock=True), "draw")
    assert zones(game)["pile"] == ["2d", "3d", "5h"]
    play(game, "draw", "draw")
    assert (zones(game)["pile"], game.view(0).hand) == (["5h"], ["2d", "3d", "4s", "9s", "Ks"])
    assert game.moves(0) == ["pass"]
    assert facts(play(game, "pass"))["passes"] == 0


def test_a_round_of_passes_without_drawing_blocks_the_deal():
    game = play(eights("5h", "9h Ks", "2c", "3c", short_stock=True, draw="one"), "pass", "pass")
    refuses(game, "draw", "nothing to draw")
    play(game, "pass")
    assert (game.over, game.capped, game.scores) == (True, False, [-2, -1, -48])


def test_a_play_resets_the_count_of_passes():
    game = play(eights("5h", "9s Ks", "2h", short_stock=True, draw="one"), "pass", "play 2h")
    assert facts(game)["passes"] == 0


def test_the_first_empty_hand_wins_and_the_others_rank_by_cards():
    game = play(eights("5h", "8s", "2c 3c", "Kd"), "play 8s c")
    assert (game.over, game.capped, game.scores) == (True, False, [0, -2, -1])


def test_the_turn_cap_ranks_everybody_by_cards():
    game = play(eights("5h", "6h 7h 9h", "2h 3c", max_turns=2), "play 6h", "play 2h")
    assert (game.over, game.capped, game.scores) == (True, True, [-2, -1])
