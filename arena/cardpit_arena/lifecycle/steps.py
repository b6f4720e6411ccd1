"""A match's life, in order: queue, send, claim, play, record and rate, advance its tournament.

The web process and the scheduler queue matches. The scheduler sends them, and advances tournaments.
A worker does the steps between, from `cardpit_workers.tasks`. An attempt that brings no result goes
to `retries`.

A message may arrive twice, and a worker that was given up for dead may come back. So every step
after `claim` takes the claim, and does nothing if that is stale. Leases go by the database's clock,
which all machines share. Locks are taken in one order: contest, tournament, match, ledger, bot.
"""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.catalog.games import installed_rules
from cardpit_arena.common.batched_writes import BatchedWrites
from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.common.errors import as_field_error
from cardpit_arena.contests import locks
from cardpit_arena.contests.models import Contest
from cardpit_arena.lifecycle import retries
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.lifecycle.leases import LEASE, Progress, renew_all
from cardpit_arena.matches import (
    challenges,
    pausing,
    results,
    scrimmages,
    trials,
    version_challenges,
)
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings import figures
from cardpit_arena.ratings.services import rate_match
from cardpit_arena.tournaments import services as tournaments
from cardpit_arena.tournaments.gauntlet import late_teams
from cardpit_engine.chance import new_seed, seed_hash
from cardpit_engine.figures.counting import Counts
from cardpit_engine.matches.results import MatchResult

log = logging.getLogger(__name__)

# 1. Queue. `uploads` queues trials, and a tournament its own matches, at its start and in step 6.


@transaction.atomic
def queue_challenge(
    user: User,
    game: str,
    ids: Sequence[int],
    options: Mapping[str, Any] | None = None,
    deals: int | None = None,
    *,
    by_version: bool = False,
) -> Match:
    """Queues an unrated match between bots, or with `by_version` between the versions of these ids.

    Raises ValidationError, keyed by the field at fault.
    """
    with as_field_error("game"):
        installed_rules(game)
    if by_version:
        field, versions = "versions", version_challenges.versions_for(user, game, None, ids)
    else:
        field, versions = "bots", challenges.versions_for(user, game, ids)
    setup = challenges.setup_fields(user, game, len(versions), options, deals, field)
    challenges.check_quota(user)
    with as_field_error(field):
        return create_match(
            game, versions, kind=Match.Kind.CHALLENGE, rated=False, requested_by=user, **setup
        )


@transaction.atomic
def queue_scrimmage(
    user: User, contest: Contest, ids: Sequence[int], *, by_version: bool = False
) -> Match:
    """Queues a challenge inside a contest. Raises PermissionDenied or ValidationError."""
    contest = locks.lock(contest.pk)
    versions = scrimmages.versions_for(user, contest, ids, by_version=by_version)
    challenges.check_quota(user)
    kind = Match.Kind.CHALLENGE
    return create_match(
        contest.game, versions, kind=kind, rated=False, contest=contest, requested_by=user
    )


def queue_ladder_match(
    game: str, versions: Sequence[BotVersion], contest: Contest | None = None
) -> Match:
    """Queues a rated match between the versions that the matchmaker chose."""
    return create_match(game, versions, kind=Match.Kind.LADDER, rated=True, contest=contest)


# 2. Send. The scheduler picks by `policy`, calls `dispatch.mark_sent`, and gives the broker the
# match's id. A busy slot's next match is not sent: its worker finds it in `shares.successors_of`.


# 3. Claim


def claim(match_id: int, worker: str) -> Claim | None:
    """Starts an attempt, with a lease. None if the match is not queued.

    The attempt has a new seed, unless its gauntlet has fixed one.
    """
    if not (found := _queued().rows(match=match_id)):
        return None
    ((attempts, fixed_seed),) = found
    seed = fixed_seed or new_seed()
    unchanged = Match.objects.queued().filter(pk=match_id, attempt=attempts)
    won = unchanged.update(
        status=Match.Status.RUNNING,
        attempt=attempts + 1,
        worker=worker,
        seed=seed,
        seed_hash=seed_hash(seed),
        started_at=Now(),
        lease_until=Now() + LEASE,
    )
    return Claim(match_id, attempts + 1, seed) if won else None


@compiled
def _queued() -> QuerySet[Any, Any]:
    return Match.objects.queued().filter(pk=Param("match")).values_list("attempt", "fixed_seed")


# 4. Play. The worker's runner referees the match, while the worker renews all its leases.


def renew(claim: Claim, done: int, total: int, live_view: dict[str, Any] | None = None) -> bool:
    """Extends one lease and saves the progress. False tells the worker to stop playing."""
    return claim in renew_all({claim: Progress(done, total, live_view)})


# 5. Record and rate


def finish(
    claim: Claim,
    result: MatchResult,
    record: Path,
    logs: Sequence[str],
    deal_scores: Sequence[list[int]] = (),
    counts: Sequence[Counts] = (),
) -> bool:
    """Stores the record, then counts the result. The sequences have one item for each entrant.

    False if it did not count, because the claim was stale or a house bot faulted. After an error
    it is safe to call again.
    """
    # First, so that a slow store holds no lock, and no result is ever without its record.
    with record.open("rb") as file:
        default_storage.save(claim.record_name, File(file))
    if _count_result(claim, result, logs, deal_scores, counts):
        return True
    if not claim.has_counted():
        default_storage.delete(claim.record_name)
    return False


@transaction.atomic
def _count_result(
    claim: Claim,
    result: MatchResult,
    logs: Sequence[str],
    deal_scores: Sequence[list[int]],
    counts: Sequence[Counts],
) -> bool:
    if (match := claim.lock()) is None:
        return False
    entrants = results.load_entrants(match)
    for entrant, outcome in zip(entrants, result.entrants, strict=True):
        # A house bot's fault is the arena's failure, and must cost its opponents nothing.
        if outcome.fault and entrant.version.bot.house:
            reason = f"The house bot {entrant} faulted: {outcome.fault.detail}"
            log.error("%s", reason)
            retries.after_failure(claim, reason)
            return False
    results.set_result(match, entrants, result, deal_scores)
    results.save_logs(entrants, logs)
    match.record = claim.record_name
    # All of a ladder's results wait in turn for its ledger, from `rate_match` until the commit.
    writes = BatchedWrites()
    if match.rated:
        match.sequence = rate_match(match, entrants, writes)
        match.rated = match.sequence is not None
    if match.rated:
        figures.add_match(match, entrants, counts, writes)
    results.save_finished(match, entrants, writes)
    writes.send()
    if any(entrant.fault_kind for entrant in entrants):
        pausing.update_paused_bots(match)
    if match.kind == Match.Kind.TRIAL:
        trials.apply_result(match, entrants[0])
    return True


# 6. Advance its tournament


def advance_tournaments() -> None:
    """Starts the tournaments that are due, counts new results, and queues the next matches.

    The scheduler does this so that a worker never waits for a tournament's lock.
    """
    tournaments.start_due()
    tournaments.count_new_results()


def enter_teams() -> None:
    """Enters contests' teams in their open tournaments, and late teams in their gauntlets."""
    tournaments.follow_contests()
    late_teams.admit_due()
