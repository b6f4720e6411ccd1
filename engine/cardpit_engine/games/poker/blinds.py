"""Poker with blinds: two seats bet before they see their cards."""

import re

from cardpit_engine.caching import Cache
from cardpit_engine.games.poker.base import Poker
from cardpit_engine.games.poker.betting import MAX_CHIPS
from cardpit_engine.options import TextPattern, option


def blind_sizes(blinds: str) -> tuple[int, int]:
    """Parses `5/10` into the small and the big blind. Raises ValueError."""
    if found := re.fullmatch(r"([0-9]{1,10}) */ *([0-9]{1,10})", blinds):
        small, big = map(int, found.groups())
        if 0 < small <= big <= MAX_CHIPS:
            return small, big
    raise ValueError(blinds)


_SIZES = Cache(blind_sizes)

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
        return _SIZES[self.blinds][1]

    def open_betting(self) -> None:
        self.begin_round()
        if self.phase == self.phases[0]:
            self.post_blinds()
        elif self.stacks.count(0) < self.seats - 1:
            self.offer_action((self.dealer + 1) % self.seats)
        else:  # nobody is left to bet against
            self.asked = ()

    def post_blinds(self) -> None:
        live, (small, big) = self.live_seats(), _SIZES[self.blinds]
        # Heads-up, the button posts the small blind.
        first, second = (live[1], live[0]) if len(live) == 2 else (live[0], live[1])
        self.bet_to(first, small)
        self.announce("blind", first, self.bets[first])
        self.bet_to(second, big)
        self.announce("blind", second, self.bets[second])
        # The price is the whole big blind, even if its poster was short.
        self.current_bet = self.full_bet = big
        self.bet_count = 1
        self.offer_action((second + 1) % self.seats)
