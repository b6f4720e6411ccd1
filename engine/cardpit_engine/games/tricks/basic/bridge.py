"""Bids naturally on points and suit length, draws trumps, and cashes its winners.

The system has one rule: a bid promises the points that the partnership needs for it. So partner's
bids say how much partner holds, and the bot bids as high as the two hands together can afford.
"""

from collections import Counter
from dataclasses import dataclass, field

from cardpit_engine.bots import Turn
from cardpit_engine.cards import RANK, SUIT, SUITS, TEN, Card
from cardpit_engine.games.tricks.base import PLAY, partner_of
from cardpit_engine.games.tricks.basic.cardplay import TrickBot, TrickView, parse_cards
from cardpit_engine.games.tricks.bridge import BID, DOUBLE, PASS
from cardpit_engine.games.tricks.bridge_auction import HEIGHT, Auction
from cardpit_engine.games.tricks.strains import NO_TRUMP, level_of, strain_of

MAJORS, MINORS = ("s", "h"), ("d", "c")
FIT = 8
# Points for a side's first bid, and the points of both hands for a later bid at each level.
OPENING = {"2nt": 20, "1nt": 15} | {f"{n}{suit}": 11 + n for n in (1, 2) for suit in SUITS}
NEEDED_IN_A_SUIT = {1: 18, 2: 19, 3: 23, 4: 26, 5: 29, 6: 33, 7: 37}
NEEDED_AT_NO_TRUMP = {1: 18, 2: 23, 3: 25, 6: 33, 7: 37}
POINTS_TO_DOUBLE = {1: 33, 2: 30, 3: 26, 4: 21, 5: 18, 6: 15, 7: 7}
GAME_LEVEL = {NO_TRUMP: 3, "s": 4, "h": 4, "d": 5, "c": 5}


@dataclass
class Shown:
    """What one seat's bids have promised."""

    points: int = 0
    lengths: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SUITS, 0))


class Basic(TrickBot):
    def move_before_play(self, turn: Turn) -> str:
        hand, auction = parse_cards(turn.hand), Auction(turn.facts["dealer"], turn.facts["calls"])
        lengths = Counter(SUIT[card] for card in hand)
        me, partner = shown_by_bids(auction, turn.seat)
        contract = auction.contract()
        defence = high_card_points(hand) + partner.points
        if contract and DOUBLE() in turn.moves and defence >= POINTS_TO_DOUBLE[contract.level]:
            return DOUBLE()
        points = high_card_points(hand) + sum(max(length - 4, 0) for length in lengths.values())
        if not partner.points:
            candidates = [] if me.points else openings(points, lengths)
        else:
            candidates = responses(points + partner.points, lengths, me, partner)
            if contract and contract.declarer % 2 == turn.seat % 2:
                at_game = contract.level >= GAME_LEVEL[contract.strain]
                candidates = [bid for bid in candidates if not at_game or level_of(bid) >= 6]
        return next((BID(bid) for bid in candidates if BID(bid) in turn.moves), PASS())

    def play(self, turn: Turn, view: TrickView) -> str:
        return PLAY(view.play_to_win(draw_trumps=turn.seat == turn.facts["declarer"]))


def high_card_points(hand: list[Card]) -> int:
    return sum(max(RANK[card] - TEN, 0) for card in hand)


def points_needed(strain: str) -> dict[int, int]:
    return NEEDED_AT_NO_TRUMP if strain == NO_TRUMP else NEEDED_IN_A_SUIT


def shown_by_bids(auction: Auction, seat: int) -> tuple[Shown, Shown]:
    """What a seat and its partner have shown."""
    shown = {seat: Shown(), partner_of(seat): Shown()}
    for index, call in enumerate(auction.calls):
        if call not in HEIGHT or (bidder := auction.caller(index)) not in shown:
            continue
        own, other, strain = shown[bidder], shown[partner_of(bidder)], strain_of(call)
        if other.points:
            together = points_needed(strain).get(level_of(call), 0)
            own.points = max(own.points, together - other.points, 1)
        else:
            own.points = OPENING.get(call, 12)
        if strain != NO_TRUMP:
            usual = 5 if strain in MAJORS else 4
            own.lengths[strain] = FIT - other.lengths[strain] if other.lengths[strain] else usual
        elif not other.points:
            own.lengths = dict.fromkeys(SUITS, 2)
    return shown[seat], shown[partner_of(seat)]


def openings(points: int, lengths: Counter[str]) -> list[str]:
    """An opening or an overcall: no-trump, a five-card major, or the longer minor."""
    suit = max([s for s in MAJORS if lengths[s] >= 5] or MINORS, key=lengths.__getitem__)
    balanced = all(2 <= lengths[each] <= 5 for each in SUITS)
    candidates = ["2nt", "1nt"] if balanced else []
    candidates += [f"1{suit}", f"2{suit}"] if lengths[suit] >= 5 else [f"1{suit}"]
    return [bid for bid in candidates if points >= OPENING[bid]]


def responses(together: int, lengths: Counter[str], me: Shown, partner: Shown) -> list[str]:
    """The bids that the two hands can afford, the most wanted first."""

    def affordable(strain: str) -> list[str]:
        return [
            f"{level}{strain}" for level, need in points_needed(strain).items() if together >= need
        ]

    fits = [suit for suit in (*MAJORS, *MINORS) if lengths[suit] + partner.lengths[suit] >= FIT]
    if fits and fits[0] in MAJORS:
        return affordable(fits[0])[-1:]
    unshown = [suit for suit in MAJORS if lengths[suit] >= 5 and not me.lengths[suit]]
    candidates = [
        bid for suit in unshown for bid in affordable(suit)[:3] if not partner.lengths[suit]
    ]
    candidates += affordable(NO_TRUMP)[-1:]
    return candidates + [bid for suit in fits for bid in affordable(suit)[-1:]]
