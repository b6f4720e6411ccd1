"""Poker with blinds: two seats bet before they see their cards."""

import re
from functools import lru_cache

from cardpit_engine.games.poker.base import Poker
from cardpit_engine.games.poker.betting import MAX_CHIPS
from cardpit_engine.options import TextPattern, option


@lru_cache
def blind_sizes(blinds: str) -> tuple[int, int]:
    """Parses `5/10` into the small and the big blind. Raises ValueError."""
    if found := re.fullmatch(r"([0-9]{1,10}) */ *([0-9]{1,10})", blinds):
        small, big = map(int, found.groups())
        if 0 < small <= big <= MAX_CHIPS:
            return small, big
    raise ValueError(blinds)


BLINDS = TextPattern(
    f"small/big, each from 1 to {MAX_CHIPS} and the small no larger",
    lambda typed: "{}/{}".format(*blind_sizes(typed)),
    examples=("1/2", "10/10", "150/400"),
)


class BlindPoker(Poker):
    """The base of poker games that begin with blinds."""

    announcements = {"blind": "`seat` posted a blind of `amount`.", **Poker.announcements}

    blinds = option("5/10", "The small and the big blind.", BLINDS)

    def min_bet(self) -> int:
        return blind_sizes(self.blinds)[1]

    def open_betting(self) -> None:
        self.begin_round()
        if self.phase == self.phases[0]:
            self.post_blinds()
        else:
            self.offer_action((self.dealer + 1) % self.seats)

    def post_blinds(self) -> None:
        live, (small, big) = self.live_seats(), blind_sizes(self.blinds)
        # Heads-up, the button posts the small blind.
        first, second = (live[1], live[0]) if len(live) == 2 else (live[0], live[1])
        for seat, blind in (first, small), (second, big):
            self.bet_to(seat, blind)
            self.announce("blind", seat, self.bets[seat])
        # The price is the whole big blind, even if its poster was short.
        self.current_bet = self.full_bet = big
        self.bet_count = 1
        self.offer_action((second + 1) % self.seats)
