import pytest

from cardpit_engine.cards import PACK, text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import position_factory

pyramid = position_factory("pyramid")


def removals(game):
    return {move.removeprefix("remove ") for move in game.moves(0) if move.startswith("remove")}


@pytest.mark.parametrize(("all_face_up", "hidden"), [(False, 21), (True, 0)])
def test_only_the_bottom_row_shows_unless_all_face_up(all_face_up, hidden):
    game = new_game("pyramid", options={"all_face_up": all_face_up}, cards=text(PACK))
    zones = game.view(0).zones
    faces = [face for number in range(28) for face in zones[f"position{number}"]]
    assert faces == ["??"] * hidden + text(PACK[hidden:28]).split()
    assert (len(zones["stock"]), zones["waste"]) == (24, [])


def test_a_king_goes_alone_and_other_cards_in_pairs_of_thirteen():
    game = pyramid(position21="Kd", position22="Ac", position23="Qc", position24="Jh", waste="2s")
    assert removals(game) == {"Kd", "Qc Ac", "2s Jh"}


def test_a_card_turns_up_when_both_its_covers_have_gone():
    game = play(pyramid(position4="5c |", position7="Kc", position8="Kd", stock="2c"), "remove Kc")
    assert game.view(0).zones["position4"] == ["??"]
    assert play(game, "remove Kd").view(0).zones["position4"] == ["5c"]


def test_a_card_never_pairs_with_its_cover_even_face_up():
    assert removals(pyramid(all_face_up=True, position0="6c", position1="7c")) == set()


def test_two_cards_of_the_waste_never_pair():
    assert removals(pyramid(position0="2c", waste="6c 7c")) == set()


def test_the_stock_may_be_turned_while_a_removal_exists():
    assert pyramid(position0="Kc", stock="2c").moves(0) == ["draw", "remove Kc", "resign"]


@pytest.mark.parametrize("passes", [1, 2, 3])
def test_the_game_ends_with_the_last_trip(passes):
    game = pyramid(passes=passes, position0="2c", stock="5c")
    play(game, *["draw", "recycle"] * (passes - 1), "draw")
    assert (game.over, game.capped) == (True, False)


def test_only_pyramid_cards_score_and_clearing_them_wins_with_stock_left():
    game = play(pyramid(position0="6c", waste="7d Kd", stock="2c"), "remove Kd")
    assert game.scores == [27]
    play(game, "remove 7d 6c")
    assert (game.over, game.scores, game.view(0).facts["won"]) == (True, [28], True)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("remove", "remove one king, or two cards"),
        ("remove 6c 5d 2h", "remove one king, or two cards"),
        ("remove 6c", "the total is 6, not 13"),
        ("remove 6c 5d", "the total is 11, not 13"),
        ("remove 6c 7c", "7c is not available; these are: 6c 5d 2h"),
    ],
)
def test_a_refusal_names_the_rule(move, reason):
    with pytest.raises(IllegalMove, match=reason):
        play(pyramid(position0="7c |", position1="6c", position2="5d", waste="2h"), move)
