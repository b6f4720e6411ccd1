"""Bids its likely tricks, plays to win until it has them, and then ducks."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.tricks.base import PLAY
from cardpit_engine.games.tricks.basic.cardplay import TrickBot, TrickView, parse_cards
from cardpit_engine.games.tricks.basic.hand_evaluation import likely_tricks


class Basic(TrickBot):
    teams = False

    def move_before_play(self, turn: Turn) -> str:
        likely = likely_tricks(parse_cards(turn.hand), self.ranking(turn), self.pack, turn.seats)
        return min(turn.moves, key=lambda bid: abs(int(bid.removeprefix("bid ")) - likely))

    def play(self, turn: Turn, view: TrickView) -> str:
        made = turn.facts["tricks"][turn.seat] == turn.facts["bids"][turn.seat]
        return PLAY(view.duck() if made else view.play_to_win())
