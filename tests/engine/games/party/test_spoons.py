import pytest

from cardpit_engine.cards import cards
from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import house_game, play
from tests.engine.games.party.positions import (
    announced,
    arranged,
    faces_seen,
    facts,
    sizes,
    zone_cards,
)

LOW, MIDDLE, FOUR, DEALER = "2c 3c 4c 5c", "6c 7c 8c 9c", "Qc Qd Qh Qs", "2d 3d 4d 5d 6d"


def position(*hands, stock="Kc Kd", discards="", seed=1, **options):
    """The last seat is the dealer."""
    zones = {f"hand{seat}": hand for seat, hand in enumerate(hands)}
    return arranged(
        "spoons", len(hands), options, seed=seed, stock=stock, discards=discards, **zones
    )


def pass_lowest(game):
    return play(game, *[f"pass {game.view(seat).hand[0]}" for seat in game.to_act])


@pytest.mark.parametrize(("seats", "pack"), [(8, 52), (9, 104)])
def test_nine_seats_use_two_packs(seats, pack):
    game = new_game("spoons", seats, seed=1, dealer=0)
    assert sizes(game, "hand") == [5] + [4] * (seats - 1)
    assert (len(zone_cards(game, "stock")), facts(game)["spoons"]) == (
        pack - 4 * seats - 1,
        seats - 1,
    )


def test_cards_move_left_together_and_the_dealers_right_discards():
    game = play(position(LOW, MIDDLE, DEALER), "pass 2c", "pass 6c", "pass 6d")
    assert [zone_cards(game, name) for name in ("hand0", "hand1", "hand2", "discards")] == [
        cards("3c 4c 5c 6d"),
        cards("2c 7c 8c 9c"),
        cards("2d 3d 4d 5d Kd"),
        cards("6c"),
    ]


def test_a_seat_sees_only_what_comes_through_its_hand():
    game = play(position(LOW, MIDDLE, DEALER), "pass 2c", "pass 6c", "pass 6d")
    assert (faces_seen(game, 0), faces_seen(game, None)) == ({"2c", "6d"}, set())
    assert [event.move for event in game.events(0)[:3]] == ["pass 2c", "pass ??", "pass ??"]


def test_the_discards_replace_an_empty_stock():
    game = pass_lowest(position(LOW, MIDDLE, DEALER, stock="", discards="Kc Kd"))
    assert (len(zone_cards(game, "stock")), zone_cards(game, "discards")) == (2, [])
    assert sizes(game, "hand") == [4, 4, 5]


@pytest.mark.parametrize("fifth", ["2h", "Ah"])
def test_only_four_of_a_rank_may_grab_first_and_a_fifth_card_is_no_bar(fifth):
    game = position("2c Kc Kd Kh", MIDDLE, f"{FOUR} {fifth}")
    assert "grab" in game.moves(2)
    for move, reason in [("grab", "four of a rank"), ("wait", "pass a"), ("pass As", "not hold")]:
        with pytest.raises(IllegalMove, match=reason):
            game.play(0, move)


def test_duplicate_cards_are_one_move_and_count_towards_four():
    assert position("Qc Qc Qd Qd", MIDDLE, DEALER).moves(0) == ["grab", "pass Qc", "pass Qd"]


def test_a_grab_cancels_the_passes_and_asks_the_others():
    game = play(position(FOUR, LOW, DEALER), "grab", "pass 2c", "pass 2d")
    assert (game.to_act, game.moves(1)) == ([1, 2], ["grab", "wait"])
    assert (zone_cards(game, "hand1"), facts(game)["spoons"]) == (cards(LOW), 1)


@pytest.mark.parametrize(
    ("answers", "losers"),
    [("grab wait grab", {2}), ("wait grab wait", {1, 3}), ("grab grab grab", {1, 2, 3})],
)
def test_grabbers_are_served_before_waiters_and_a_race_orders_each(answers, losers):
    missed = set()
    for seed in range(20):
        game = position(FOUR, LOW, MIDDLE, DEALER, seed=seed)
        play(game, "grab", "pass 2c", "pass 6c", "pass 2d", *answers.split())
        (loser,) = announced(game, "letter")
        missed.add(loser)
    assert missed == losers


def test_there_is_no_scramble_when_the_first_grabbers_take_every_spoon():
    game = play(position(FOUR, "Jc Jd Jh Js", DEALER), "grab", "grab", "pass 2d")
    assert (facts(game)["letters"], facts(game)["deal_count"]) == ([0, 0, 1], 2)


def test_the_whole_word_puts_a_seat_out_and_the_deal_passes_over_it():
    game = play(position(LOW, FOUR, DEALER, word="x"), "pass 2c", "grab", "pass 2d", "wait", "grab")
    assert (game.to_act, sizes(game, "hand"), facts(game)["spoons"]) == ([1, 2], [0, 5, 4], 1)


def test_seats_rank_by_how_long_they_last():
    game = house_game("spoons", ["basic"] * 4, "last")
    assert [game.scores[seat] for seat in announced(game, "out")] == [0, 2, 4]
    assert (sorted(facts(game)["letters"])[1:], max(game.scores)) == ([6, 6, 6], 6)


def test_rounds_without_a_grab_give_no_letter_and_eight_a_seat_end_the_table():
    game = new_game("spoons", 3, seed=1, options={"max_ticks": 2})
    for _ in range(2 * 8 * 3):
        assert not game.over
        pass_lowest(game)
    assert (game.capped, facts(game)["letters"], game.scores) == (True, [0, 0, 0], [2, 2, 2])


def test_at_max_rounds_fewest_letters_lead():
    game = play(position(FOUR, "Jc Jd Jh Js", DEALER, max_rounds=1), "grab", "grab", "pass 2d")
    assert (game.capped, game.scores) == (True, [3, 3, 0])


@pytest.mark.parametrize("word", ["", "two words", "<b>", "x" * 13])
def test_the_word_is_a_few_letters(word):
    with pytest.raises(BadSetup, match="1 to 12 letters"):
        new_game("spoons", options={"word": word})
