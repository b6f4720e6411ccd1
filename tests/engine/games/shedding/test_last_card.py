from cardpit_engine.game import new_game
from tests.engine.driving import dealt, play
from tests.engine.games.shedding.positions import facts, matching, refuses, sizes

HANDS = "2s 8s Js Jh As 3d", "2d Jc Jd Ah 9s 4d", "2h 6s 6c 7d"


def last_card(*hands, **options):
    return matching("last_card", "5s", *(hands or HANDS), **options)


def test_the_starting_card_has_no_power():
    hands = dealt("3s 3c 4c 5c 6c 7c 9c", "2d 3d 4d 5d 6d 7d 9d")
    for starter in ("2s", "8s", "Js", "As"):
        game = new_game("last_card", 2, 1, cards=f"{hands} {starter}", dealer=1)
        assert game.moves(0) == ["play 3s"]


def test_only_a_two_answers_a_two_and_the_penalty_may_be_taken_instead():
    game = play(last_card(), "play 2s")
    assert game.moves(1) == ["play 2d", "draw"]
    refuses(game, "play Ah s", "Ah does not answer the penalty of 2")
    refuses(game, "pass", "answer it or draw")


def test_twos_add_up_and_taking_them_costs_the_turn():
    game = play(last_card(), "play 2s", "play 2d", "play 2h", "draw")
    assert (sizes(game), game.to_act, facts(game)["penalty"]) == ([11, 5, 3], [1], 0)


def test_only_a_jack_answers_a_black_jack_and_a_black_one_adds_five():
    game = play(last_card(), "play Js")
    assert game.moves(1) == ["play Jc", "play Jd", "draw"]
    assert sizes(play(game, "play Jc", "draw")) == [5, 5, 14]


def test_a_red_jack_cancels_the_whole_penalty_without_reversing():
    game = play(last_card("Js Jh 3d 4d", "Jc 6d 7d"), "play Js", "play Jc", "play Jh")
    assert (facts(game)["penalty"], facts(game)["direction"]) == (0, 1)


def test_a_red_jack_on_a_spent_black_jack_reverses():
    game = play(last_card("Js 3d 4d", "6d 7d", "Jh 6c 7c"), "play Js", "draw", "play Jh")
    assert (game.to_act, facts(game)["direction"]) == ([1], -1)


def test_a_jack_is_not_wild():
    refuses(last_card(), "play Jh", "does not match spades")


def test_without_stacking_only_a_red_jack_answers():
    assert play(last_card(stacking=False), "play 2s").moves(1) == ["draw"]
    assert play(last_card(stacking=False), "play Js").moves(1) == ["play Jd", "draw"]


def test_a_black_jack_may_reverse_before_its_penalty_falls():
    game = play(last_card(black_jack_reverses=True), "play Js", "draw")
    assert (sizes(game), game.to_act) == ([5, 6, 9], [1])


def test_an_eight_skips_a_seat():
    assert play(last_card(), "play 8s").to_act == [2]


def test_with_two_seats_a_skip_gives_another_turn_and_a_reversal_changes_nothing():
    game = play(last_card("8s 8h Jh 3d 4d", "6d 7d"), "play 8s", "play 8h")
    assert game.to_act == [0]
    assert play(game, "play Jh").to_act == [1]


def test_each_play_that_leaves_one_card_is_listed_with_and_without_the_call():
    game = last_card("6s Ah", "6d 7d")
    assert game.moves(0)[:4] == ["play 6s call", "play 6s", "play Ah c call", "play Ah c"]
    assert sizes(play(game.clone(), "play Ah d call")) == [1, 2]
    assert sizes(play(game, "play 6s")) == [3, 2]
    refuses(last_card(), "play 2s call", "no call is due")


def test_the_call_is_due_after_a_draw_too():
    game = play(last_card("3d", "6d 7d", stock="6s"), "draw")
    assert game.moves(0) == ["play 6s call", "play 6s"]


def test_a_missed_call_is_paid_before_the_card_takes_effect():
    game = play(last_card("2s 3d", "6d", stock="4c 5c 6c 7c"), "play 2s", "draw")
    assert (game.view(0).hand, game.view(1).hand) == (["3d", "4c", "5c"], ["6c", "6d", "7c"])


def test_a_penalty_that_cannot_be_drawn_is_waived():
    game = play(last_card("Js 3d 4d", "6d", "7d", stock="9c", short_stock=True), "play Js", "draw")
    assert (game.view(1).hand, facts(game)["penalty"]) == (["5s", "6d", "9c"], 0)


def test_the_winning_cards_effect_is_dropped():
    game = play(last_card("Js", "6d 7d"), "play Js")
    assert (game.over, game.scores, facts(game)["penalty"]) == (True, [0, -2], 0)


def test_duplicate_cards_give_one_move():
    assert last_card("6s 6s 3d", "2c", "3c", "4c", "5c").moves(0) == ["play 6s"]
