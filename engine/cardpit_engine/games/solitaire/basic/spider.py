"""Joins runs, in suit where it can, turns cards up, and deals only when nothing else gains."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.basic.heuristics import breaks, covers_unseen
from cardpit_engine.games.solitaire.basic.lookahead import LookaheadBot, ScratchTable, cache_cost
from cardpit_engine.games.solitaire.foundations import WHOLE_SUIT
from cardpit_engine.games.solitaire.piles import DOWN_IN_SUIT, KINGS, Cards
from cardpit_engine.games.solitaire.spider import COLUMN, DEAL, Spider


def ends_in_a_whole_suit(column: Cards) -> bool:
    top = column[-WHOLE_SUIT:]
    return len(top) == WHOLE_SUIT and top[0] in KINGS and not breaks(top, DOWN_IN_SUIT)


@cache_cost
def column_cost(column: Cards) -> int:
    if ends_in_a_whole_suit(column):
        return column_cost(column[:-WHOLE_SUIT])
    disorder = 4 * breaks(column, COLUMN.builds_with) + 2 * breaks(column, DOWN_IN_SUIT)
    return disorder + 12 * covers_unseen(column) + bool(column)


class Basic(LookaheadBot):
    rules = Spider
    costs = {"column": column_cost}
    max_stale_positions = 20

    filling_gaps = False  # in order to deal; a plan would only open them again

    def act(self, turn: Turn) -> str:
        return self.fallback_move(turn) if self.filling_gaps else super().act(turn)

    def fallback_move(self, turn: Turn) -> str:
        if not turn.zones["stock"]:
            return RESIGN()
        self.filling_gaps = DEAL() not in turn.moves
        if not self.filling_gaps:
            return DEAL()
        scratch = ScratchTable(self, turn)
        fills = [
            plan
            for plan in scratch.continuations(scratch.start)
            if plan.piles.count(()) < scratch.start.piles.count(())
        ]
        return min(fills).moves[0]

    def triggers_table(self, pile: Cards) -> bool:
        return super().triggers_table(pile) or ends_in_a_whole_suit(pile)
