from tests.engine.driving import dealt, play
from tests.engine.games.poker.tables import announced, check_down, fact, one_hand, raises


def badugi(*hands, then="", **options):
    return one_hand("badugi", [1000] * len(hands), f"{dealt(*hands)} {then}", **options)


def test_four_rounds_go_small_small_big_big_and_each_draw_starts_left_of_the_button():
    game = one_hand("badugi", [1000] * 3)
    assert (game.to_act, raises(game)) == ([2], (20, 20))
    for draw, bet in [("first_draw", 10), ("second_draw", 20), ("third_draw", 20)]:
        check_down(game, until=draw)
        assert (game.to_act, len(game.moves(0)), fact(game, "drawn")) == ([0], 16, [None] * 3)
        check_down(game, until=f"after_{draw}")
        assert (game.to_act, raises(game), fact(game, "drawn")) == ([0], (bet, bet), [0] * 3)


def test_the_worst_badugi_beats_the_best_three_cards():
    assert announced(check_down(badugi("As 2d 3c 4c", "Kc Qd Jh Ts")), "pot") == [(1, 20)]


def test_hands_that_differ_only_in_a_card_that_does_not_play_split():
    game = check_down(badugi("As 2s 3d 4c", "Ah Kh 3c 4d"))
    assert announced(game, "pot") == [(0, 10), (1, 10)]


def test_all_in_seats_make_all_three_draws():
    game = badugi("As 2d 3c Kc", "Kd Qc Jh Ts", then="Qd 9s 4h", betting="no_limit")
    play(game, "raise 1000", "call")
    for card in ("Kc", "Qd", "9s"):
        play(game, f"discard {card}", "discard")
    assert announced(game, "pot") == [(0, 2000)]


def test_a_new_stock_holds_the_folded_hands_too():
    game = check_down(play(one_hand("badugi", [1000] * 8), "fold"), until="first_draw")
    for _ in range(6):
        play(game, game.moves(game.to_act[0])[-1])
    zones = game.view(None).zones
    assert (len(zones["stock"]), len(zones["discards"])) == (20, 4)
