"""Reads a started tournament's rows into its bracket."""

from collections import defaultdict
from dataclasses import dataclass

from cardpit_arena.tournaments.models import Entry, Fixture, Tournament
from cardpit_engine.tournaments import Bracket, History, Pairing, Played, bracket


@dataclass(frozen=True)
class State:
    entries: list[Entry]
    """By seed, so that the bracket's entrants index it. Bots, owners and versions are loaded."""
    fixtures: dict[str, list[Fixture]]
    """By pairing, oldest first: those that are pending or counted."""
    bracket: Bracket

    def counted(self, pairing: Pairing) -> list[Fixture]:
        """The fixtures of `pairing.played`."""
        fixtures = self.fixtures.get(pairing.key, [])
        return [one for one in fixtures if one.scores and _played(one) in pairing.played]

    def pending(self, pairing: Pairing) -> Fixture | None:
        fixtures = self.fixtures.get(pairing.key, [])
        return next((one for one in fixtures if one.state == Fixture.State.PENDING), None)


def state_of(tournament: Tournament, entries: list[Entry] | None = None) -> State:
    """Two queries, or one given its entries by seed. The tournament must have started."""
    if entries is None:
        entries = list(tournament.entries.select_related("bot__owner", "version").order_by("seed"))
    live = tournament.fixtures.filter(state__in=[Fixture.State.PENDING, Fixture.State.COUNTED])
    fixtures = defaultdict(list)
    for fixture in live.order_by("pk"):
        fixtures[fixture.pairing].append(fixture)
    gone = [seed for seed, entry in enumerate(entries) if entry.status != Entry.Status.ENTERED]
    history = History(
        results={
            key: [_played(one) for one in each if one.scores] for key, each in fixtures.items()
        },
        left=sorted(gone, key=lambda seed: entries[seed].left_at_revision or 0),
        disqualified=frozenset(s for s in gone if entries[s].status == Entry.Status.DISQUALIFIED),
        draws=tournament.draws,
        in_play={key for key, each in fixtures.items() if not all(one.scores for one in each)},
    )
    return State(entries, dict(fixtures), bracket(tournament.rules, len(entries), history))


def _played(fixture: Fixture) -> Played:
    return dict(zip(fixture.entrants, fixture.scores or (), strict=True))
