"""Bids its likely tricks, covers partner's nil, and ducks bags once both contracts are settled."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import JACK, RANK, SPADES, SUIT, SUITS, Card
from cardpit_engine.games.tricks.base import PLAY, partner_of
from cardpit_engine.games.tricks.basic.cardplay import Position, TrickBot, read
from cardpit_engine.games.tricks.basic.hand_evaluation import likely_tricks
from cardpit_engine.games.tricks.spades import NIL
from cardpit_engine.games.tricks.trick_bidding import BID


class Basic(TrickBot):
    def choose(self, turn: Turn) -> str:
        hand, partners = read(turn.hand), turn.facts["bids"][partner_of(turn.seat)]
        if partners != NIL and suits_nil(hand):
            return BID(NIL)
        tricks = round(likely_tricks(hand, self.ranking(turn), self.pack, turn.seats))
        return BID(max(min(tricks, 13 - (partners or 0)), 1))

    def play(self, turn: Turn, position: Position) -> str:
        bids, partner = turn.facts["bids"], partner_of(turn.seat)
        if bids[turn.seat] == NIL:
            return PLAY(position.duck())
        if bids[partner] == NIL and not turn.facts["tricks"][partner]:
            return PLAY(cover(position))
        can_set = still_needed(turn, turn.seat + 1) >= max(len(turn.hand) - 2, 1)
        wanted = still_needed(turn, turn.seat) > 0 or can_set
        return PLAY(position.win() if wanted else position.duck())


def suits_nil(hand: list[Card]) -> bool:
    """Few spades, none of them high, and low cards under every high one."""
    ranks = {suit: sorted(RANK[card] for card in hand if SUIT[card] == suit) for suit in SUITS}
    safe = all(
        r <= most for held in ranks.values() for r, most in zip(held, (7, 9, 12), strict=False)
    )
    return safe and len(ranks[SPADES]) <= 3 and all(rank < JACK for rank in ranks[SPADES])


def still_needed(turn: Turn, seat: int) -> int:
    bids, tricks = turn.facts["bids"], turn.facts["tricks"]
    return sum(bids[member] - tricks[member] for member in (seat % 2, seat % 2 + 2) if bids[member])


def cover(position: Position) -> Card:
    """Play high ahead of a nil bidder, and overtake one who is winning."""
    if not position.trick:
        return position.highest(position.playable)
    if position.winners and position.partner in position.to_come:
        return position.highest(position.winners)
    if position.winners and position.winning == position.partner:
        return position.lowest(position.winners)
    return position.win()
