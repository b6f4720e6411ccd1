"""Casino games in which each seat acts once on a private hand, and then meets the dealer's."""

from typing import ClassVar

from cardpit_engine.games.casino.base import Casino
from cardpit_engine.zones import seat_zones, zone


class ShowdownGame(Casino):
    """Deals private hands and asks each seat once. Each move must call `ask_next_seat`."""

    hand_size: ClassVar[int]
    up_cards: ClassVar[int] = 0  # of the dealer's

    house = zone("The dealer's open cards.", seen_by="everybody", layout="row")
    hole = zone("The dealer's hidden cards, until they join `house`.", layout="row")
    hand = seat_zones("A seat's hand.", seen_by="owner", layout="fan")

    def deal_cards(self) -> None:
        self.phase = "play"
        self.deal_round([*(self.hand[seat] for seat in self.players()), self.hole], self.hand_size)
        self.shift(self.hole, self.house, self.up_cards)
        self.ask_next_seat(0)

    def ask_next_seat(self, first: int) -> None:
        """Asks the first seat in the round from `first` onwards, or else holds the showdown."""
        if players := self.players(first):
            self.ask(players[0])
        else:
            self.show_hands()
            self.end_round()

    def show_hands(self) -> None:
        self.shift(self.hole, self.house)
        for seat in self.players():
            self.expose(self.hand[seat])
