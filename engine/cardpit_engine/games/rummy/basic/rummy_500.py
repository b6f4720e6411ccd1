"""Digs into the pile when that is cheap, tables all that it can, and throws its loneliest card."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.table_melds import (
    fitting_cards,
    named_card,
    read,
    run_mates,
    set_mates,
)
from cardpit_engine.games.rummy.meld_shapes import VALUE
from cardpit_engine.games.rummy.rummy_500 import threes_with

DEEPEST = 4


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if turn.facts["phase"] == "draw":
            return draw(turn)
        if not turn.moves[0].startswith("discard"):
            return turn.moves[0]  # melds are listed first, then lay-offs
        hand = read(turn.hand)
        return min(turn.moves, key=lambda move: promise(named_card(move), hand))


def draw(turn: Turn) -> str:
    (top,) = read(turn.zones["discards"][-1:])
    if threes_with(top, {top, *read(turn.hand)}) or top in fitting_cards(turn, twins=False):
        return "take"
    digs = [move for move in turn.moves if move.startswith("take_pile")]
    if digs and int(digs[0].split()[1]) <= DEEPEST:
        return digs[0]
    return "draw" if turn.zones["stock"] else "stop"


def promise(card: Card, hand: tuple[Card, ...]) -> tuple[int, int]:
    return set_mates(card, hand) + run_mates(card, hand), -VALUE[card]
