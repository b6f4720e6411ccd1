"""Joins runs, in suit where it can, turns cards up, and deals only when nothing else gains."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.basic.heuristics import breaks, covers_unseen
from cardpit_engine.games.solitaire.basic.lookahead import Board, Planner, remembered
from cardpit_engine.games.solitaire.foundations import WHOLE_SUIT
from cardpit_engine.games.solitaire.piles import DOWN_IN_SUIT, KINGS, Cards
from cardpit_engine.games.solitaire.spider import COLUMN, DEAL, Spider


def ends_in_a_whole_suit(column: Cards) -> bool:
    top = column[-WHOLE_SUIT:]
    return len(top) == WHOLE_SUIT and top[0] in KINGS and not breaks(top, DOWN_IN_SUIT)


@remembered
def column_cost(column: Cards) -> int:
    if ends_in_a_whole_suit(column):
        return column_cost(column[:-WHOLE_SUIT])
    untidiness = 4 * breaks(column, COLUMN.builds) + 2 * breaks(column, DOWN_IN_SUIT)
    return untidiness + 12 * covers_unseen(column) + bool(column)


class Basic(Planner):
    rules = Spider
    costs = {"column": column_cost}
    patience = 20

    filling = False  # the gaps, in order to deal; planning now would only open them again

    def act(self, turn: Turn) -> str:
        return self.when_stuck(turn) if self.filling else super().act(turn)

    def when_stuck(self, turn: Turn) -> str:
        if not turn.zones["stock"]:
            return RESIGN()
        self.filling = DEAL() not in turn.moves
        if not self.filling:
            return DEAL()
        board = Board(self, turn)
        fills = [
            line
            for line in board.continuations(board.start)
            if line.piles.count(()) < board.start.piles.count(())
        ]
        return min(fills).moves[0]

    def sets_off(self, pile: Cards) -> bool:
        return super().sets_off(pile) or ends_in_a_whole_suit(pile)
