"""Tables to take samples at."""

from random import Random

from cardpit_engine.bots import new_bot
from cardpit_engine.cards import TEXT
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame


def turns(case, seed):
    """Yields (game, turn) for each decision, as `basic` plays with a random move now and then."""
    recorded = RecordedGame(new_table(case.game, case.seats, seed, dict(case.options)))
    rng = Random(seed)
    bots = [new_bot(house_bot("basic", case.game), seed) for _ in range(case.seats)]
    while not recorded.over:
        seat = rng.choice(recorded.to_act)
        turn = recorded.turn(seat, 1.0)
        yield recorded, turn
        move, random_choice = bots[seat].act(turn), rng.choice(turn.moves)
        if move not in turn.moves or (rng.random() < 0.2 and random_choice != "resign"):
            # The bot is replaced, since it may have had a plan that this move breaks.
            move, bots[seat] = random_choice, new_bot(type(bots[seat]), seed)
        recorded.play(seat, move)


def faces(game):
    """Every zone's cards as text, with nothing hidden."""
    return {zone.name: [TEXT[card] for card in zone] for zone in game._table.zones}
