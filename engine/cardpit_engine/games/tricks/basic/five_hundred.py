"""Bids as cheaply as it can in its best strain, and misère with nothing but low cards."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import JOKER, RANK, SUIT, SUITS, Card
from cardpit_engine.games.tricks.base import PLAY, partner_of
from cardpit_engine.games.tricks.basic.cardplay import (
    TrickBot,
    TrickView,
    cards_to_discard,
    parse_cards,
)
from cardpit_engine.games.tricks.basic.hand_evaluation import likely_tricks
from cardpit_engine.games.tricks.five_hundred import BID, DISCARD, FORTY_THREE, NOMINATE, PASS
from cardpit_engine.games.tricks.five_hundred_bids import MISERE, MISERES
from cardpit_engine.games.tricks.ranking import CardRanking, with_bowers
from cardpit_engine.games.tricks.strains import NO_TRUMP, strain_of, trumps_of

# The tricks expected from partner and the kitty, and the extra in a strain that partner has bid.
PARTNER_AND_KITTY_TRICKS, SUPPORT_TRICKS = 2.3, 1.0


class Basic(TrickBot):
    pack = FORTY_THREE

    def ranking(self, turn: Turn) -> CardRanking:
        return with_bowers(turn.facts["trumps"], turn.facts["joker_suit"])

    def move_before_play(self, turn: Turn) -> str:
        hand, misere = parse_cards(turn.hand), turn.facts["contract"] in MISERES
        if turn.facts["phase"] == "bid":
            return self.bid(turn, hand)
        if turn.facts["phase"] == "discard":
            return DISCARD(
                tuple(hand[-3:] if misere else cards_to_discard(hand, 3, self.ranking(turn)))
            )
        suits = [SUIT[card] for card in hand]
        return NOMINATE(max(SUITS, key=suits.count)) if misere else PASS()

    def bid(self, turn: Turn, hand: list[Card]) -> str:
        partner = partner_of(turn.seat)
        if turn.facts["contractor"] == partner:
            return PASS()
        if BID(MISERE) in turn.moves and JOKER not in hand and RANK[hand[-3]] <= 8:
            return BID(MISERE)
        tricks = {strain: self.expected_tricks(hand, strain) for strain in (*SUITS, NO_TRUMP)}
        if (theirs := turn.facts["bids"][partner]) and theirs not in MISERES:
            tricks[strain_of(theirs)] += SUPPORT_TRICKS
        best = max(tricks, key=tricks.__getitem__)
        safe = [BID(f"{level}{best}") for level in range(6, int(tricks[best]) + 1)]
        return next((bid for bid in safe if bid in turn.moves), PASS())

    def expected_tricks(self, hand: list[Card], strain: str) -> float:
        joker = strain == NO_TRUMP and JOKER in hand
        own = likely_tricks(hand, with_bowers(trumps_of(strain)), self.pack, 4)
        return own + joker + PARTNER_AND_KITTY_TRICKS

    def play(self, turn: Turn, view: TrickView) -> str:
        # A defender of a misère ducks too, to leave the contractor on top.
        if turn.facts["contract"] in MISERES:
            return PLAY(view.duck())
        return PLAY(view.play_to_win(draw_trumps=turn.facts["contractor"] % 2 == turn.seat % 2))
