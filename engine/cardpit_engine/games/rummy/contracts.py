"""Contracts, and the look-ahead for going down: can the rest still be built after this step?

There is no undo, so a step is offered only if the answer is yes. Runs are built first and need a
search, because a joker in one may free a card for another meld. Sets are then settled by counting.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cardpit_engine.cards import JACK, JOKER, RANK, RANK_TEXT, SUITS, TEXT, Card
from cardpit_engine.games.rummy.meld_shapes import LOW_ACE, Shape, card_at, openings

RUN_SIZE = 4
SETS = [Shape(rank) for rank in RANK_TEXT]
RUNS = {
    run: frozenset(card_at(run, place) for place in range(RUN_SIZE))
    for run in (Shape(rank, suit) for suit in SUITS for rank in range(LOW_ACE, JACK + 1))
}
JOKERS_TOUCH = "jokers may not be neighbours in a run"


class Contract(NamedTuple):
    sets: int
    runs: int
    set_size: int = 3

    @property
    def size(self) -> int:
        return self.sets * self.set_size + self.runs * RUN_SIZE

    @property
    def text(self) -> str:
        parts = (self.sets, "set", self.set_size), (self.runs, "run", RUN_SIZE)
        return " and ".join(
            f"{count} {kind}{'s' * (count > 1)} of {size}" for count, kind, size in parts if count
        )


class Terms(NamedTuple):
    """What a game asks of the melds in a contract. Every run needs a natural card."""

    set_naturals: int  # the fewest natural cards in a set
    jokers_may_touch: bool  # in a run
    clash: Callable[[Shape, Shape], str | None]  # why two melds cannot be in one contract


class Building(NamedTuple):
    """A contract on its way to the table."""

    contract: Contract
    terms: Terms
    hand: tuple[Card, ...]
    shapes: tuple[Shape, ...] = ()  # the melds begun so far
    laid: tuple[Card, ...] = ()  # the cards in the last of them

    @property
    def gaps(self) -> int:
        """The places still to fill in the last meld."""
        if not self.shapes:
            return 0
        return (RUN_SIZE if self.shapes[-1].suit else self.contract.set_size) - len(self.laid)

    @property
    def needs_a_run(self) -> bool:
        return len(self.shapes) < self.contract.runs

    @property
    def done(self) -> bool:
        return len(self.shapes) == self.contract.runs + self.contract.sets and not self.gaps

    def begin(self, shape: Shape) -> "Building":
        return Building(self.contract, self.terms, self.hand, (*self.shapes, shape))

    def fill(self, card: Card) -> "Building":
        at = self.hand.index(card)
        hand = self.hand[:at] + self.hand[at + 1 :]
        return Building(self.contract, self.terms, hand, self.shapes, (*self.laid, card))

    def clash(self, shape: Shape) -> str | None:
        """Why this shape cannot join the melds begun so far."""
        for other in self.shapes:
            if reason := self.terms.clash(shape, other):
                return reason
        return None

    def naturals_wanted(self) -> list[Card]:
        """The natural cards that fit the next place."""
        shape = self.shapes[-1]
        if shape.suit:
            return [card_at(shape, len(self.laid))]
        return [card for card, _ in openings(shape, len(self.laid))]

    def misfit(self, card: Card) -> str | None:
        """Why this card cannot fill the next place, whatever might follow."""
        if card != JOKER:
            return None if card in self.naturals_wanted() else f"{TEXT[card]} does not fit there"
        is_run = bool(self.shapes[-1].suit)
        if is_run and not self.terms.jokers_may_touch and self.laid[-1:] == (JOKER,):
            return JOKERS_TOUCH
        most_naturals = len(self.laid) - self.laid.count(JOKER) + self.gaps - 1
        if most_naturals < (1 if is_run else self.terms.set_naturals):
            return "the meld would have too few natural cards"
        return None


def legal_shapes(building: Building) -> Iterator[Shape]:
    """The shapes that the next meld may have."""
    for shape in _runs_in_reach(building.hand) if building.needs_a_run else SETS:
        if not building.clash(shape) and can_complete(building.begin(shape)):
            yield shape


def legal_fills(building: Building) -> Iterator[Card]:
    """The cards that may fill the next place."""
    for card in (*building.naturals_wanted(), JOKER):
        fits = card in building.hand and not building.misfit(card)
        if fits and can_complete(building.fill(card)):
            yield card


@lru_cache(maxsize=4096)
def can_complete(building: Building) -> bool:
    if building.gaps:
        return next(legal_fills(building), None) is not None
    if not building.needs_a_run:
        return _has_the_sets(building)
    # Asking about the sets first only cuts hopeless searches short.
    return _has_the_sets(building) and any(legal_shapes(building))


def _runs_in_reach(hand: tuple[Card, ...]) -> list[Shape]:
    held, jokers = set(hand), hand.count(JOKER)
    return [run for run, cards in RUNS.items() if len(cards - held) <= jokers]


def _has_the_sets(building: Building) -> bool:
    """Whether the hand holds the sets not yet begun, if it has nothing else to provide."""
    contract = building.contract
    due = min(contract.sets, contract.sets + contract.runs - len(building.shapes))
    if not due:
        return True
    cheapest = sorted(_set_costs(building))[:due]
    return len(cheapest) == due and sum(cheapest) <= building.hand.count(JOKER)


def _set_costs(building: Building) -> Iterator[int]:
    """The jokers that each possible set would take.

    A second set of a rank never costs less than the first, so the cheapest can be taken together.
    """
    size, terms = building.contract.set_size, building.terms
    for rank, held in Counter([RANK[card] for card in building.hand if card != JOKER]).items():
        shape, most = Shape(rank), held // terms.set_naturals
        if most and not building.clash(shape):
            for earlier in range(1 if terms.clash(shape, shape) else most):
                yield min(max(size * (earlier + 1) - held, 0), size)
