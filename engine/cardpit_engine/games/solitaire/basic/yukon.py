"""Digs for face-down cards, and otherwise puts the columns in order."""

from cardpit_engine.games.solitaire.basic.heuristics import blockers_in_suit, breaks, covers_unseen
from cardpit_engine.games.solitaire.basic.lookahead import UNSEEN, LookaheadBot, cache_cost
from cardpit_engine.games.solitaire.piles import DOWN_IN_COLOURS, Cards
from cardpit_engine.games.solitaire.yukon import Yukon


@cache_cost
def column_cost(column: Cards) -> int:
    disorder = 3 * breaks(column, DOWN_IN_COLOURS) + 3 * blockers_in_suit(column)
    # The deeper a column's face-down cards, the more it gains to reach them.
    digging = 20 + 2 * column.count(UNSEEN) if covers_unseen(column) else 0
    return disorder + digging + len(column)


class Basic(LookaheadBot):
    rules = Yukon
    costs = {"column": column_cost}
    max_stale_positions = 100
