"""The ladders as the matchmaker sees them, kept in memory and in step with the database.

Results are followed at once, by `ladder_results`. No ledger says who has entered, so that is read
again after a change of runtimes, and when `ratings.rereads` says so.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from time import monotonic

from django.utils import timezone

from cardpit_arena.bots.house import ladder_house_versions
from cardpit_arena.catalog.games import game_info
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.budget import ladder_entrants
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.rereads import Rereads, trials_mark
from cardpit_engine.catalog import game_ids, rules_for
from cardpit_workers.scheduler.ladder_entries import Runtimes, Seat, read_seats
from cardpit_workers.scheduler.ladder_results import Changes, Key, Results
from cardpit_workers.scheduler.opponents import LUCK_MATCHES, Contender, GameLadder

# A contest's house bot may be entered after the teams' first matches, so it asks for these.
LINK_MATCHES = LUCK_MATCHES
ENTERED_HOUSE_BOT = 0  # the owner of one such as `search`, which takes turns as a user's bot does


@dataclass(frozen=True)
class SittingOut:
    """Who gets no new match for now: some owners' bots, some versions, and some games."""

    owners: Collection[int] = ()
    versions: Collection[Key] = ()
    games: Collection[str] = ()

    def __call__(self, seat: Seat, ladder: str) -> bool:
        resting = seat.owner in self.owners or (seat.version, ladder) in self.versions
        return resting or not seat.runnable


class LiveLadders:
    """The public ladders, or those of some contests. Its queries are as many for one as for all."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._rereads = Rereads(clock)
        self._house = {
            one.pk: Seat(one.pk, one.bot_id, None, True) for one in ladder_house_versions()
        }
        self._results = Results(self._house)
        self._contests: Sequence[Contest] | None = None
        self._runtimes = Runtimes(frozenset(), None)
        self._seats: dict[str, list[Seat]] = {}
        self._versions: dict[str, set[int]] = {}
        self._read_for: object = None
        self._built_for: object = None
        self._contenders: dict[Key, Contender] = {}
        self._seated: set[Key] = set()
        self.ladders: dict[str, GameLadder] = {}
        """By key. Each game that can be played and has a bot or a ledger, or each contest."""

    def refresh(
        self, contests: Sequence[Contest] | None, sitting_out: SittingOut | None
    ) -> Mapping[str, set[int | None]] | None:
        """Catches up. Returns the owners affected on each ladder, or None if `ladders` are new.

        Without `sitting_out`, contests also have the entries whose workers are down just now.
        """
        self._contests, now = contests, timezone.now()
        closed = [one.pk for one in contests or () if one.closes_at and one.closes_at <= now]
        whole = self._read_seats_if_due()
        changes = self._results.refresh(self._versions, closed, whole=whole)
        changes.keys |= self._seated
        self._seated = set()
        if (basis := (sitting_out, set(self._results.ledgers))) == self._built_for:
            return self._apply(changes)
        self._contenders = {}
        if contests is None:
            self.ladders = self._public_ladders(sitting_out or SittingOut())
        else:
            keyed = {Ladder.for_contest(one).key: one for one in contests}
            self.ladders = {
                key: self._contests_ladder(key, one, sitting_out) for key, one in keyed.items()
            }
        self._built_for = basis
        return None

    def note_seated(self, key: str, chosen: Iterable[Contender]) -> None:
        """The next refresh corrects these contenders, whether or not their match is queued."""
        self._seated.update((one.version, key) for one in chosen)

    def current_seats(self, versions: Collection[int]) -> dict[Key, Seat]:
        """Those of these versions that may still be seated, by the database as it is now."""
        found = read_seats(self._contests, self._runtimes, versions)
        seats: dict[Key, Seat] = {(one.version, key): one for key in found for one in found[key]}
        if self._contests is None:
            house = [one for one in self._house.values() if one.version in versions]
            seats |= {(one.version, key): one for one in house for key in self.ladders}
        return seats

    def distrust_entries(self) -> None:
        """Has the next refresh read them again."""
        self._read_for = None

    def _read_seats_if_due(self) -> bool:
        self._runtimes, due = Runtimes.read(), self._rereads.due(trials_mark())
        keys = game_ids()
        if self._contests is not None:
            keys = [Ladder.for_contest(one).key for one in self._contests]
        if (basis := (keys, self._runtimes)) == self._read_for and not due:
            return False
        seats = read_seats(self._contests, self._runtimes)
        if seats != self._seats or keys != list(self._versions):
            self._seats, self._built_for = seats, None
            self._versions = {
                key: {*self._house, *(seat.version for seat in seats.get(key, ()))} for key in keys
            }
        self._read_for = basis
        self._rereads.note_read(sum(map(len, seats.values())))
        return True

    def _apply(self, changes: Changes) -> Mapping[str, set[int | None]]:
        owners = defaultdict[str, set[int | None]](set)
        for key in changes.refitted & self.ladders.keys():
            ladder = self.ladders[key]
            owners[key] = {self._results.update(one, key).owner for one in ladder.everyone}
            ladder.forget_mean()
        for version, key in changes.keys:
            if key in self.ladders:
                owners[key].add(None)
            if one := self._contenders.get((version, key)):
                owners[key].add(self._results.update(one, key).owner)
        for key in owners:
            self.ladders[key].house = self._results.house_matches(key)
        return owners

    def _public_ladders(self, sitting_out: SittingOut) -> dict[str, GameLadder]:
        ladders = {}
        for game in self._versions:
            free = [seat for seat in self._seats.get(game, ()) if not sitting_out(seat, game)]
            if (free or game in self._results.ledgers) and game not in sitting_out.games:
                seats = rules_for(game).ladder.seats
                ladders[game] = self._ladder(game, game, seats, free, self._house)
        return ladders

    def _contests_ladder(
        self, key: str, contest: Contest, sitting_out: SittingOut | None
    ) -> GameLadder:
        stalled = sitting_out and contest.game in sitting_out.games
        seats = [] if stalled else self._seats.get(key, [])
        house = {seat.version for seat in seats}.intersection(self._house)
        entered = [
            seat._replace(owner=seat.owner or ENTERED_HOUSE_BOT)
            for seat in seats
            if seat.version not in house
        ]
        free = [seat for seat in entered if not (sitting_out and sitting_out(seat, key))]
        ladder = self._ladder(key, contest.game, contest.seats, free, house if entered else ())
        ladder.link_matches = LINK_MATCHES
        # With no house bot to fill a table, a small field plays in pairs, which any table allows.
        if not house and len({seat.owner for seat in entered}) < ladder.entrants:
            ladder.entrants = 2
        return ladder

    def _ladder(
        self, key: str, game: str, seats: int, entered: Iterable[Seat], house: Collection[int]
    ) -> GameLadder:
        """The ladder with these users' versions, and the house bots that are in `house`."""

        def contender(seat: Seat) -> Contender:
            one = self._contenders[seat.version, key] = Contender(seat.version, seat.owner)
            return self._results.update(one, key)

        random, basic = (
            contender(seat) if seat.version in house else None for seat in self._house.values()
        )
        return GameLadder(
            game,
            entrants=ladder_entrants(game, seats),
            luck=game_info(game).luck,
            random=random,
            basic=basic,
            users=[contender(seat) for seat in entered],
            house=self._results.house_matches(key),
        )
