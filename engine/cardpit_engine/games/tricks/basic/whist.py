"""Leads trumps from five or more, and otherwise its long suit. Second hand low, third hand high."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.tricks.base import PLAY
from cardpit_engine.games.tricks.basic.cardplay import TrickBot, TrickView


class Basic(TrickBot):
    def play(self, turn: Turn, view: TrickView) -> str:
        trumps = sum(map(view.is_trump, view.playable))
        return PLAY(view.play_to_win(draw_trumps=trumps >= 5))
