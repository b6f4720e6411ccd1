"""The melds that one card can begin, in a hand whose natural cards are bit-packed in an integer.

A packed hand counts each card's copies in three bits, so taking a meld out is a subtraction.
Cards lie suit by suit from ace to king, and the search always settles the first one left.

A core is a meld's natural cards. None needs to span more than five cards: a longer meld splits into
shorter ones, and the wild cards of any part without a natural card can join another part.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from cardpit_engine.cards import ACE, PACK, RANK, RANK_ACE_LOW, SUIT, Card
from cardpit_engine.melds.style import MAX_DISTINCT_SET, MAX_RUN_LENGTH, MIN_MELD_LENGTH, Sets

BITS_PER_CARD = 3
MAX_COPIES = 2**BITS_PER_CARD - 1
MAX_CORE_SPAN = 5

ORDER = sorted(PACK, key=lambda card: (SUIT[card], RANK_ACE_LOW[card]))
PACKED_CARD = tuple(1 << BITS_PER_CARD * ORDER.index(card) for card in PACK)
# Indexed by the length of a packed hand's lowest set bit.
CARD_AT_BIT = (-1, *(card for card in ORDER for _ in range(BITS_PER_CARD)))


class Core(NamedTuple):
    """A meld's natural cards, with how many wild cards it needs and how many it can take."""

    packed: int
    min_wilds: int
    max_wilds: int
    is_run: bool
    run_ranks: tuple[int, ...]
    """Each card's rank in the run, from 1 for a low ace to 14 for a high one. Empty for a set."""
    cards: tuple[Card, ...]


def pack_bits(cards: Iterable[Card]) -> int:
    return sum([PACKED_CARD[card] for card in cards])


def _could_meld(card: Card, other: Card) -> bool:
    gap = min(abs(ranks[card] - ranks[other]) for ranks in (RANK, RANK_ACE_LOW))
    return gap == 0 or (SUIT[card] == SUIT[other] and gap < MAX_CORE_SPAN)


_PARTNERS = [[other for other in ORDER if _could_meld(card, other)] for card in PACK]
# For each card, the part of a packed hand that its cores depend on.
PARTNER_MASK = tuple(MAX_COPIES * pack_bits(partners) for partners in _PARTNERS)


@lru_cache(maxsize=10_000)
def cores(card: Card, near: int, wilds: int, sets: Sets, ace_high: bool) -> tuple[Core, ...]:
    """Returns the cores that contain `card`, the most promising first.

    `near` is the packed cards that could meld with it, of which `card` is the first.
    """
    rest = near - PACKED_CARD[card]
    others = [one for one in _PARTNERS[card] for _ in range(rest // PACKED_CARD[one] & MAX_COPIES)]
    suited = [one for one in dict.fromkeys(others) if RANK[one] != RANK[card]]
    found = [*_runs(card, RANK_ACE_LOW[card], suited)]
    if ace_high and RANK[card] == ACE:
        found += _runs(card, ACE, suited)
    if sets != "none":
        found += _sets(card, [one for one in others if RANK[one] == RANK[card]], sets)
    possible = [core for core in found if core.min_wilds <= wilds]
    return tuple(sorted(possible, key=lambda core: (core.min_wilds, -len(core.cards))))


def _runs(card: Card, run_rank: int, suited: list[Card]) -> Iterator[Core]:
    near = [(RANK[one], one) for one in suited if abs(RANK[one] - run_rank) < MAX_CORE_SPAN]
    for count in range(len(near) + 1):
        for chosen in combinations(near, count):
            run_ranks, cards = zip(*sorted([(run_rank, card), *chosen]), strict=True)
            length = max(run_ranks[-1] - run_ranks[0] + 1, MIN_MELD_LENGTH)
            yield Core(
                pack_bits(cards),
                length - len(cards),
                MAX_RUN_LENGTH - len(cards),
                True,
                run_ranks,
                cards,
            )


def _sets(card: Card, same_rank: list[Card], sets: Sets) -> Iterator[Core]:
    if sets == "distinct":
        same_rank = [one for one in dict.fromkeys(same_rank) if one != card]
    largest = MAX_DISTINCT_SET if sets == "distinct" else MAX_COPIES * len(PACK)
    for count in range(MAX_CORE_SPAN):
        for chosen in dict.fromkeys(combinations(same_rank, count)):
            cards = (card, *chosen)
            fewest = max(MIN_MELD_LENGTH - len(cards), 0)
            yield Core(pack_bits(cards), fewest, largest - len(cards), False, (), cards)
