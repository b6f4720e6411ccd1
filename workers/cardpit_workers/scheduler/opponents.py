"""Who plays next on the ladder, and against whom. It reads no database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cardpit_engine.stats.elo import PER_LOG_ODDS, expected

# A version plays until its interval is no wider than this to either side, within these limits.
PRECISE_HALF_WIDTH = 100
MIN_MATCHES = 20
MAX_MATCHES = 60  # the interval of a version that always wins never gets that narrow

INITIAL_HALF_WIDTH = 600  # before a version's first match
HOUSE_BOT_MATCHES = 5  # matches after which a house bot's own rating is no reason to seat it
_INFORMATION_PER_MATCH = 0.2  # the information in a fairly even match, in log-odds


@dataclass(frozen=True)
class Contender:
    """One version in one game. House bots have no owner."""

    version: int
    game: str
    owner: int | None
    rating: float
    matches: int
    """Including unfinished ones."""
    half_width: float | None = None
    """Half the width of its 95% interval, once it has been fitted."""
    unfitted: int = 0
    """How many of its matches `half_width` does not count yet."""

    @property
    def settled(self) -> bool:
        precise = self.half_width is not None and self.half_width <= PRECISE_HALF_WIDTH
        return self.matches >= (MIN_MATCHES if precise else MAX_MATCHES)

    def with_another_match(self) -> Self:
        return replace(self, matches=self.matches + 1, unfitted=self.unfitted + 1)

    @property
    def variance_left(self) -> float:
        """The variance of its strength in log-odds, once the matches under way are in."""
        variance = ((self.half_width or INITIAL_HALF_WIDTH) / 1.96 / PER_LOG_ODDS) ** 2
        return 1 / (1 / variance + self.unfitted * _INFORMATION_PER_MATCH)


def next_contender(
    contenders: Sequence[Contender], last_turn: Mapping[int, int]
) -> Contender | None:
    """The version that plays next, or None if every rating has settled.

    Versions yet to play go first. Then owners take turns, in the order of `last_turn`, each with
    its least certain version.
    """
    waiting = [
        (one.matches > 0, last_turn.get(one.owner, -1), -one.variance_left, -one.version, index)
        for index, one in enumerate(contenders)
        if one.owner is not None and not one.settled
    ]
    return contenders[min(waiting)[-1]] if waiting else None


def line_up(
    first: Contender, contenders: Sequence[Contender], entrants: int, rng: Random
) -> list[Contender]:
    """`first` and its opponents, weighted by information gain. House bots may repeat."""
    rivals = [
        (one, _information_gain(first, one))
        for one in contenders
        if one.game == first.game and one.owner != first.owner
    ]
    chosen = [first]
    while len(chosen) < entrants:
        ((rival, _),) = rng.choices(rivals, [gain for _, gain in rivals])
        chosen.append(rival)
        if rival.owner is not None:
            rivals = [(one, gain) for one, gain in rivals if one.owner != rival.owner]
    rng.shuffle(chosen)
    return chosen


def _information_gain(first: Contender, rival: Contender) -> float:
    """How much variance a match would remove: most if it is even and both ratings are uncertain."""
    # However far away a rival is, it keeps some chance, since somebody has to fill the table.
    chance = expected(0, min(abs(first.rating - rival.rating), 2000))
    information = chance * (1 - chance)
    ours, theirs = first.variance_left, rival.variance_left
    # `random` may lose for ever and stay uncertain for ever. That is not worth anybody's matches.
    wanted = rival.matches < HOUSE_BOT_MATCHES if rival.owner is None else not rival.settled
    return information * (ours**2 + wanted * theirs**2) / (1 + information * (ours + theirs))
