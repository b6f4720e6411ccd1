"""Plays the longest chain, and prefers cards that turn others up."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.basic.chains import Chainer
from cardpit_engine.games.solitaire.basic.overlapping import uncovering
from cardpit_engine.games.solitaire.tripeaks import COVERS


class Basic(Chainer):
    def worth(self, turn: Turn, pile: str, height: int) -> int:
        return 6 + uncovering(turn, COVERS, pile)
