"""Looks for a way to unbury the low cards that leaves cells and columns free."""

from cardpit_engine.games.solitaire.basic.heuristics import blockers, breaks
from cardpit_engine.games.solitaire.basic.lookahead import Planner, remembered
from cardpit_engine.games.solitaire.freecell import FreeCell
from cardpit_engine.games.solitaire.piles import DOWN_IN_COLOURS, Cards


@remembered
def column_cost(column: Cards) -> int:
    untidiness = 3 * blockers(column) + breaks(column, DOWN_IN_COLOURS)
    return untidiness + 2 * len(column) + 2 * bool(column)


def cell_cost(cell: Cards) -> int:
    return 5 * len(cell)


class Basic(Planner):
    rules = FreeCell
    costs = {"column": column_cost, "cell": cell_cost}
    patience = 800
