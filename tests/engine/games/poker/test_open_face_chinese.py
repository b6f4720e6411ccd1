import pytest

from cardpit_engine.cards import cards
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import new_game
from cardpit_engine.games.poker.chinese_boards import Board
from cardpit_engine.games.poker.open_face_chinese import earns_fantasyland
from tests.engine.driving import dealt, play
from tests.engine.games.poker.tables import announced, fact, shown

# Front, middle and back.
PLAIN = "2c 3c 5d / 7c 7d 8c 9d Jc / Tc Td 4c 4d Kc"
BETTER = "2h 3h 6s / 8h 8s 5h 9s Jh / Js Jd 4h 4s Kh"
QUEENS = "Qh Qs 2h / Kh Ks 3h 5h 6s / Ah As 8h 9s Jh"
FOUL = "Ac Ad 2d / 3d 3s 5c 6c 8d / Qc Qd 9c 7h 2s"


def evaluate(board):
    return Board.evaluate(*map(cards, board.split("/")))


def chinese(*boards, **options):
    """Plays one deal, in which the seats finish with these boards."""
    top = dealt(*(board.replace("/", "") for board in boards))
    seats = len(boards)
    game = new_game(
        "open_face_chinese", seats, 1, {"deals": 1, **options}, cards=top, dealer=seats - 1
    )
    rows = {
        card: name
        for board in boards
        for name, row in zip(("front", "middle", "back"), board.split("/"), strict=True)
        for card in row.split()
    }
    for _ in rows:
        card = game.view(game.to_act[0]).hand[0]
        play(game, f"place {card} {rows[card]}")
    return game


def first_moves(game, count):
    """Who made each of the next moves."""
    seats = []
    for _ in range(count):
        seats.append(game.to_act[0])
        play(game, game.moves(seats[-1])[0])
    return seats


def test_five_cards_each_are_dealt_in_the_open_and_then_one_at_a_time():
    game = new_game("open_face_chinese", 3, 1, dealer=0)
    assert (len(shown(game)), len(game.moves(1))) == (15, 15)
    assert first_moves(game, 15) == [1] * 5 + [2] * 5 + [0] * 5
    assert len(shown(game)) == 16
    assert first_moves(game, 24) == [1, 2, 0] * 8
    assert (fact(game, "deal_count"), game.to_act) == (2, [2])


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("place 5c front", "front row is full"),
        ("place 2c back", "2c is not waiting"),
        ("place 5c top", "the rows are front, middle and back"),
        ("set 5c back", "`set` in Fantasyland"),
    ],
)
def test_a_bad_placement_is_explained(move, reason):
    top = dealt("2c 3c 4c 5c 6c", "2d 3d 4d 5d 6d")
    game = new_game("open_face_chinese", cards=top, dealer=1)
    play(game, "place 2c front", "place 3c front", "place 4c front")
    with pytest.raises(IllegalMove, match=reason):
        game.play(0, move)


@pytest.mark.parametrize(
    ("board", "valid"),
    [
        pytest.param("Qc Qd 9c / Qh Qs 9d 3c 2c / Ac Ad 4h 5h 7s", True, id="front runs out level"),
        pytest.param("Qc Qd Tc / Qh Qs 9d 8c 7c / Ac Ad 4h 5h 7s", False, id="front's kicker"),
        pytest.param("2c 2d 2h / Ah As Kd Kc 7c / 9c 9d 9h 5h 7s", False, id="three beat two pair"),
        pytest.param("Ac Ad Ah / 2h 3s 4d 5c 6c / 9c 9d 9h 7h 7s", True, id="a straight behind"),
        pytest.param(
            "2c 3c 4c / 5h 5s 7d 8c 9c / 6c 6d Jh Qh Ks", True, id="no straights in front"
        ),
        pytest.param("2c 3c 4c / 5h 5s 7d 8c 9c / 5c 5d 7h 8h 9s", True, id="middle equals back"),
        pytest.param("2c 3c 4c / 5h 5s 7d 8c Tc / 5c 5d 7h 8h 9s", False, id="middle beats back"),
    ],
)
def test_a_board_is_foul_unless_each_row_holds_the_one_in_front(board, valid):
    assert (evaluate(board) is not None) == valid


