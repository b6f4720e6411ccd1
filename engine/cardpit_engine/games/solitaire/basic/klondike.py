"""Digs for face-down cards, makes only moves that gain something, and resigns when none is left.

Each `move` turns a card up, shortens the waste, empties a column, or sends a card home at
once or on the next move. None can be repeated for ever, so it cannot loop.
"""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, HIDDEN
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.piles import UP_IN_SUIT
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE

USELESS, FREES_A_CARD, EMPTIES_A_COLUMN, FROM_THE_WASTE, GOES_HOME, TURNS_A_CARD = range(6)


class Basic(Bot):
    made_progress = False  # in this trip through the stock

    def act(self, turn: Turn) -> str:
        values = {move: move_value(turn, move) for move in turn.moves if move.startswith("move")}
        if any(values.values()):
            self.made_progress = True
            return max(values, key=values.__getitem__)
        if DRAW() in turn.moves:
            return DRAW()
        if RECYCLE() in turn.moves and self.made_progress:
            self.made_progress = False
            return RECYCLE()
        return RESIGN()


def move_value(turn: Turn, move: str) -> int:
    _, source, count, target = move.split()
    if source.startswith("foundation"):
        return USELESS
    left = turn.zones[source][: -int(count)]
    if left and left[-1] == HIDDEN:
        return TURNS_A_CARD + len(left)  # the deepest column first
    if target.startswith("foundation"):
        return GOES_HOME
    if source == "waste":
        return FROM_THE_WASTE
    if not left:
        return EMPTIES_A_COLUMN
    return FREES_A_CARD if can_go_home(turn, left[-1]) else USELESS


def can_go_home(turn: Turn, face: str) -> bool:
    foundations = [turn.zones[f"foundation{number}"] for number in range(4)]
    return any(CARD[face] in UP_IN_SUIT[CARD[pile[-1]]] for pile in foundations if pile)
