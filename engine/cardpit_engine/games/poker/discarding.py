"""Poker in which some phases are for giving up cards, and have no betting."""

from typing import ClassVar

from cardpit_engine.cards import Card, text
from cardpit_engine.games.poker.base import Poker
from cardpit_engine.games.poker.betting import Betting
from cardpit_engine.moves import Move


class DiscardPoker(Poker):
    """Poker with `discard_phases`. A game adds its own `discard` verb to the betting verbs."""

    discard_phases: ClassVar[tuple[str, ...]]

    def discard_moves(self, seat: int) -> list[str]:
        raise NotImplementedError

    def moves(self, seat: int) -> list[str]:
        if self.phase in self.discard_phases:
            return self.discard_moves(seat)
        return super().moves(seat)

    def ranges(self, seat: int) -> dict[str, range]:
        return {} if self.phase in self.discard_phases else super().ranges(seat)

    def why_not(self, seat: int, move: Move) -> str | None:
        bets = move.verb in Betting.verbs
        if self.phase not in self.discard_phases:
            return super().why_not(seat, move) if bets else "this is a round of betting"
        return "it is time to discard, not to bet" if bets else self.why_not_discard(seat, move)

    def why_not_discard(self, seat: int, move: Move) -> str | None:
        raise NotImplementedError

    def why_not_held(self, seat: int, *cards: Card) -> str | None:
        missing = [card for card in cards if card not in self.hand[seat]]
        return f"you do not hold {text(missing)}" if missing else None
