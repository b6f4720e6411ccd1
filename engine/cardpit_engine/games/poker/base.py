"""What poker games with betting share: a run of hands, each from its antes to its showdown."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import filterfalse
from typing import ClassVar

from cardpit_engine.catalog import is_ours
from cardpit_engine.errors import BadSetup
from cardpit_engine.facts import seat_fact
from cardpit_engine.games.poker.betting import CHIPS, FIXED_LIMIT, MAX_CHIPS, Betting
from cardpit_engine.games.poker.pots import Pot, Share, build_pots, pot_winners, split_chips
from cardpit_engine.games.poker.wording import (
    Holding,
    Money,
    by_its_cards,
    showdown,
    with_lines,
    won_unshown,
)
from cardpit_engine.hands.names import NamedHand, high_hand
from cardpit_engine.lengths import Length
from cardpit_engine.options import option
from cardpit_engine.outcomes import Explanation, ScoreLine
from cardpit_engine.rules import CLOCKWISE

# In minimum bets. Two seats that keep raising the minimum make a hand about this many moves long.
MAX_STACK_IN_BETS = 10_000


def ante_option(default: int) -> int:
    """Declares the option `ante` with this default."""
    return option(default, "What every seat pays before each hand.", range(MAX_CHIPS + 1))


class Poker(Betting):
    """The base of poker games with betting.

    A game lists its `phases`, and implements `begin_phase` and `strength`.
    """

    family = "poker"
    unit = "chips"
    phases: ClassVar[tuple[str, ...]]
    money: Money = str  # writes an amount of chips in an outcome
    announcements = {
        "ante": "`seat` paid an ante of `amount`.",
        "refund": "`seat` took back `amount` that nobody called.",
        "pot": "`seat` took `amount` from one pot. The main pot comes first.",
        "score": "`seat` won `amount` over the hand, or lost if it is negative.",
        "out": "`seat` has no chips left, and finishes in place `amount`.",
    }

    stack = option(1000, "The chips that each seat starts with.", CHIPS)
    hands = option(100, "The table ends after this many hands.", range(1, 10_001))
    ante = ante_option(0)
    reset_stacks = option(False, "Every hand starts with full stacks, so nobody goes out.")

    starting_stacks = seat_fact(0, "Each seat's chips when this hand began.")
    totals = seat_fact(0, "Each seat's net winnings from finished hands.")
    places: list[int | None] = seat_fact(
        None, "The finishing place of each seat that is out, 1 being best; null for the others."
    )

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A plug-in with its own ranking may have too few cards for the usual names, or other hands.
        if "strength" in vars(cls) and "name_hand" not in vars(cls) and not is_ours(cls):
            cls.name_hand = staticmethod(by_its_cards)  # type: ignore[method-assign]

    # What a game implements

    def begin_phase(self) -> None:
        """Deals what `phase` calls for and asks a seat. If it asks none, the next phase begins."""
        raise NotImplementedError

    def strength(self, seat: int) -> int:
        """The strength of a live seat's hand at the showdown. Higher wins."""
        raise NotImplementedError

    def holding(self, seat: int) -> Holding | None:
        """A copy of the cards that a live seat plays at the showdown. None if it shows none."""
        return tuple(self.hand[seat]), ()

    @staticmethod
    def name_hand(holding: Holding, for_low: bool) -> NamedHand:
        """The hand that these cards make. `for_low` asks for their low hand in hi-lo."""
        return high_hand([*holding[0], *holding[1]])

    def bonuses(self, winners: Sequence[int]) -> list[ScoreLine]:
        """A variant's payments besides the pots, which these seats have just won.

        Each line's points are added to its seats' stacks, and must leave none below zero.
        """
        return []

    # The hand

    def check_options(self) -> None:
        if self.betting != FIXED_LIMIT and self.stack > MAX_STACK_IN_BETS * self.min_bet():
            raise BadSetup(
                f"{self.id}'s stack can be at most {MAX_STACK_IN_BETS} times the least bet of "
                f"{self.min_bet()}; lower the stack or raise the stakes"
            )

    def start(self) -> None:
        self.start_with([self.stack] * self.seats, [self.ante] * self.seats)

    def start_with(self, stacks: Sequence[int], antes: Sequence[int]) -> None:
        """Starts the first hand with each seat's own stack and ante, as a hand history needs."""
        self.stacks = list(stacks)
        self.begin_hand(antes)
        if not self.asked:
            self.advance()

    def begin_hand(self, antes: Sequence[int]) -> None:
        self.new_deal()
        self.starting_stacks = self.stacks.copy()
        self.live = [*map(bool, self.stacks)] if 0 in self.stacks else [True] * self.seats
        if any(antes):
            self.post_antes(antes)
        self.phase = self.phases[0]
        self.begin_phase()

    def post_antes(self, antes: Sequence[int]) -> None:
        for seat in self.live_seats():
            chips = min(antes[seat], self.stacks[seat])
            self.put_in(seat, chips)
            # An ante paid for the whole table is dead money: nobody has to match it.
            self.paid[seat] = min(chips, *antes)
            self.announce("ante", seat, chips)

    def advance(self) -> None:
        """Goes through phases and hands until a seat has to act, or the table ends."""
        self.asked = ()
        while not self.asked:
            if self.live.count(True) > 1 and self.phase != self.phases[-1]:
                self.phase = self.next_phase()
                self.begin_phase()
                continue
            self.settle()
            if self.deal_count == self.hands or self.places.count(None) == 1:
                self.finish()
                return
            self.next_hand()

    def next_phase(self) -> str:
        return self.phases[self.phases.index(self.phase) + 1]

    def next_hand(self) -> None:
        if self.reset_stacks:
            self.stacks = [self.stack] * self.seats
        self.dealer = (self.dealer + 1) % self.seats
        while not self.stacks[self.dealer]:
            self.dealer = self.left_of(self.dealer)
        self.begin_hand([self.ante] * self.seats if self.ante else ())

    def live_seats(self) -> list[int]:
        """The seats still in the hand, from the button's left."""
        order = CLOCKWISE[self.seats][(self.dealer + 1) % self.seats]
        if False not in self.live:
            return [*order]
        seats = []
        for seat in order:
            if self.live[seat]:
                seats.append(seat)
        return seats

    def deal_hands(self, each: int) -> None:
        """Deals `each` cards to every seat that is in the hand."""
        hands = []
        for seat in self.live_seats():
            hands.append(self.hand[seat])
        self.deal_round(hands, each)

    def open_betting(self) -> None:
        """Begins a round of betting, from the button's left."""
        self.begin_round()
        self.offer_action(self.left_of(self.dealer))

    # The showdown

    def settle(self) -> None:
        """Shows the live hands, pays out the pots, updates the totals and places, and reports."""
        live, starting = self.live_seats(), self.starting_stacks
        winners: Sequence[int]
        explain: Callable[[], Explanation]
        if len(live) == 1:
            self.split_pot(self.pot, live)
            winners = live
            explain = partial(won_unshown, live[0], self.pot, starting, [*self.stacks], self.money)
        else:
            held, pots = {}, []
            for seat in live:
                self.expose(self.hand[seat])
            for pot in build_pots(self.pot, self.paid, live):
                pots.append(self.award(pot))
            winners = pot_winners(pots, live)
            for seat in live:
                held[seat] = self.holding(seat)
            explain = partial(
                showdown, pots, held, self.name_hand, starting, [*self.stacks], self.money
            )
        if bonuses := self.bonuses(winners):
            for bonus in bonuses:
                for seat in bonus.seats:
                    self.stacks[seat] += bonus.points or 0
            explain = partial(with_lines, explain, bonuses)
            # A seat that folded may have paid its last chip.
            live = [*filter(starting.__getitem__, self.clockwise(self.eldest))]
        for seat, before in enumerate(starting):
            if before:
                net = self.stacks[seat] - before
                self.totals[seat] += net
                self.announce("score", seat, net)
        if not self.reset_stacks:
            self.eliminate([*filterfalse(self.stacks.__getitem__, live)])
        self.report_lazily(explain)
        self.pot, self.paid = 0, [0] * self.seats

    def award(self, pot: Pot) -> list[Share]:
        """Gives one pot to the strongest of its contenders."""
        return [self.split_pot(pot.chips, strongest(pot.contenders, self.strength))]

    def split_pot(self, chips: int, winners: Sequence[int], part: str = "") -> Share:
        """Splits chips between the winners. Any odd chips go to those listed first."""
        if len(winners) == 1:
            self.stacks[winners[0]] += chips
            self.announce("pot", winners[0], chips)
            return winners, [chips], part
        split = split_chips(chips, len(winners))
        for position, seat in enumerate(winners):
            self.stacks[seat] += split[position]
            self.announce("pot", seat, split[position])
        return winners, split, part

    # The ranking

    def eliminate(self, broke: Sequence[int]) -> None:
        """Gives places to seats with no chips left. A larger starting stack places higher."""
        survivors, before = self.places.count(None) - len(broke), self.starting_stacks
        for seat in broke:
            richer = sum(before[other] > before[seat] for other in broke)
            self.places[seat] = place = survivors + richer + 1
            self.announce("out", seat, place)

    def scores(self) -> list[int]:
        survivors = self.places.count(None)
        return [
            total if place is None else -self.stack - (place - survivors)
            for total, place in zip(self.totals, self.places, strict=True)
        ]

    def length(self) -> Length:
        raises = self.bet_cap / 2 if self.betting == FIXED_LIMIT else 2
        phase = Length((self.seats + 2) * 0.45, self.seats * 1.5 + raises)
        return phase.repeated(len(self.phases) * self.hands)


def strongest(seats: Sequence[int], strength: Callable[[int], int]) -> list[int]:
    """The seats whose hands are the strongest, in the order given."""
    best: list[int] = []
    top = 0
    for seat in seats:
        each = strength(seat)
        if not best or each > top:
            best, top = [seat], each
        elif each == top:
            best.append(seat)
    return best
