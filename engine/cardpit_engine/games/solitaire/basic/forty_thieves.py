"""Works for empty columns, and spends one only where the waste gives enough back."""

from cardpit_engine.games.solitaire.basic.heuristics import blockers, breaks
from cardpit_engine.games.solitaire.basic.lookahead import LookaheadBot, cache_cost
from cardpit_engine.games.solitaire.forty_thieves import FortyThieves
from cardpit_engine.games.solitaire.piles import DOWN_IN_SUIT, Cards


@cache_cost
def column_cost(column: Cards) -> int:
    disorder = 3 * blockers(column) + 2 * breaks(column, DOWN_IN_SUIT)
    return disorder + len(column) + 6 * bool(column)


def waste_cost(waste: Cards) -> int:
    return 6 * len(waste)


class Basic(LookaheadBot):
    rules = FortyThieves
    costs = {"column": column_cost, "waste": waste_cost}
    max_stale_positions = 40
