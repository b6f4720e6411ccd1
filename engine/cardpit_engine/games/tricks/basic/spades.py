"""Bids its likely tricks, covers partner's nil, and ducks bags once both contracts are settled."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import JACK, RANK, SPADES, SUIT, SUITS, Card
from cardpit_engine.games.tricks.base import PLAY, partner_of
from cardpit_engine.games.tricks.basic.cardplay import TrickBot, TrickView, parse_cards
from cardpit_engine.games.tricks.basic.hand_evaluation import likely_tricks
from cardpit_engine.games.tricks.spades import NIL
from cardpit_engine.games.tricks.trick_bidding import BID


class Basic(TrickBot):
    def move_before_play(self, turn: Turn) -> str:
        hand, partners = parse_cards(turn.hand), turn.facts["bids"][partner_of(turn.seat)]
        if partners != NIL and is_nil_hand(hand):
            return BID(NIL)
        tricks = round(likely_tricks(hand, self.ranking(turn), self.pack, turn.seats))
        return BID(max(min(tricks, 13 - (partners or 0)), 1))

    def play(self, turn: Turn, view: TrickView) -> str:
        bids, partner = turn.facts["bids"], partner_of(turn.seat)
        if bids[turn.seat] == NIL:
            return PLAY(view.duck())
        if bids[partner] == NIL and not turn.facts["tricks"][partner]:
            return PLAY(cover_nil(view))
        can_set = tricks_still_needed(turn, turn.seat + 1) >= max(len(turn.hand) - 2, 1)
        wanted = tricks_still_needed(turn, turn.seat) > 0 or can_set
        return PLAY(view.play_to_win() if wanted else view.duck())


def is_nil_hand(hand: list[Card]) -> bool:
    """Whether the hand has few spades, none high, and low cards under every high one."""
    ranks = {suit: sorted(RANK[card] for card in hand if SUIT[card] == suit) for suit in SUITS}
    safe = all(
        r <= limit for held in ranks.values() for r, limit in zip(held, (7, 9, 12), strict=False)
    )
    return safe and len(ranks[SPADES]) <= 3 and all(rank < JACK for rank in ranks[SPADES])


def tricks_still_needed(turn: Turn, seat: int) -> int:
    bids, tricks = turn.facts["bids"], turn.facts["tricks"]
    return sum(bids[member] - tricks[member] for member in (seat % 2, seat % 2 + 2) if bids[member])


def cover_nil(view: TrickView) -> Card:
    """Plays high ahead of a partner who bid nil, and overtakes one who is winning."""
    if not view.trick:
        return view.highest(view.playable)
    if view.winning_plays and view.partner in view.seats_after:
        return view.highest(view.winning_plays)
    if view.winning_plays and view.winning_seat == view.partner:
        return view.lowest(view.winning_plays)
    return view.play_to_win()
