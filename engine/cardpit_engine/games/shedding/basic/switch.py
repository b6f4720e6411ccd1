"""Last Card's bot, since the cards have the same effects."""

from cardpit_engine.games.shedding.basic.last_card import Basic

__all__ = ["Basic"]
