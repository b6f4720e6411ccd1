"""Queues rated matches, on the ladders of the games and contests that users have entered."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from random import Random
from time import monotonic
from typing import Self

from django.db import transaction

from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.services import new_match
from cardpit_arena.operations.stalled_games import stalled_games
from cardpit_arena.ratings.ladders import Ladder
from cardpit_workers.scheduler.ladder_entries import Seat
from cardpit_workers.scheduler.ladder_state import LiveLadders, SittingOut
from cardpit_workers.scheduler.ladder_turns import LadderTurns, Picker


class Picks:
    """Queues the most useful matches of the public ladders or of one contest, until they settle.

    It goes by the ratings as they were when it was made, so use it at once.
    """

    def __init__(self, take: Callable[[int], list[Match]]) -> None:
        self.take = take
        """Queues up to so many matches together."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Match:
        return next(iter(self.take(1)))


class Matchmaker:
    """Chooses the ladders' matches. It remembers the ladders, and the turns that owners have had.

    Owners take turns over all the public ladders together, and in each contest apart.
    """

    def __init__(self, rng: Random | None = None, clock: Callable[[], float] = monotonic) -> None:
        shared, self._clock = rng or Random(), clock
        self._turns = defaultdict[int | None, LadderTurns](lambda: LadderTurns(shared))
        self._public: _Group | None = None
        self._contests: _Group | None = None

    def forget(self) -> None:
        """Drops all that it has read of the database."""
        self._public = self._contests = None

    def matches(self, sitting_out: SittingOut | None = None) -> Picks:
        """The public ladders' next matches. By default only the stalled games sit out."""
        self._public = self._public or _Group(self._turns, self._clock)
        self._public.refresh(None, sitting_out or SittingOut(games=stalled_games()))
        return Picks(partial(self._public.queue, None))

    def contest_matches(
        self, contests: Sequence[Contest], sitting_out: SittingOut | None = None
    ) -> dict[int, Picks]:
        """As `matches`, for each contest by its id. It is cheap while they are the same ones."""
        for ended in self._turns.keys() - {None, *(one.pk for one in contests)}:
            del self._turns[ended]
        self._contests = self._contests or _Group(self._turns, self._clock)
        self._contests.refresh(contests, sitting_out or SittingOut(games=stalled_games()))
        return {one.pk: Picks(partial(self._contests.queue, one)) for one in contests}


class _Group:
    """The public ladders, or all the contests', with a picker for each supply of matches."""

    def __init__(
        self, turns: defaultdict[int | None, LadderTurns], clock: Callable[[], float]
    ) -> None:
        self._turns, self._state = turns, LiveLadders(clock)
        self._pickers: dict[int | None, Picker] = {}

    def refresh(self, contests: Sequence[Contest] | None, sitting_out: SittingOut) -> None:
        self._refresh_again = partial(self.refresh, contests, sitting_out)
        if (affected := self._state.refresh(contests, sitting_out)) is None:
            self._pickers = {}
            return
        by_supply = defaultdict[int | None, set[int | None]](set)
        for key, owners in affected.items():
            by_supply[Ladder.from_key(key).contest_id] |= owners
        for supply in by_supply.keys() & self._pickers.keys():
            self._pickers[supply].update(by_supply[supply])

    def queue(self, contest: Contest | None, count: int) -> list[Match]:
        if (line_ups := self._pick(contest, count)) is None:
            self._state.distrust_entries()
            self._refresh_again()
            line_ups = self._pick(contest, count)
        return _insert(line_ups, contest) if line_ups else []

    def _pick(self, contest: Contest | None, count: int) -> list[tuple[str, list[Seat]]] | None:
        """Each match's game and seats. None if a bot in them has left since entries were read."""
        picked = []
        for ladder, chosen in islice(iter(self._picker(contest).pick, None), count):
            key = Ladder.for_contest(contest).key if contest else ladder.game
            self._state.note_seated(key, chosen)
            picked.append((ladder.game, [(one.version, key) for one in chosen]))
        wanted = {key for _, keys in picked for key in keys}
        seats = self._state.current_seats({version for version, _ in wanted}) if wanted else {}
        if not wanted.issubset(seats):
            return None
        return [(game, [seats[key] for key in keys]) for game, keys in picked]

    def _picker(self, contest: Contest | None) -> Picker:
        if (supply := contest.pk if contest else None) not in self._pickers:
            ladders = self._state.ladders
            own = [ladders[Ladder.for_contest(contest).key]] if contest else list(ladders.values())
            self._pickers[supply] = Picker(self._turns[supply], own)
        return self._pickers[supply]


def _insert(line_ups: Sequence[tuple[str, list[Seat]]], contest: Contest | None) -> list[Match]:
    kind = Match.Kind.LADDER
    matches = [
        new_match(game, [one.owner for one in seats], kind=kind, rated=True, contest=contest)
        for game, seats in line_ups
    ]
    with transaction.atomic():
        Match.objects.bulk_create(matches)
        Entrant.objects.bulk_create(
            Entrant(
                match_id=match.pk,
                position=position,
                version_id=seat.version,
                bot_id=seat.bot,
                scope=match.scope.key,
            )
            for match, (_, seats) in zip(matches, line_ups, strict=True)
            for position, seat in enumerate(seats)
        )
    return matches
