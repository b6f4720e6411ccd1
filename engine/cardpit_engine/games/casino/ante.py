"""Casino poker: stake an Ante, then fold or back it with a raise against a qualifying dealer."""

from collections.abc import Sequence
from typing import ClassVar

from cardpit_engine.cards import Card
from cardpit_engine.facts import fact, seat_fact
from cardpit_engine.games.casino.showdown import ShowdownGame
from cardpit_engine.games.casino.side_bets import SideBetGame
from cardpit_engine.moves import Verb

FOLD = Verb("fold", doc="Give up the Ante and any side bet.")


class AnteGame(SideBetGame, ShowdownGame):
    """The base of games with an Ante and a raise, which is `stakes_needed - 1` Antes."""

    raise_verb: ClassVar[Verb]
    qualifier: ClassVar[int]  # the strength of the dealer's weakest hand that plays

    phase = fact("bet", "`bet`, `side_bet` or `play`.")
    folded = seat_fact(False, "Whether each seat has folded in this round.")

    # What a game implements

    def strength(self, cards: Sequence[Card]) -> int:
        raise NotImplementedError

    def raise_pays(self, strength: int) -> int:
        """The odds on a raise that beats a qualified dealer."""
        return 1

    def bonus_winnings(self, seat: int, strength: int) -> int:
        """The net from bonuses and the side bet for a seat that raised."""
        raise NotImplementedError

    # The round

    def clear_table(self) -> None:
        super().clear_table()
        self.folded = [False] * self.seats

    def play_moves(self, seat: int) -> list[str]:
        return [FOLD(), self.raise_verb()]

    def on_fold(self, seat: int) -> None:
        self.folded[seat] = True
        self.ask_next_seat(seat + 1)

    def make_raise(self, seat: int) -> None:
        self.put_in(seat, self.bets[seat] * (self.stakes_needed - 1))
        self.ask_next_seat(seat + 1)

    def winnings(self, seat: int) -> int:
        if self.folded[seat]:
            return -self.paid[seat]
        mine, dealers = self.strength(self.hand[seat]), self.strength(self.house)
        return self.bets[seat] * self.antes_won(mine, dealers) + self.bonus_winnings(seat, mine)

    def antes_won(self, mine: int, dealers: int) -> int:
        """The net from the Ante and the raise, in Antes, for these two hand strengths."""
        raised = self.stakes_needed - 1
        if dealers < self.qualifier:
            return 1
        if mine > dealers:
            return 1 + raised * self.raise_pays(mine)
        return 0 if mine == dealers else -1 - raised
