"""Takes with strong trumps, feeds points to partner's tricks, and always calls belote."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import ACE, CARD, RANK, SUIT, Card
from cardpit_engine.games.tricks.base import PLAY
from cardpit_engine.games.tricks.basic.cardplay import TrickBot, TrickView, parse_cards
from cardpit_engine.games.tricks.belote import BELOTE, REBELOTE
from cardpit_engine.games.tricks.belote_cards import SEVEN_TO_ACE, belote_ranking, card_points
from cardpit_engine.games.tricks.ranking import CardRanking
from cardpit_engine.games.tricks.upcard_bidding import BID, PASS

POINTS_TO_TAKE = 49
TRUMP_BONUS = 6  # what any trump adds to its points


class Basic(TrickBot):
    pack = SEVEN_TO_ACE

    def ranking(self, turn: Turn) -> CardRanking:
        return belote_ranking(turn.facts["trumps"])

    def move_before_play(self, turn: Turn) -> str:
        hand = [*parse_cards(turn.hand), CARD[turn.facts["turned"]]]
        offered = [move[-1] for move in turn.moves if move != PASS()]
        points, suit = max((strength(hand, suit), suit) for suit in offered)
        return BID(suit) if points >= POINTS_TO_TAKE else PASS()

    def play(self, turn: Turn, view: TrickView) -> str:
        card = view.play_to_win(draw_trumps=turn.facts["maker"] % 2 == turn.seat % 2)
        if view.trick and view.partner_will_win():
            spare = [c for c in view.playable if not (view.is_trump(c) or view.is_master(c))]
            card = view.highest(spare or [card])
        return next(move for verb in (BELOTE, REBELOTE, PLAY) if (move := verb(card)) in turn.moves)


def strength(hand: list[Card], trumps: str) -> int:
    return sum(
        card_points(card, trumps) + TRUMP_BONUS * (SUIT[card] == trumps)
        for card in hand
        if SUIT[card] == trumps or RANK[card] == ACE
    )
