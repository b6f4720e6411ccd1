import pytest

from cardpit_engine.cards import PACK, text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from tests.engine.driving import play
from tests.engine.games.solitaire.positions import position_factory, transfers

tripeaks = position_factory("tripeaks")


def test_the_base_shows_and_the_next_card_starts_the_waste():
    zones = new_game("tripeaks", cards=text(PACK)).view(0).zones
    faces = [face for number in range(28) for face in zones[f"position{number}"]]
    assert faces == ["??"] * 18 + text(PACK[18:28]).split()
    assert (zones["waste"], len(zones["stock"])) == (["9c"], 23)


@pytest.mark.parametrize(
    ("covered", "left", "right"), [(0, 3, 4), (2, 7, 8), (5, 12, 13), (8, 16, 17), (17, 26, 27)]
)
def test_a_card_turns_up_when_both_its_covers_have_gone(covered, left, right):
    piles = {f"position{covered}": "5d |", f"position{left}": "6c", f"position{right}": "7c"}
    game = play(tripeaks(**piles, waste="5c"), f"move position{left} 1 waste")
    assert game.view(0).zones[f"position{covered}"] == ["??"]
    assert play(game, f"move position{right} 1 waste").view(0).zones[f"position{covered}"] == ["5d"]


def test_a_face_down_card_cannot_be_played_though_it_would_fit():
    with pytest.raises(IllegalMove, match="no card can leave position0"):
        play(tripeaks(position0="6d |", position3="9c", waste="5c"), "move position0 1 waste")


@pytest.mark.parametrize(("top", "card"), [("Kc", "Ad"), ("Ac", "Kd")])
def test_the_king_and_the_ace_are_neighbours_unless_wrap_is_off(top, card):
    assert transfers(tripeaks(position0=card, waste=top)) == {"position0 1 waste"}
    assert transfers(tripeaks(wrap=False, position0=card, waste=top)) == set()


def test_must_play_forbids_a_draw_only_while_a_card_fits():
    piles = {"position0": "6d", "position1": "Jd", "waste": "5c", "stock": "2c"}
    assert "draw" in tripeaks(**piles).moves(0)
    game = tripeaks(must_play=True, **piles)
    with pytest.raises(IllegalMove, match="must_play is on"):
        play(game, "draw")
    assert play(game, "move position0 1 waste").moves(0) == ["draw", "resign"]


def test_play_goes_on_after_the_stock_until_nothing_fits():
    game = play(tripeaks(position0="6d", position1="Jd", waste="2c", stock="7c"), "draw")
    play(game, "move position0 1 waste")
    assert (game.over, game.capped, game.scores) == (True, False, [27])


def test_clearing_the_peaks_wins_with_stock_left():
    game = play(tripeaks(position0="6d", waste="5c", stock="7c"), "move position0 1 waste")
    assert (game.over, game.scores, game.view(0).facts["won"]) == (True, [28], True)
