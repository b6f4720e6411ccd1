"""Plays the longest chain, and prefers cards that turn others up."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.basic.chains import ChainBot
from cardpit_engine.games.solitaire.basic.overlapping import uncover_value
from cardpit_engine.games.solitaire.tripeaks import COVERS


class Basic(ChainBot):
    def play_value(self, turn: Turn, pile: str, height: int) -> int:
        return 6 + uncover_value(turn, COVERS, pile)
