"""Rummies in which nothing is tabled: the table finds the melds, and offers a last discard."""

from typing import ClassVar

from cardpit_engine.cards import TEXT, Card
from cardpit_engine.games.rummy.base import UpcardRummy
from cardpit_engine.melds.search import without
from cardpit_engine.melds.solver import finishing_discards
from cardpit_engine.melds.style import Style
from cardpit_engine.moves import Move, Verb


class ConcealedRummy(UpcardRummy):
    finishing: ClassVar[Verb]  # the discard that ends a deal

    def style(self) -> Style:
        """What counts as a meld in this deal."""
        raise NotImplementedError

    def deadwood_allowed(self) -> int:
        return 0

    def why_unfinished(self, kept: tuple[Card, ...]) -> str:
        """Why a seat may not end the deal with these cards."""
        raise NotImplementedError

    def meld_moves(self, seat: int) -> list[str]:
        cards = finishing_discards(self.hand[seat], self.style(), self.deadwood_allowed())
        return self.finishing.each(card for card in cards if card in self.throws(seat))

    def finish_with(self, seat: int, card: Card) -> None:
        self.move(self.hand[seat], self.discards, card)
        self.go_out(seat)

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is not self.finishing:
            return super().why_not(seat, move)
        (card,) = move.args
        if self.phase != "discard":
            return "a turn begins with the stock or the pile"
        if card not in self.hand[seat]:
            return f"you do not hold {TEXT[card]}"
        if card not in self.throws(seat):
            return f"you took {self.taken} from the pile in this turn"
        return self.why_unfinished(without(self.hand[seat], [card]))
