"""Canasta's look-ahead: can a turn still be finished legally after this step?

There is no undo, so a step is offered only if the answer is yes. A turn can finish in two ways:
the seat stays in, with a card to discard and another to keep, or it goes out. Both are settled by
counting. Only an unmet opening minimum needs a search, and then the hand has at most 12 cards.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardpit_engine.cards import ACE, RANK, Card
from cardpit_engine.games.rummy.canasta_cards import (
    CANASTA,
    JOKERS,
    MAX_WILDS,
    MELD_RANKS,
    NATURAL,
    PAIR,
    THREES,
    TWOS,
    VALUE,
    WILD_KINDS,
    ranks_of,
)

Counts = tuple[int, ...]  # indexed by rank
NO_CARDS: Counts = (0,) * (ACE + 1)


def count_by_rank(cards: Iterable[Card]) -> Counts:
    counts = list(NO_CARDS)
    for card in cards:
        counts[RANK[card]] += 1
    return tuple(counts)


class Position(NamedTuple):
    """A turn in progress, reduced to what decides how it may end. Its threes are all black."""

    hand: Counts
    buried: Counts  # the rest of a taken pile, which waits for the opening minimum
    melds: Counts  # the size of each of the team's melds
    wilds: Counts  # the wild cards among those
    minimum: int  # what the team must still table to open
    drew: bool  # from the stock, so that going out concealed excuses the minimum
    canastas_needed: int

    def after(self, rank: int, kinds: Sequence[str]) -> "Position":
        """The position once these cards have gone from the hand to the meld of `rank`."""
        hand, melds, wilds = list(self.hand), list(self.melds), list(self.wilds)
        minimum = self.minimum
        for laid in ranks_of(kinds, rank):
            hand[laid] -= 1
            melds[rank] += 1
            wilds[rank] += laid != rank
            minimum -= VALUE[laid]
        return Position(
            tuple(hand),
            self.buried,
            tuple(melds),
            tuple(wilds),
            max(minimum, 0),
            self.drew,
            self.canastas_needed,
        )

    def with_buried_cards(self) -> "Position":
        if self.buried == NO_CARDS:
            return self
        hand = tuple(map(sum, zip(self.hand, self.buried, strict=True)))
        return self._replace(hand=hand, buried=NO_CARDS)

    def has_canastas(self) -> bool:
        return sum([size >= CANASTA for size in self.melds]) >= self.canastas_needed


def why_not_fit(position: Position, rank: int, kinds: Sequence[str]) -> str | None:
    """Why these cards cannot go from the hand to the meld of `rank`, whatever might follow."""
    if rank not in MELD_RANKS:
        return "twos are wild, and make no meld of their own"
    laid = ranks_of(kinds, rank)
    for each in laid:
        if position.hand[each] < laid.count(each):
            return "you do not hold the cards for it"
    if not position.melds[rank] and len(laid) < 3:
        return "your team has no meld of that rank"
    if wilds := len(laid) - laid.count(rank):
        if rank == THREES:
            return "black threes take no wild cards"
        if position.wilds[rank] + wilds > MAX_WILDS:
            return "a meld holds at most three wild cards"
    return None


def is_legal_step(position: Position, rank: int, kinds: Sequence[str]) -> bool:
    """Whether these cards fit the meld, and the turn can be finished afterwards."""
    return not why_not_fit(position, rank, kinds) and can_finish(position.after(rank, kinds))


def legal_steps(position: Position) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each `open` (three cards) and `add` (one) that is allowed, as a rank and kinds of card."""
    hand = position.hand
    wild_kinds = [kind for kind, rank in WILD_KINDS.items() if hand[rank]]
    for rank in MELD_RANKS:
        first = () if position.melds[rank] else PAIR
        if hand[rank] < len(first):
            continue
        for kind in [NATURAL, *wild_kinds] if hand[rank] > len(first) else wild_kinds:
            if is_legal_step(position, rank, kinds := (*first, kind)):
                yield rank, kinds


def may_discard(position: Position) -> bool:
    """Whether the turn may end now, with a discard."""
    if sum(position.hand) == 1:
        return position.has_canastas() and (position.drew or not position.minimum)
    half_open = position.minimum and any(position.melds)
    return not half_open and not position.melds[THREES]


def can_finish(position: Position) -> bool:
    """Whether a turn in which the seat has melded can still end legally."""
    if position.minimum:
        return (position.drew and can_go_out(position)) or _can_open(position)
    return _can_end(position.with_buried_cards())


def can_go_out(position: Position) -> bool:
    """Whether the whole hand, but for one discard, can be tabled with enough canastas.

    Melding a natural card never hurts, so the only question is where the wild cards go.
    """
    hand = position.hand
    spare_wilds = hand[TWOS] + hand[JOKERS]
    strays = hand[THREES] if position.melds[THREES] + hand[THREES] < 3 else 0
    room, gaps = 0, []  # places left for wild cards; how many each possible canasta lacks
    for rank in range(THREES + 1, ACE + 1):
        size, wilds = position.melds[rank] + hand[rank], position.wilds[rank]
        if size < 2:
            strays += size
            continue
        if size == 2:  # a bare pair, which a wild card must complete
            size, wilds, spare_wilds = 3, 1, spare_wilds - 1
        room += MAX_WILDS - wilds
        if CANASTA - size <= MAX_WILDS - wilds:
            gaps.append(max(CANASTA - size, 0))
    left_in_hand = strays + max(spare_wilds - room, 0)
    easiest = sorted(gaps)[: position.canastas_needed]
    return (
        left_in_hand <= 1
        and len(easiest) == position.canastas_needed
        and sum(easiest) <= spare_wilds
    )


def _can_end(position: Position) -> bool:
    """Whether the seat can stay in or go out, ignoring the opening minimum."""
    can_stay_in = sum(position.hand) >= 2 and not position.melds[THREES]
    return can_stay_in or can_go_out(position)


@lru_cache(maxsize=4096)
def _can_open(position: Position) -> bool:
    """Whether some steps meet the opening minimum and leave a way to end the turn."""
    return (
        _max_points(position) >= position.minimum
        and _can_end(position.with_buried_cards())
        and any(legal_steps(position))
    )


def _max_points(position: Position) -> int:
    """An upper bound on the points that the hand can meld, to cut hopeless searches short."""
    hand = position.hand
    wilds = hand[TWOS] + hand[JOKERS]
    fewest = 2 if wilds else 3
    naturals = [rank for rank in MELD_RANKS if position.melds[rank] or hand[rank] >= fewest]
    return sum([hand[rank] * VALUE[rank] for rank in (TWOS, JOKERS, *naturals)])
