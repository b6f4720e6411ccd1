from cardpit_engine.cards import cards
from cardpit_engine.game import new_game
from tests.engine.driving import house_game, play
from tests.engine.games.party.positions import announced, arranged, facts, sizes, zone_cards


def position(centre, *piles, buried="", seed=1, **options):
    """Seat 0 has just turned the last card of `centre`."""
    zones = {f"pile{seat}": pile for seat, pile in enumerate(piles)}
    return arranged("snap", len(piles), options, seed=seed, centre=centre, buried=buried, **zones)


def test_seats_see_only_the_top_two_cards():
    game = play(position("2c", "5c 6c 4c", "7c 3c"), *["wait"] * 4)
    zones = game.view(0).zones
    assert (zones["centre"], zones["buried"]) == (["3c", "4c"], ["??"])
    assert zones["pile0"] == ["??"] * 2


def test_the_moves_do_not_tell_whether_the_cards_match():
    for centre in ("7c 7d", "7c 8d"):
        assert position(centre, "2c", "3c").moves(0) == ["snap", "wait"]


def test_the_winner_puts_the_centre_under_its_pile_and_flips_next():
    game = play(position("7c 7d", "2c 3c", "4c", buried="9c"), "snap", "wait")
    *under, top = zone_cards(game, "pile0")
    assert (sorted(under), [top]) == (cards("7c 7d 9c"), cards("2c"))
    assert (zone_cards(game, "centre"), facts(game)["flipper"]) == (cards("3c"), 0)


def test_a_race_picks_among_the_callers():
    games = [position("7c 7d", "2c", "3c", "4c", seed=seed) for seed in range(20)]
    assert {announced(play(game, "snap", "wait", "snap"), "snap")[0] for game in games} == {0, 2}


def test_an_uncalled_match_is_gone_and_a_late_call_is_false():
    game = play(position("7c 7d", "2c 5c", "3c 4c"), "wait", "wait", "snap", "wait")
    assert (announced(game, "snap"), announced(game, "false_snap")) == ([], [0])


def test_a_call_on_a_single_card_is_false():
    game = play(new_game("snap", seed=1), "wait", "snap")
    assert announced(game, "false_snap") == [1]


def test_a_false_caller_pays_leftwards_while_its_cards_last():
    game = position("7c 8d", "2c", "3c 4c", "5c 6c", "9c")
    play(game, "wait", "wait", "snap", "wait")
    assert (zone_cards(game, "pile3"), zone_cards(game, "pile0")) == (
        cards("6c 9c"),
        cards("5c 2c"),
    )
    assert (sizes(game, "pile"), game.to_act) == ([2, 1, 0, 2], [0, 1, 2, 3])


def test_false_snap_cards_are_paid_a_round_at_a_time():
    game = position("7c 8d", "2c 3c 4c", "5c", "6c", false_snap_cards=2)
    play(game, "snap", "wait", "wait")
    assert (zone_cards(game, "pile1"), zone_cards(game, "pile2")) == (
        cards("2c 4c"),
        cards("3c 6c"),
    )


def test_a_card_just_received_pays_for_a_false_call():
    game = play(position("7c 8d", "2c 3c", ""), "snap", "snap")
    assert (game.over, announced(game, "false_snap")) == (False, [0, 1])


def test_an_empty_seat_is_skipped_but_may_call_its_way_back():
    game = play(position("7c", "2c", "", "3c 7d"), "wait", "wait", "wait")
    assert facts(game)["flipper"] == 2
    play(game, "wait", "snap", "wait")
    assert (sizes(game, "pile"), announced(game, "out")) == ([1, 1, 1], [])


def test_empty_seats_go_out_together_when_another_wins_the_centre():
    game = play(position("7c 7d", "", "2c", ""), "wait", "snap", "wait")
    assert (game.over, game.capped, game.scores) == (True, False, [1, 4, 1])


def test_false_callers_with_nothing_go_out_in_seat_order_until_one_is_left():
    game = play(position("7c 8d", "", "", ""), "snap", "snap", "snap")
    assert (game.over, game.scores) == (True, [0, 2, 4])


def test_an_unclaimed_centre_is_dealt_to_the_seats_still_in():
    game = play(position("7c 8d", "", "", "", buried="2c 3c 4c 5c"), "wait", "snap", "wait")
    assert (sizes(game, "pile"), game.to_act) == ([3, 0, 2], [0, 2])


def test_at_max_flips_survivors_rank_by_pile_and_above_those_out():
    game = position("7c 8d", "", "", "2c", "3c 4c", max_flips=1)
    play(game, "snap", "wait", "wait", "wait")
    assert (game.capped, game.scores) == (True, [0, 2, 4, 6])


def test_basic_never_calls_falsely():
    game = house_game("snap", ["basic"] * 3, "calls")
    assert announced(game, "snap")
    assert not announced(game, "false_snap")
