"""The matching games' bot, unchanged: no card here can hurt the next seat."""

from cardpit_engine.games.shedding.basic.matching import MatchingBot as Basic

__all__ = ["Basic"]