@pytest.mark.parametrize(
    ("board", "royalties"),
    [
        ("5c 5d 2c / 7c 7d 8c 9d Jc / Tc Td Th 4d Kc", 0),
        ("6c 6d 2c / 7c 7d 7h 9d Jc / 9c Td Jh Qd Kc", 1 + 2 + 2),
        ("Ac Ad 2c / 3c 4d 5h 6d 7c / 2s 5s 9s Js Ks", 9 + 4 + 4),
        ("2c 2d 2h / 3s 5s 9s Js Ks / 4c 4d 4h 6c 6d", 10 + 8 + 6),
        ("Ac Ad Ah / 4c 4d 4h 6c 6d / 9c 9d 9h 9s 2c", 22 + 12 + 10),
        ("2c 3d 5h / 9c 9d 9h 9s 2d / 3s 4s 5s 6s 7s", 20 + 15),
        ("2c 3d 5h / 3s 4s 5s 6s 7s / Ah Kh Qh Jh Th", 30 + 25),
        ("2c 3d 5h / As Ks Qs Js Ts / Ah Kh Qh Jh Th", 50 + 25),
    ],
)
def test_royalties(board, royalties):
    assert evaluate(board).royalties() == royalties


def test_winning_all_three_rows_earns_three_more():
    assert chinese(PLAIN, BETTER).scores == [-6, 6]


def test_a_tied_row_pays_nothing_and_prevents_the_scoop():
    assert chinese(PLAIN, BETTER.replace("6s", "5s")).scores == [-2, 2]


@pytest.mark.parametrize(("royalties", "points"), [(True, 6), (False, -1)])
def test_royalties_are_paid_whoever_wins_the_rows(royalties, points):
    rival = "2c 3c 5d / 7c 7d 4c 4d Jc / Tc Td Th 9d Kc"
    assert chinese(QUEENS, rival, royalties=royalties).scores == [points, -points]


def test_a_foul_board_loses_its_royalties_and_pays_each_valid_one_six_and_theirs():
    game = chinese(FOUL, PLAIN, QUEENS)
    assert (announced(game, "foul"), announced(game, "royalties")) == ([(0, None)], [(2, 7)])
    assert game.scores == [-6 - 13, 6 - 8, 13 + 8]


def test_two_foul_boards_exchange_nothing():
    assert chinese(FOUL, "Kh Ks 2h / 4h 4s 5h 6h 8s / Jh Js 9h 7s 3h").scores == [0, 0]


def test_fantasyland_gets_all_its_cards_privately_and_sets_them_first_and_unseen():
    game = chinese(QUEENS, PLAIN, deals=2, fantasyland=True)
    events_before, hand = len(game.events(1)), set(game.view(0).hand)
    assert (fact(game, "in_fantasyland"), len(hand), len(game.moves(0))) == ([True, False], 13, 39)
    assert first_moves(game, 25) == [0] * 13 + [1] * 12
    seen = str(game.events(1, events_before)) + str(game.view(1))
    assert [card for card in hand if card in seen] == []
    first_moves(game, 1)
    assert game.over
    assert hand <= {card for zone in game.view(1).zones.values() for card in zone}


@pytest.mark.parametrize(
    ("board", "fantasyland"),
    [(QUEENS, False), (FOUL, True), (QUEENS.replace("Qh Qs", "Jd Js"), True)],
    ids=["option off", "foul", "jacks"],
)
def test_nobody_else_enters_fantasyland(board, fantasyland):
    game = chinese(board, PLAIN, deals=2, fantasyland=fantasyland)
    assert fact(game, "in_fantasyland") == [False, False]


@pytest.mark.parametrize(
    ("board", "stays"),
    [
        ("Ac Ad 2c / 3s 5s 9s Js Ks / 4c 4d 4h 6c 6d", False),
        ("2c 2d 2h / 3s 3c 3d Js Ks / 4c 4d 4h 6c 7d", True),
        ("2c 3d 5h / 4c 4d 4h 6c 6d / 9c 9d 9h 7s 7c", True),
        ("2c 3d 5h / 4c 4d 8h Jc 6d / 9c 9d 9h 9s 7c", True),
    ],
)
def test_staying_in_fantasyland_takes_more_than_entering(board, stays):
    assert earns_fantasyland(evaluate(board), already_in=True) == stays
