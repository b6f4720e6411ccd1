"""Looks for a way to unbury the low cards that leaves cells and columns free."""

from cardpit_engine.games.solitaire.basic.heuristics import blockers, breaks
from cardpit_engine.games.solitaire.basic.lookahead import LookaheadBot, cache_cost
from cardpit_engine.games.solitaire.freecell import FreeCell
from cardpit_engine.games.solitaire.piles import DOWN_IN_COLOURS, Cards


@cache_cost
def column_cost(column: Cards) -> int:
    disorder = 3 * blockers(column) + breaks(column, DOWN_IN_COLOURS)
    return disorder + 2 * len(column) + 2 * bool(column)


def cell_cost(cell: Cards) -> int:
    return 5 * len(cell)


class Basic(LookaheadBot):
    rules = FreeCell
    costs = {"column": column_cost, "cell": cell_cost}
    max_stale_positions = 800
