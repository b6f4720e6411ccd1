"""Ways for the casino's tests to stack a round and read its result."""

from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame


def one_round(game, cards, seats=1, **options):
    return RecordedGame(new_table(game, seats, 1, {"rounds": 1, **options}, cards=cards))


def result(game):
    assert game.over
    return game.scores[0]


def cards_in(game, zone, seat=None):
    return " ".join(game.view(seat).zones[zone])


def fact(game, name):
    return game.view(None).facts[name]


def basics_move(game):
    return house_bot("basic", game.id)().act(game.turn(0, 1.0))
