"""Who plays next on the ladder, and against whom. Pure: `ladder` supplies the field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cardpit_engine.stats.elo import PER_LOG_ODDS, expected

# A version asks for matches until its interval reaches no further than this to either side…
PRECISE = 100
FEWEST = 20  # …but for at least so many…
SETTLED = 60  # …and no more than so many, for one that always wins never gets there.

UNKNOWN = 600  # the reach of a rating before its first match
PLACED = 5  # matches after which a house bot's own rating is no reason to seat it
_ONE_MATCH = 0.2  # the information in a fairly even match, in log-odds


@dataclass(frozen=True)
class Contender:
    """One version in one game. House bots have no owner."""

    version: int
    game: str
    owner: int | None
    rating: float
    matches: int
    """Unfinished ones too."""
    reach: float | None = None
    """Half the width of its 95% interval, once it has been fitted."""
    unfitted: int = 0
    """How many of its matches `reach` knows nothing of."""

    @property
    def settled(self) -> bool:
        precise = self.reach is not None and self.reach <= PRECISE
        return self.matches >= (FEWEST if precise else SETTLED)

    def with_another_match(self) -> Self:
        return replace(self, matches=self.matches + 1, unfitted=self.unfitted + 1)

    @property
    def doubt(self) -> float:
        """The variance of its strength in log-odds, once the matches under way are in."""
        variance = ((self.reach or UNKNOWN) / 1.96 / PER_LOG_ODDS) ** 2
        return 1 / (1 / variance + self.unfitted * _ONE_MATCH)


def next_up(field: Sequence[Contender], served: Mapping[int, int]) -> Contender | None:
    """Versions yet to play go first. Then owners take turns, each with its least known version.

    `served` orders owners by when they last had a turn. None means that the ladder can rest.
    """
    waiting = [
        (one.matches > 0, served.get(one.owner, -1), -one.doubt, -one.version, index)
        for index, one in enumerate(field)
        if one.owner is not None and not one.settled
    ]
    return field[min(waiting)[-1]] if waiting else None


def line_up(
    first: Contender, field: Sequence[Contender], entrants: int, rng: Random
) -> list[Contender]:
    """Opponents, drawn by what meeting them would tell. House bots may fill several seats."""
    rivals = [
        (one, _lesson(first, one))
        for one in field
        if one.game == first.game and one.owner != first.owner
    ]
    chosen = [first]
    while len(chosen) < entrants:
        ((rival, _),) = rng.choices(rivals, [lesson for _, lesson in rivals])
        chosen.append(rival)
        if rival.owner is not None:
            rivals = [(one, lesson) for one, lesson in rivals if one.owner != rival.owner]
    rng.shuffle(chosen)
    return chosen


def _lesson(first: Contender, rival: Contender) -> float:
    """How much doubt a match would clear up: most when it is even and the two are little known."""
    # However far away a rival is, it keeps some chance, since somebody has to fill the table.
    chance = expected(0, min(abs(first.rating - rival.rating), 2000))
    information = chance * (1 - chance)
    ours, theirs = first.doubt, rival.doubt
    # `random` may lose for ever and stay in doubt for ever. That is not worth anybody's matches.
    wanted = rival.matches < PLACED if rival.owner is None else not rival.settled
    return information * (ours**2 + wanted * theirs**2) / (1 + information * (ours + theirs))
