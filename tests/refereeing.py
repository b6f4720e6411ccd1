"""Plays small real matches: real processes, real gRPC and, where asked, the real sandbox."""

from cardpit.referee.match import Entrant, Referee
from cardpit.referee.processes import Program
from cardpit_engine.matches.house_bots import HOUSE_BOTS
from cardpit_engine.matches.setups import Setup
from tests import bots

SHORT = {"texas_holdem": {"hands": 3}, "hearts": {"max_deals": 1}, "klondike": {"max_moves": 20}}


def match(folder, *texts, game="texas_holdem", deals=1, seats=None, options=None, **referee):
    """Plays a short match and returns its outcome. Each text is a bot's source or a house bot."""
    entrants = [
        Entrant(
            f"bot{n}",
            text
            if text in HOUSE_BOTS
            else Program(bots.write(folder / str(n), text).parent, "bot.py"),
        )
        for n, text in enumerate(texts)
    ]
    options = SHORT.get(game, {}) | (options or {})
    setup = Setup.from_ladder(
        game, len(texts), seats=seats, options=options, deals=deals, seed="s3cr3t"
    )
    return Referee(setup, entrants, **referee).play()


def faults(outcome):
    """Returns each entrant's kind of fault, or None."""
    return [one.fault and one.fault.kind for one in outcome.result.entrants]
