"""Takes a shallow pile, melds all that it can, and discards its least useful card."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.table_melds import (
    fitting_cards,
    named_card,
    parse_cards,
    run_mates,
    set_mates,
)
from cardpit_engine.games.rummy.meld_shapes import VALUE
from cardpit_engine.games.rummy.rummy_500 import melds_with

MAX_PILE_DEPTH = 4


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if turn.facts["phase"] == "draw":
            return draw(turn)
        if not turn.moves[0].startswith("discard"):
            return turn.moves[0]  # melds are listed first, then lay-offs
        hand = parse_cards(turn.hand)
        return min(turn.moves, key=lambda move: keep_value(named_card(move), hand))


def draw(turn: Turn) -> str:
    (top,) = parse_cards(turn.zones["discards"][-1:])
    with_top = {top, *parse_cards(turn.hand)}
    if melds_with(top, with_top) or top in fitting_cards(turn, repeat_suits=False):
        return "take"
    pile_takes = [move for move in turn.moves if move.startswith("take_pile")]
    if pile_takes and int(pile_takes[0].split()[1]) <= MAX_PILE_DEPTH:
        return pile_takes[0]
    return "draw" if turn.zones["stock"] else "stop"


def keep_value(card: Card, hand: tuple[Card, ...]) -> tuple[int, int]:
    return set_mates(card, hand) + run_mates(card, hand), -VALUE[card]
