"""The branch-and-bound search behind every answer of the solver."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardpit_engine.cards import JOKER, Card
from cardpit_engine.melds.cores import (
    CARD_AT_BIT,
    PACKED_CARD,
    PARTNER_MASK,
    Core,
    cores,
    pack_bits,
)
from cardpit_engine.melds.style import Lengths, Style

Cards = tuple[Card, ...]
# The melds chosen so far, each with the number of wild cards that it takes.
ChosenMelds = tuple[tuple[Core, int], ...]

MAX_GAPS = 3  # in any core


class StartState(NamedTuple):
    """Where a search starts: the cards left after lay-offs and the pure run, and what they need."""

    rest: Sequence[Card]
    runs_wanted: int = 0
    lengths: Lengths | None = None
    """The lengths that melds may still have, each once. None allows any."""
    pure_run: Cards = ()
    laid_off: Cards = ()


class MeldSearch:
    """Finds the least deadwood, if that is within `limit`, over one or more start states.

    Each card in turn either begins a meld or is deadwood, so every arrangement is reached. A
    branch is dropped only when it has cost too much, or was reached before at no greater cost.
    With `ties`, `found` holds every arrangement with the least deadwood, and not just the first.
    """

    def __init__(self, style: Style, limit: int, *, ties: bool = False) -> None:
        self.style, self.limit, self.ties = style, limit, ties
        self.values = style.values
        self.min_deadwood: int | None = None
        self.found: list[tuple[StartState, ChosenMelds]] = []
        self.best_cost: dict[tuple[int, int, int, Lengths | None], int] = {}

    def run(self, start: StartState) -> None:
        wild = self.style.wild
        naturals = [card for card in start.rest if card not in wild]
        wilds = len(start.rest) - len(naturals)
        self.start = start
        self.visit(pack_bits(naturals), wilds, start.runs_wanted, start.lengths, 0, ())

    def visit(
        self,
        hand: int,
        wilds: int,
        runs: int,
        lengths: Lengths | None,
        spent: int,
        chosen: ChosenMelds,
    ) -> None:
        """Searches every arrangement of the packed cards in `hand`.

        `runs` is how many runs are still required, and `spent` is the deadwood so far.
        """
        sets, ace_high = self.style.sets, self.style.ace_high
        gaps = min(wilds, MAX_GAPS)
        while hand and spent <= self.limit:
            card = CARD_AT_BIT[(hand & -hand).bit_length()]
            if choices := cores(card, hand & PARTNER_MASK[card], gaps, sets, ace_high):
                state = hand, wilds, runs, lengths
                if not self.ties and self.best_cost.get(state, spent + 1) <= spent:
                    return
                self.best_cost[state] = spent
                for core in choices:
                    rest, wanted = hand - core.packed, runs and runs - core.is_run
                    for used, left in self.wild_counts(core, wilds, lengths):
                        self.visit(rest, wilds - used, wanted, left, spent, (*chosen, (core, used)))
            hand -= PACKED_CARD[card]
            spent += self.values[card]
        if not hand and not runs:
            self.record_solution(spent + wilds * self.values[JOKER], chosen)

    def wild_counts(
        self, core: Core, wilds: int, lengths: Lengths | None
    ) -> Iterator[tuple[int, Lengths | None]]:
        """Yields each number of wild cards worth giving a core, with the lengths then left."""
        most = min(wilds, core.max_wilds)
        if lengths is None:
            # Wild cards that cost nothing are best saved for the gaps of other melds.
            most = most if self.values[JOKER] else core.min_wilds
            for used in range(core.min_wilds, most + 1):
                yield used, None
            return
        for length in dict.fromkeys(lengths):
            if core.min_wilds <= (used := length - len(core.cards)) <= most:
                yield used, without(lengths, [length])

    def record_solution(self, points: int, chosen: ChosenMelds) -> None:
        if points > self.limit:
            return
        if points != self.min_deadwood:
            self.min_deadwood, self.found = points, []
        self.found.append((self.start, chosen))
        self.limit = points if self.ties else points - 1


def without(items: Sequence[int], taken: Sequence[int]) -> tuple[int, ...]:
    """Returns the items with one copy of each of `taken` removed."""
    left = list(items)
    for item in taken:
        left.remove(item)
    return tuple(left)
