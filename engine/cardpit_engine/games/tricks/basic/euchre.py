"""Makes trumps with two likely tricks of its own, and goes alone with four."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD
from cardpit_engine.games.tricks.base import PLAY, partner_of
from cardpit_engine.games.tricks.basic.cardplay import (
    TrickBot,
    TrickView,
    cards_to_discard,
    parse_cards,
)
from cardpit_engine.games.tricks.basic.hand_evaluation import likely_tricks
from cardpit_engine.games.tricks.euchre import ALONE, DISCARD, NINE_TO_ACE
from cardpit_engine.games.tricks.ranking import CardRanking, with_bowers
from cardpit_engine.games.tricks.upcard_bidding import BID, PASS

TRICKS_TO_BID, TRICKS_TO_GO_ALONE = 2.3, 3.9
UPCARD_TRICKS = 0.3  # what the turned trump is worth in the dealer's hand to the other seats


class Basic(TrickBot):
    pack = NINE_TO_ACE

    def ranking(self, turn: Turn) -> CardRanking:
        return with_bowers(turn.facts["trumps"])

    def move_before_play(self, turn: Turn) -> str:
        if turn.facts["phase"] == "discard":
            return DISCARD(*cards_to_discard(parse_cards(turn.hand), 1, self.ranking(turn)))
        offered = [move[-1] for move in turn.moves if move.startswith("bid")]
        tricks, suit = max((self.strength(turn, suit), suit) for suit in offered)
        if tricks >= TRICKS_TO_GO_ALONE:
            return ALONE(suit)
        return BID(suit) if tricks >= TRICKS_TO_BID or PASS() not in turn.moves else PASS()

    def strength(self, turn: Turn, suit: str) -> float:
        hand, ranking = parse_cards(turn.hand), with_bowers(suit)
        dealer, bonus = turn.facts["dealer"], 0.0
        if turn.facts["circuit"] == 1 and turn.seat == dealer:
            hand.append(CARD[turn.facts["turned"]])
            hand.remove(*cards_to_discard(hand, 1, ranking))
        elif turn.facts["circuit"] == 1:
            bonus = UPCARD_TRICKS if partner_of(turn.seat) == dealer else -UPCARD_TRICKS
        return likely_tricks(hand, ranking, self.pack, turn.seats) + bonus

    def play(self, turn: Turn, view: TrickView) -> str:
        return PLAY(view.play_to_win(draw_trumps=turn.facts["maker"] % 2 == turn.seat % 2))
