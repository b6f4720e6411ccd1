"""Draw poker: between rounds of betting, each seat in turn changes some of its cards."""

from itertools import combinations
from typing import ClassVar

from cardpit_engine.cards import Card
from cardpit_engine.facts import seat_fact
from cardpit_engine.games.poker.betting import FIXED_LIMIT, betting_option
from cardpit_engine.games.poker.discarding import DiscardPoker
from cardpit_engine.moves import SOME_CARDS, Move, Verb

DISCARD = Verb(
    "discard",
    SOME_CARDS,
    doc="Change these cards for as many new ones. `discard` alone keeps your hand.",
    others_see="verb",
)


class DrawPoker(DiscardPoker):
    verbs = (*DiscardPoker.verbs, DISCARD)
    hand_size: ClassVar[int]

    betting = betting_option(FIXED_LIMIT)

    drawn: list[int | None] = seat_fact(
        None, "How many cards each seat changed in the latest draw; null until it has drawn."
    )

    def may_discard(self, seat: int, cards: tuple[Card, ...]) -> bool:
        return True

    def begin_phase(self) -> None:
        if self.phase in self.discard_phases:
            self.drawn = [None] * self.seats
            self.offer_draw()
            return
        if self.phase == self.phases[0]:
            self.drawn = [None] * self.seats
            self.deal_hands(self.hand_size)
        self.open_betting()

    def offer_draw(self) -> None:
        """Asks the next live seat that has not drawn, or else ends the draw."""
        if waiting := [seat for seat in self.live_seats() if self.drawn[seat] is None]:
            self.ask(waiting[0])
        else:
            self.advance()

    def discard_moves(self, seat: int) -> list[str]:
        sizes = range(self.hand_size + 1)
        choices = [cards for size in sizes for cards in combinations(self.hand[seat], size)]
        return DISCARD.each([cards for cards in choices if self.may_discard(seat, cards)])

    def why_not_discard(self, seat: int, move: Move) -> str | None:
        (cards,) = move.args
        if len(set(cards)) < len(cards):
            return "it names a card twice"
        return self.why_not_held(seat, *cards)

    def on_discard(self, seat: int, cards: tuple[Card, ...]) -> None:
        # The stock is refilled first, so that a seat cannot draw what it is throwing away.
        if len(self.stock) < len(cards):
            self.shuffle(self.discards)
            self.shift(self.discards, self.stock, under=True)
        if cards:
            self.move(self.hand[seat], self.discards, *cards)
            self.deal(self.hand[seat], len(cards))
        self.drawn[seat] = len(cards)
        self.offer_draw()
