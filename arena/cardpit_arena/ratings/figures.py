"""Keeping and reading the counts behind a bot's figures, such as how often it folds.

Only rated matches count: they all have their ladder's set-up, and whoever sees the ladder sees
them. Each is added to running totals under the ledger's lock, so reading costs the same however
many there are.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.common.batched_writes import BatchedWrites
from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.contests.bot_access import readable_entries
from cardpit_arena.contests.models import Contest
from cardpit_arena.contests.permissions import may_manage
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import MatchCounts, TotalCounts
from cardpit_engine.figures.counting import Counts

NOT_IN_FIELD = "random"


@dataclass(frozen=True)
class BotCounts:
    """What one viewer may read of a bot's counts on a ladder."""

    by_version: dict[int, Counts]
    field: Counts
    """Those of all other bots but `random`, over all their versions."""
    withheld: bool = False
    """Whether the contest's `private_records` keeps all this from the viewer."""


def add_match(
    match: Match, entrants: Sequence[Entrant], counts: Sequence[Counts], writes: BatchedWrites
) -> None:
    """Counts a match that has just been rated. The caller holds its ledger's lock."""
    if any(counts):
        writes.insert(MatchCounts(match=match, counts=counts))
        _add(match, entrants, counts, 1, writes)


def take_back(match: Match, entrants: Sequence[Entrant], writes: BatchedWrites) -> None:
    """Undoes `add_match`, likewise under the lock. A match that 0.1.0 played has no counts."""
    if stored := MatchCounts.objects.filter(match=match).first():
        _add(match, entrants, stored.counts, -1, writes)
        stored.delete()


def counts_for(bot: Bot, ladder: Ladder, viewer: Viewer) -> BotCounts:
    """With `private_records`, a team reads only its own, and the field is for the organisers."""
    private = Contest.objects.filter(private_records=True)
    contest = private.filter(pk=ladder.contest_id).first() if ladder.contest_id else None
    restricted = contest is not None and not may_manage(viewer, contest)
    if restricted and not readable_entries(viewer).filter(contest=contest, bot=bot).exists():
        return BotCounts({}, {}, withheld=True)
    rows = TotalCounts.objects.filter(Q(version=None) | Q(version__in=bot.versions.all()))
    totals = list(rows.filter(ledger=ladder.key))
    by_version = {row.version_id: row.counts for row in totals if row.version_id}
    field: Counter[str] = Counter(next((row.counts for row in totals if not row.version_id), {}))
    if bot.house != NOT_IN_FIELD:
        for own in by_version.values():
            field.subtract(own)
    return BotCounts(by_version, {} if restricted else field)


def _add(
    match: Match,
    entrants: Sequence[Entrant],
    counts: Sequence[Counts],
    sign: int,
    writes: BatchedWrites,
) -> None:
    changes: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for entrant, own in zip(entrants, counts, strict=True):
        signed = {name: sign * count for name, count in own.items()}
        changes[entrant.version_id].update(signed)
        if entrant.version.bot.house != NOT_IN_FIELD:
            changes[None].update(signed)
    key = Ladder.for_match(match).key
    found = _totals().instances(ladder=key, versions=[one.version_id for one in entrants])
    known, rows = {row.version_id: row for row in found}, []
    for version_id, change in changes.items():
        row = known.get(version_id) or TotalCounts(ledger_id=key, version_id=version_id, counts={})
        change.update(row.counts)
        row.counts = dict(change)
        rows.append(row)
    writes.save(rows, "counts")


@compiled
def _totals() -> QuerySet[TotalCounts]:
    """Those of the versions, and the field's."""
    totals = TotalCounts.objects.filter(ledger=Param("ladder"))
    return totals.filter(OneOf("version", "versions")).union(totals.filter(version=None), all=True)
