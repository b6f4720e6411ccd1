"""Plays the longest chain, and prefers tall columns and the ranks with only one neighbour."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.basic.chains import ChainBot


class Basic(ChainBot):
    def play_value(self, turn: Turn, pile: str, height: int) -> int:
        awkward = not turn.options["wrap"] and turn.zones[pile][height - 1][0] in "AK"
        return 4 + height + 6 * awkward
