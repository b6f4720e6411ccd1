"""What counts as a meld in one game, and what unmelded cards cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from cardpit_engine.cards import ACE, JOKER, KING, PACK, RANK, RANK_ACE_LOW, SUIT, Card

MIN_MELD_LENGTH = 3
MAX_RUN_LENGTH = 13
MAX_DISTINCT_SET = 4  # cards, when a set's suits must differ

Sets = Literal["distinct", "any", "none"]
Lengths = tuple[int, ...]


@dataclass(frozen=True)
class Style:
    """One game's rules for melds and deadwood. The defaults are Gin Rummy's.

    Jokers are always wild, and every meld needs a natural card.
    """

    sets: Sets = "distinct"
    """Whether a set's suits must differ, or may repeat, or only runs count."""
    ace_high: bool = False
    """Whether an ace may follow a king, as well as lead a two."""
    wild_rank: int | None = None
    ace_value: int = 1
    wild_value: int = 0
    """A wild card that costs nothing needs no meld."""
    pure_run: bool = False
    """Whether melds count only beside a run in which every card stands for itself."""
    min_runs: int = 0
    """Melds count only beside this many runs, but a required pure run always counts."""
    patterns: tuple[Lengths, ...] = ()
    """If there are any, the melds' lengths must all come from one of them. Each is 3, 4 or 5."""
    counts_cards: bool = False
    """Whether every card that costs anything costs 1."""

    @cached_property
    def wild(self) -> frozenset[Card]:
        return frozenset([JOKER, *(card for card in PACK if RANK[card] == self.wild_rank)])

    @cached_property
    def values(self) -> tuple[int, ...]:
        """What each card costs as deadwood."""
        values = [self.ace_value if RANK[card] == ACE else min(RANK[card], 10) for card in PACK]
        values.append(self.wild_value)
        for card in self.wild:
            values[card] = self.wild_value
        return tuple(min(value, 1) if self.counts_cards else value for value in values)

    @cached_property
    def with_unit_values(self) -> "Style":
        """The same melds, with deadwood measured in cards instead of points."""
        return replace(self, counts_cards=True)

    @property
    def top(self) -> int:
        """The highest rank in a run. The lowest is 1, the low ace."""
        return ACE if self.ace_high else KING

    def points(self, cards: Iterable[Card]) -> int:
        values = self.values
        return sum([values[card] for card in cards])

    def is_meld(self, cards: Sequence[Card]) -> bool:
        """Whether the cards are a set, or a run in this order from the bottom."""
        naturals = {at: card for at, card in enumerate(cards) if card not in self.wild}
        if len(cards) < MIN_MELD_LENGTH or not naturals:
            return False
        suits = {SUIT[card] for card in naturals.values()}
        if self.sets != "none" and len({RANK[card] for card in naturals.values()}) == 1:
            distinct = len(suits) == len(naturals) and len(cards) <= MAX_DISTINCT_SET
            if distinct or self.sets == "any":
                return True
        if len(suits) > 1 or len(cards) > MAX_RUN_LENGTH:
            return False
        bottoms = {(RANK if at else RANK_ACE_LOW)[card] - at for at, card in naturals.items()}
        return len(bottoms) == 1 and 1 <= bottoms.pop() <= self.top - len(cards) + 1
