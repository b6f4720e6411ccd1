"""Games that score honours. They are counted as played, so no fact depends on a hidden card."""

from collections.abc import Collection

from cardpit_engine.cards import Card
from cardpit_engine.facts import seat_fact
from cardpit_engine.games.tricks.trumps import TrumpGame


class HonoursGame(TrumpGame):
    teams = True

    honours_played = seat_fact(0, "Honours that each hand has played to this deal's past tricks.")

    def honour_cards(self) -> Collection[Card]:
        raise NotImplementedError

    def deal_hands(self, each: int) -> None:
        super().deal_hands(each)
        self.honours_played = [0] * 4

    def after_trick(self, winner: int) -> None:
        honours = self.honour_cards()
        for card in self.trick:
            if card in honours:
                self.honours_played[self.players()[self.trick.index(card)]] += 1
