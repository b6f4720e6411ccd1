"""Tables to take samples at."""

from random import Random

from cardpit_engine.bots import new_bot
from cardpit_engine.cards import TEXT
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame


def turns(case, seed):
    """Each decision of a table at which `basic` plays, with a random move now and then."""
    sitting, rng = (
        RecordedGame(new_table(case.game, case.seats, seed, dict(case.options))),
        Random(seed),
    )
    bots = [new_bot(house_bot("basic", case.game), seed) for _ in range(case.seats)]
    while not sitting.over:
        seat = rng.choice(sitting.to_act)
        turn = sitting.turn(seat, 1.0)
        yield sitting, turn
        move, careless = bots[seat].act(turn), rng.choice(turn.moves)
        if move not in turn.moves or (rng.random() < 0.2 and careless != "resign"):
            move, bots[seat] = careless, new_bot(type(bots[seat]), seed)  # it may have had a plan
        sitting.play(seat, move)


def faces(game):
    return {zone.name: [TEXT[card] for card in zone] for zone in game._table.zones}
