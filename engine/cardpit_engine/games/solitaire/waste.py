"""Solitaires whose stock is turned onto a waste, and perhaps turned back."""

from collections.abc import Iterator

from cardpit_engine.facts import fact
from cardpit_engine.games.solitaire.base import Solitaire
from cardpit_engine.moves import Move, Verb
from cardpit_engine.zones import zone

DRAW = Verb("draw", doc="Turn cards from the stock onto the waste.")
RECYCLE = Verb("recycle", doc="Turn the waste over, unshuffled, to refill the empty stock.")


class WithWaste(Solitaire):
    # Constants, unless a game declares an option of the same name.
    draw = 1
    passes: int | str = 1

    waste = zone("Cards turned from the stock. Only the last is in play.", seen_by="everybody")

    pass_count = fact(1, "Trips through the stock so far, this one included.")

    def may_draw(self) -> bool:
        return bool(self.stock)

    def play_moves(self) -> Iterator[str]:
        if self.may_draw():
            yield DRAW()
        elif not self.stock and self.waste and self.pass_count != self.passes:
            yield RECYCLE()
        yield from super().play_moves()

    def on_draw(self, seat: int) -> None:
        self.deal(self.waste, self.draw)
        self.end_turn()

    def on_recycle(self, seat: int) -> None:
        self.deal(self.stock, len(self.waste), source=self.waste)
        self.pass_count += 1
        self.end_turn()

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is DRAW:
            return "the stock is empty"
        if move.verb is not RECYCLE:
            return super().why_not(seat, move)
        if self.stock:
            return "the stock is not empty yet"
        return "this is the last trip through the stock" if self.waste else "the waste is empty"
