"""A match as a job: claimed, renewed, and then finished, abandoned, postponed or released.

A message may arrive twice, and a worker given up for dead may come back. So every step after
`claim` names its attempt, and does nothing unless that attempt is still the live one.

Leases go by the database's clock, which all machines share. Locks are always taken in one order:
tournament, match, ledger, bot.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from cardpit_arena.bots import services as bots
from cardpit_arena.common.logs import about
from cardpit_arena.lifecycle import retries
from cardpit_arena.lifecycle.retries import MAX_FAILURES as MAX_FAILURES
from cardpit_arena.matches import pausing
from cardpit_arena.matches.models import Entrant, Log, Match
from cardpit_arena.ratings.services import rate_match, unrate_match
from cardpit_engine.chance import new_seed, seed_hash
from cardpit_engine.matches.results import EntrantResult, MatchResult

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=12)


@dataclass(frozen=True)
class Claim:
    """One worker's right to play one attempt at a match."""

    match_id: int
    attempt: int
    seed: str = field(repr=False)

    @property
    def record_name(self) -> str:
        """Each attempt has its own, so that a stale one cannot overwrite the one that counted."""
        name = f"{self.match_id}-{seed_hash(self.seed)[:12]}"
        return f"records/{self.match_id // 1000}/{name}.cardpit"


@transaction.atomic
def claim(match_id: int, worker: str) -> Claim | None:
    """Starts an attempt on a fresh seed. None if the match is not waiting for one."""
    seed = new_seed()
    match = Match.objects.filter(pk=match_id)
    won = match.filter(status=Match.Status.QUEUED).update(
        status=Match.Status.RUNNING,
        attempt=F("attempt") + 1,
        worker=worker,
        seed=seed,
        seed_hash=seed_hash(seed),
        started_at=Now(),
        lease_until=Now() + LEASE,
    )
    return Claim(match_id, match.get().attempt, seed) if won else None


def renew(claim: Claim, done: int, total: int, glimpse: dict[str, Any] | None = None) -> bool:
    """Extends the lease and reports progress. False tells the worker to stop playing."""
    news = {"progress_done": done, "progress_total": total, "glimpse": glimpse}
    return bool(_live(claim).update(lease_until=Now() + LEASE, **news))


def finish(
    claim: Claim,
    result: MatchResult,
    record: Path,
    logs: Sequence[str],
    deal_scores: Sequence[list[int]] = (),
) -> bool:
    """Keeps the result and all that follows from it. The sequences go by entrant.

    False if it did not count: the claim was stale, or a house bot faulted. That is a failure of
    ours, so the attempt is abandoned. After an error it is safe to call again.
    """
    if _live(claim).exists():
        # First, so that a slow store holds no lock, and no result is ever without its record.
        with record.open("rb") as file:
            default_storage.save(claim.record_name, File(file))
        if _keep_result(claim, result, logs, deal_scores):
            return True
    if not Match.objects.filter(pk=claim.match_id, record=claim.record_name).exists():
        default_storage.delete(claim.record_name)
    return False


@transaction.atomic
def abandon(claim: Claim, reason: str) -> None:
    """A failure of ours. The match is played again at nobody's cost, or void after the third."""
    if match := _locked(claim):
        retries.failure(match, reason)


@transaction.atomic
def postpone(claim: Claim, reason: str) -> None:
    """An outage cut the attempt short. No number of these voids a match."""
    if match := _locked(claim):
        retries.outage(match, reason)


def release(claim: Claim) -> None:
    """Hands a match back unplayed, as on a clean shutdown. This is not a failure."""
    retries.requeue(_live(claim))


@transaction.atomic
def void(match_id: int) -> None:
    """Makes a match count for nothing, whatever state it is in. A worker that has it will stop."""
    match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
    if match.status == Match.Status.VOID:
        return
    if match.sequence:
        unrate_match(match)
    retries.end(match, Match.Status.VOID)
    pausing.review(match)


def requeue_expired() -> int:
    """Postpones every attempt whose lease has run out, and says how many there were."""
    expired = Match.objects.filter(status=Match.Status.RUNNING, lease_until__lt=Now())
    count = 0
    for match_id in list(expired.values_list("pk", flat=True)):
        with transaction.atomic(), about(match=match_id):
            # Asked again under the lock: its worker may have renewed or finished it since.
            locked = expired.filter(pk=match_id).select_for_update(no_key=True, skip_locked=True)
            if match := locked.first():
                reason = f"The worker {match.worker} stopped renewing its lease."
                log.warning("%s The match will be played again.", reason)
                retries.outage(match, reason)
                count += 1
    return count


def _live(claim: Claim) -> QuerySet[Match]:
    return Match.objects.filter(
        pk=claim.match_id, attempt=claim.attempt, status=Match.Status.RUNNING
    )


def _locked(claim: Claim) -> Match | None:
    return _live(claim).select_for_update(no_key=True).first()


@transaction.atomic
def _keep_result(
    claim: Claim, result: MatchResult, logs: Sequence[str], deal_scores: Sequence[list[int]]
) -> bool:
    if (match := _locked(claim)) is None:
        return False
    entrants = list(match.entrants.select_related("version__bot"))
    for entrant, outcome in zip(entrants, result.entrants, strict=True):
        if outcome.fault and entrant.version.bot.house:
            reason = f"The house bot {entrant} faulted: {outcome.fault.detail}"
            log.error("%s", reason)
            retries.failure(match, reason)
            return False

    for entrant, scores in zip(entrants, deal_scores, strict=False):
        entrant.deal_scores = scores
    for entrant, outcome, output in zip(entrants, result.entrants, logs, strict=True):
        _keep_outcome(entrant, outcome, output)
    if match.rated:
        match.sequence = rate_match(match, entrants)
    match.decisions, match.tables, match.capped = result.decisions, result.tables, result.capped
    match.progress_done, match.record = match.progress_total, claim.record_name
    retries.end(match, Match.Status.FINISHED)
    pausing.review(match)
    if match.kind == Match.Kind.TRIAL:
        _judge_trial(match, entrants[0])
    return True


def _keep_outcome(entrant: Entrant, outcome: EntrantResult, output: str) -> None:
    entrant.score, entrant.place = outcome.score, outcome.place
    if fault := outcome.fault:
        entrant.fault_kind, entrant.fault_detail = fault.kind, retries.storable(fault.detail)
        entrant.fault_table, entrant.fault_turn = fault.table, fault.turn
    entrant.save()
    if output:
        Log.objects.create(entrant=entrant, text=retries.storable(output))


def _judge_trial(match: Match, candidate: Entrant) -> None:
    if kind := candidate.fault_kind:
        error = f"The {match.game} trial ended in a fault: {kind}.\n{candidate.fault_detail}"
        bots.reject(candidate.version, error, kind)
    else:
        bots.pass_trial(candidate.version)
