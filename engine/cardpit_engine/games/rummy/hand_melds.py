"""Rummies in which melds stay in the hand. The engine finds them for the seat."""

from typing import ClassVar

from cardpit_engine.cards import TEXT, Card
from cardpit_engine.games.rummy.base import UpcardRummy
from cardpit_engine.melds.search import without
from cardpit_engine.melds.solver import finishing_discards
from cardpit_engine.melds.style import Style
from cardpit_engine.moves import Move, Verb


class HandMeldRummy(UpcardRummy):
    finishing_verb: ClassVar[Verb]  # the discard that ends a deal

    def style(self) -> Style:
        """What counts as a meld in this deal."""
        raise NotImplementedError

    def max_deadwood(self) -> int:
        """The most deadwood with which a seat may end the deal."""
        return 0

    def why_not_finish(self, kept: tuple[Card, ...]) -> str:
        """Why a seat may not end the deal with these cards."""
        raise NotImplementedError

    def meld_moves(self, seat: int) -> list[str]:
        cards = finishing_discards(self.hand[seat], self.style(), self.max_deadwood())
        return self.finishing_verb.each(card for card in cards if card in self.legal_discards(seat))

    def finish_with(self, seat: int, card: Card) -> None:
        """Discards the card and goes out."""
        self.move(self.hand[seat], self.discards, card)
        self.go_out(seat)

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is not self.finishing_verb:
            return super().why_not(seat, move)
        (card,) = move.args
        if self.phase != "discard":
            return "a turn begins with the stock or the pile"
        if card not in self.hand[seat]:
            return f"you do not hold {TEXT[card]}"
        if card not in self.legal_discards(seat):
            return f"you took {self.taken} from the pile in this turn"
        return self.why_not_finish(without(self.hand[seat], [card]))
