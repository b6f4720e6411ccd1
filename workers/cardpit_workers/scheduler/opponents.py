"""What one ladder has still to settle, and the line-up that settles most of it.

It reads no database. Two bots' order is in doubt while their intervals overlap, which is what the
leaderboard shows as too close to call.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from statistics import fmean

from cardpit_engine.stats.elo import INITIAL_RATING, PER_LOG_ODDS, expected

# A version whose order is in doubt plays until its interval is this narrow, within these limits.
PRECISE_HALF_WIDTH = 100
MIN_MATCHES = 20
MAX_MATCHES = 60
MIN_CLEAR_MATCHES = 10  # before an order counts as clear: equals often win four in a row
LUCK_MATCHES = 5  # in a game of pure luck, where no number of them would settle anything

# The house bots play until one leads by this many wins: Wald's sequential test. A bot that wins
# three matches in four then ends behind once in 3^5 + 1 = 244 times.
HOUSE_LEAD = 5

MIN_SHARE_OF_BEST_GAIN = 0.25  # a rival that would teach less than this is not drawn
# On a ladder of more than so many bots, opponents are drawn from a sample.
MAX_WEIGHED, SAMPLE_SIZE = 200, 64
INITIAL_HALF_WIDTH = 600  # before a version's first fit
_INFORMATION_PER_MATCH = 0.2  # the information in a fairly even match, in log-odds


@dataclass(eq=False, slots=True)
class Contender:
    """One version on one ladder. House bots have no owner."""

    version: int
    owner: int | None
    matches: int = 0
    """Including unfinished ones."""
    rating: float | None = None
    half_width: float | None = None
    """Half the width of its 95% interval. Like `rating`, it is None until the first fit."""
    under_way: int = 0

    @property
    def precise(self) -> bool:
        narrow = self.half_width is not None and self.half_width <= PRECISE_HALF_WIDTH
        return narrow and self.matches >= MIN_MATCHES

    @property
    def variance_left(self) -> float:
        """The variance of its strength in log-odds, once the fit has counted all its matches."""
        unfitted = self.matches if self.half_width is None else self.under_way
        variance = ((self.half_width or INITIAL_HALF_WIDTH) / 1.96 / PER_LOG_ODDS) ** 2
        return 1 / (1 / variance + unfitted * _INFORMATION_PER_MATCH)

    def overlapping(self, others: Iterable["Contender"]) -> Iterator["Contender"]:
        """Those whose intervals overlap its own. One that has none yet overlaps every other."""
        if (rating := self.rating) is None:
            return iter(others)
        reach = self.half_width or 0
        return (
            one
            for one in others
            if one.rating is None or abs(rating - one.rating) <= reach + (one.half_width or 0)
        )


@dataclass(slots=True)
class HouseMatches:
    """The matches between `basic` and `random` alone."""

    matches: int = 0
    """Including unfinished ones."""
    lead: int = 0
    """`basic`'s wins, less `random`'s."""
    under_way: int = 0


@dataclass(eq=False)
class GameLadder:
    """The bots that one ladder may seat, as they stand now. A contest's may lack a house bot."""

    game: str
    entrants: int
    luck: bool
    random: Contender | None
    basic: Contender | None
    users: list[Contender]
    house: HouseMatches
    link_matches: int = 0
    """How many matches against users' bots `hub` asks for."""

    @property
    def hub(self) -> Contender | None:
        """The house bot that every version meets first, so that results link them to the anchor."""
        return self.basic or self.random

    @property
    def settled(self) -> bool:
        return not self.needs_house_match() and not any(map(self.needs_match, self.users))

    def needs_house_match(self) -> bool:
        return self._needs_link() or self._house_order_is_open()

    def _needs_link(self) -> bool:
        if self.hub is None or not self.users or not self.link_matches:
            return False
        return self.hub.matches - self.house.matches < self.link_matches

    def _house_order_is_open(self) -> bool:
        """Whether the order of `basic` and `random` is open, or the fit has it the wrong way."""
        if self.basic is None or self.random is None:
            return False
        house, basic, random = self.house, self.basic.rating, self.random.rating
        if self.luck or house.matches >= MAX_MATCHES:
            return house.matches < LUCK_MATCHES
        if abs(house.lead) + house.under_way < HOUSE_LEAD:
            return True
        # Their matches against others can outweigh these, as when a bot beats only `basic`.
        if basic is None or random is None or house.under_way:
            return False
        return (basic - random) * house.lead <= 0

    def needs_match(self, one: Contender) -> bool:
        """Whether a user's version has a rank that more matches could settle."""
        if not self._can_fill_table or not self._could_narrow(one):
            return False
        return one.matches < MIN_CLEAR_MATCHES or any(one.overlapping(self._rivals(one)))

    def house_line_up(self, rng: Random) -> list[Contender]:
        """Seats `basic` and `random`, or else `hub` and users' bots. It counts as under way."""
        if self.hub and self._needs_link() and not self._house_order_is_open():
            gains = {user: self._gain(self.hub, user) for user in self.users}
            return self._fill([_draw(gains, rng), self.hub], rng)
        self.house.matches += 1
        self.house.under_way += 1
        return _start(self.house_bots, rng)

    def line_up(self, first: Contender, rng: Random) -> list[Contender]:
        """Seats `first` with its opponents, and counts their match as under way.

        Opponents are drawn, since always taking the best would rate a bot on one match-up.
        """
        return self._fill([first, self.hub] if self.hub and not first.matches else [first], rng)

    def _fill(self, chosen: list[Contender], rng: Random) -> list[Contender]:
        first = chosen[0]
        gains = {rival: self._gain(first, rival) for rival in self._candidates(first, rng)}
        while len(chosen) < self.entrants:
            # One opponent is a bot whose order with `first` is in doubt. Any may fill the table.
            in_doubt = first.overlapping(gains) if len(chosen) == 1 else ()
            rival = _draw({rival: gains[rival] for rival in in_doubt} or gains, rng)
            chosen.append(rival)
            if rival.owner is not None:  # a house bot may fill several seats
                gains = {one: gain for one, gain in gains.items() if one.owner != rival.owner}
        return _start(chosen, rng)

    def _candidates(self, first: Contender, rng: Random) -> Iterable[Contender]:
        """Its rivals, or a sample that can fill the table with those whose order is in doubt."""
        if len(self.users) <= MAX_WEIGHED:
            return self._rivals(first)
        sample = [one for one in rng.sample(self.users, SAMPLE_SIZE) if one.owner != first.owner]
        if len({one.owner for one in sample}) < self.entrants:
            return self._rivals(first)
        if len(list(first.overlapping(sample))) < self.entrants - 1:
            close = list(first.overlapping(self.house_bots))
            close += [one for one in first.overlapping(self.users) if one.owner != first.owner]
            sample += rng.sample(close, min(len(close), SAMPLE_SIZE))
        return [*self.house_bots, *sample]

    def forget_mean(self) -> None:
        """Call it when ratings have changed."""
        vars(self).pop("_mean_rating", None)

    @property
    def everyone(self) -> list[Contender]:
        return [*self.house_bots, *self.users]

    @property
    def house_bots(self) -> list[Contender]:
        return [one for one in (self.basic, self.random) if one]

    @cached_property
    def _can_fill_table(self) -> bool:
        return self.hub is not None or len({one.owner for one in self.users}) >= self.entrants

    def _rivals(self, one: Contender) -> Iterator[Contender]:
        yield from self.house_bots
        yield from (rival for rival in self.users if rival.owner != one.owner)

    def _could_narrow(self, one: Contender) -> bool:
        return not one.precise and one.matches < (LUCK_MATCHES if self.luck else MAX_MATCHES)

    def _gain(self, first: Contender, rival: Contender) -> float:
        """How much variance a match would remove: most if it is even and both are uncertain."""
        # However far away a rival is, it keeps some chance, since somebody has to fill the table.
        chance = expected(0, min(abs(self._rating(first) - self._rating(rival)), 2000))
        information = chance * (1 - chance)
        ours, theirs = first.variance_left, rival.variance_left
        # `random` may lose for ever and stay uncertain for ever. That is not worth any matches.
        wanted = rival is not self.random and self._could_narrow(rival)
        return information * (ours**2 + wanted * theirs**2) / (1 + information * (ours + theirs))

    def _rating(self, one: Contender) -> float:
        """The rating at which it is expected to play."""
        rating = self._mean_rating if one.rating is None else one.rating
        if one is self.random:  # while it only loses, the fit overrates it
            return rating - (one.half_width or INITIAL_HALF_WIDTH)
        return rating

    @cached_property
    def _mean_rating(self) -> float:
        ratings = [
            one.rating for one in (self.basic, *self.users) if one and one.rating is not None
        ]
        return fmean(ratings or [INITIAL_RATING])


def _draw(gains: Mapping[Contender, float], rng: Random) -> Contender:
    enough = MIN_SHARE_OF_BEST_GAIN * max(gains.values())
    useful = [rival for rival, gain in gains.items() if gain >= enough]
    return rng.choices(useful, [gains[rival] for rival in useful])[0]


def _start(chosen: list[Contender], rng: Random) -> list[Contender]:
    for one in set(chosen):
        one.matches += 1
        one.under_way += 1
    rng.shuffle(chosen)
    return chosen
