"""Seven-Card Stud: the highest hand wins, and the highest cards showing open."""

from cardpit_engine.cards import RANK, Card
from cardpit_engine.games.poker.stud import Stud
from cardpit_engine.hands import high
from cardpit_engine.hands.groups import Ranking, ranking
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder


class SevenCardStud(Stud):
    id = "seven_card_stud"
    name = "Seven-Card Stud"
    summary = "Bet on the best five of your seven cards, four of which everybody sees."
    ladder = Ladder(seats=2, deals=32, options={"hands": 40, "reset_stacks": True})

    open_pair = option(False, "When a pair shows on fourth street, anyone may use the big bet.")

    def bring_in_seat(self, seats: list[int]) -> int:
        return min(seats, key=lambda seat: self.upcards[seat][0])

    def best_showing_seat(self, seats: list[int]) -> int:
        return max(seats, key=self.upcard_ranking)

    def upcard_ranking(self, seat: int) -> Ranking:
        return ranking(RANK[card] for card in self.upcards[seat])

    def strength_of(self, cards: list[Card]) -> int:
        return high.strength(cards)

    # An open pair

    def raise_totals(self, seat: int) -> range:
        totals = super().raise_totals(seat)
        if self.pair_is_open():
            small = totals[0]
            big = min(self.full_bet + self.big_bet, self.bets[seat] + self.stacks[seat])
            if big > small:
                return range(small, big + 1, big - small)
        return totals

    def pair_is_open(self) -> bool:
        if not self.open_pair or self.phase != "fourth":
            return False
        return any(
            self.upcard_ranking(seat).category is high.Category.PAIR for seat in self.live_seats()
        )

    def on_raise(self, seat: int, total: int) -> None:
        if total > self.full_bet + self.min_raise:
            self.min_raise = self.big_bet
        super().on_raise(seat, total)
