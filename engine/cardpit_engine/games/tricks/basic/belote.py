"""Takes with strong trumps, feeds points to partner's tricks, and always calls belote."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import ACE, CARD, RANK, SUIT, Card
from cardpit_engine.games.tricks.base import PLAY
from cardpit_engine.games.tricks.basic.cardplay import Position, TrickBot, read
from cardpit_engine.games.tricks.belote import BELOTE, REBELOTE
from cardpit_engine.games.tricks.belote_cards import SEVEN_TO_ACE, belote_ranking, card_points
from cardpit_engine.games.tricks.ranking import Ranking
from cardpit_engine.games.tricks.upcard_bidding import BID, PASS

TO_TAKE = 49
LENGTH = 6  # what any trump adds to its points


class Basic(TrickBot):
    pack = SEVEN_TO_ACE

    def ranking(self, turn: Turn) -> Ranking:
        return belote_ranking(turn.facts["trumps"])

    def choose(self, turn: Turn) -> str:
        hand = [*read(turn.hand), CARD[turn.facts["turned"]]]
        offered = [move[-1] for move in turn.moves if move != PASS()]
        points, suit = max((strength(hand, suit), suit) for suit in offered)
        return BID(suit) if points >= TO_TAKE else PASS()

    def play(self, turn: Turn, position: Position) -> str:
        card = position.win(draw_trumps=turn.facts["maker"] % 2 == turn.seat % 2)
        if position.trick and position.partner_has_it():
            spare = [
                c for c in position.playable if not (position.is_trump(c) or position.is_master(c))
            ]
            card = position.highest(spare or [card])
        return next(move for verb in (BELOTE, REBELOTE, PLAY) if (move := verb(card)) in turn.moves)


def strength(hand: list[Card], trumps: str) -> int:
    return sum(
        card_points(card, trumps) + LENGTH * (SUIT[card] == trumps)
        for card in hand
        if SUIT[card] == trumps or RANK[card] == ACE
    )
