"""Contracts, and the look-ahead for going down: can the rest still be built after this step?

There is no undo, so a step is offered only if the answer is yes. Runs are built first and need a
search, because a joker in one may free a card for another meld. Sets are then settled by counting.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cardpit_engine.cards import JACK, JOKER, RANK, RANK_TEXT, SUITS, TEXT, Card
from cardpit_engine.games.rummy.meld_shapes import LOW_ACE, Shape, card_at, extensions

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


class MeldRules(NamedTuple):
    """A game's rules for the melds of a contract. Every run needs a natural card."""

    min_set_naturals: int
    jokers_may_touch: bool  # in a run
    why_not_together: Callable[[Shape, Shape], str | None]  # in one contract


class PartialContract(NamedTuple):
    """A contract that a seat has begun to lay down, and the cards that it has left."""

    contract: Contract
    meld_rules: MeldRules
    hand: tuple[Card, ...]
    shapes: tuple[Shape, ...] = ()  # the melds begun so far
    laid: tuple[Card, ...] = ()  # the cards in the last of them

    @property
    def places_left(self) -> int:
        """The places still to fill in the last meld."""
        if not self.shapes:
            return 0
        return (RUN_SIZE if self.shapes[-1].suit else self.contract.set_size) - len(self.laid)

    @property
    def needs_a_run(self) -> bool:
        return len(self.shapes) < self.contract.runs

    @property
    def done(self) -> bool:
        return len(self.shapes) == self.contract.runs + self.contract.sets and not self.places_left

    def begin(self, shape: Shape) -> "PartialContract":
        return PartialContract(self.contract, self.meld_rules, self.hand, (*self.shapes, shape))

    def fill(self, card: Card) -> "PartialContract":
        at = self.hand.index(card)
        hand = self.hand[:at] + self.hand[at + 1 :]
        return PartialContract(
            self.contract, self.meld_rules, hand, self.shapes, (*self.laid, card)
        )

    def why_not_together(self, shape: Shape) -> str | None:
        """Why this shape cannot join the melds begun so far."""
        for other in self.shapes:
            if reason := self.meld_rules.why_not_together(shape, other):
                return reason
        return None

    def fitting_naturals(self) -> list[Card]:
        """The natural cards that fit the next place."""
        shape = self.shapes[-1]
        if shape.suit:
            return [card_at(shape, len(self.laid))]
        return [card for card, _ in extensions(shape, len(self.laid))]

    def why_not_fit(self, card: Card) -> str | None:
        """Why this card cannot fill the next place, whatever might follow."""
        if card != JOKER:
            return None if card in self.fitting_naturals() else f"{TEXT[card]} does not fit there"
        is_run = bool(self.shapes[-1].suit)
        if is_run and not self.meld_rules.jokers_may_touch and self.laid[-1:] == (JOKER,):
            return JOKERS_TOUCH
        max_naturals = len(self.laid) - self.laid.count(JOKER) + self.places_left - 1
        if max_naturals < (1 if is_run else self.meld_rules.min_set_naturals):
            return "the meld would have too few natural cards"
        return None


def legal_shapes(progress: PartialContract) -> Iterator[Shape]:
    """The shapes that the next meld may have."""
    for shape in _possible_runs(progress.hand) if progress.needs_a_run else SETS:
        if not progress.why_not_together(shape) and can_complete(progress.begin(shape)):
            yield shape


def legal_fills(progress: PartialContract) -> Iterator[Card]:
    """The cards that may fill the next place."""
    for card in (*progress.fitting_naturals(), JOKER):
        fits = card in progress.hand and not progress.why_not_fit(card)
        if fits and can_complete(progress.fill(card)):
            yield card


@lru_cache(maxsize=4096)
def can_complete(progress: PartialContract) -> bool:
    """Whether the rest of the contract can be laid from the hand."""
    if progress.places_left:
        return next(legal_fills(progress), None) is not None
    if not progress.needs_a_run:
        return _can_make_sets(progress)
    # Asking about the sets first only cuts hopeless searches short.
    return _can_make_sets(progress) and any(legal_shapes(progress))


def _possible_runs(hand: tuple[Card, ...]) -> list[Shape]:
    held, jokers = set(hand), hand.count(JOKER)
    return [run for run, cards in RUNS.items() if len(cards - held) <= jokers]


def _can_make_sets(progress: PartialContract) -> bool:
    """Whether the hand holds the sets not yet begun, ignoring the cards that runs need."""
    contract = progress.contract
    due = min(contract.sets, contract.sets + contract.runs - len(progress.shapes))
    if not due:
        return True
    cheapest = sorted(_set_costs(progress))[:due]
    return len(cheapest) == due and sum(cheapest) <= progress.hand.count(JOKER)


def _set_costs(progress: PartialContract) -> Iterator[int]:
    """The jokers that each possible set would take.

    A second set of a rank never costs less than the first, so the cheapest can be taken together.
    """
    size, meld_rules = progress.contract.set_size, progress.meld_rules
    for rank, held in Counter([RANK[card] for card in progress.hand if card != JOKER]).items():
        shape, most = Shape(rank), held // meld_rules.min_set_naturals
        if most and not progress.why_not_together(shape):
            for earlier in range(1 if meld_rules.why_not_together(shape, shape) else most):
                yield min(max(size * (earlier + 1) - held, 0), size)
