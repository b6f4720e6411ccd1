"""What happens to a match when an attempt brings no result. None of it costs a bot anything.

An outage says nothing about the match, so it is played again however often that takes. A failure
happened on a healthy worker and will probably happen again, so the third one voids the match.
A worker that dies reports nothing. That is an outage, unless it keeps happening to one match.
"""

import logging
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from cardpit_arena.catalog.games import game_name
from cardpit_arena.common.compiled import compiled
from cardpit_arena.common.database import storable
from cardpit_arena.common.logs import log_context
from cardpit_arena.lifecycle import dispatch
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.matches import trials
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import end_match
from cardpit_arena.operations.models import Worker

log = logging.getLogger(__name__)

# Before the second and third attempts, so that one bad moment cannot use up all three.
FAILURE_DELAYS = (timedelta(seconds=5), timedelta(seconds=30))
MAX_FAILURES = len(FAILURE_DELAYS) + 1
OUTAGES_WITHOUT_DELAY = 4
MAX_OUTAGE_DELAY = timedelta(minutes=5)
LOST_LEASES_EXCUSED = 15  # after this many outages, a worker's death counts against its match
UNPLAYABLE_TIMEOUT = timedelta(minutes=10)


def release(claim: Claim) -> None:
    """Queues the match again without counting a failure, as on a clean shutdown."""
    _requeue(claim.current())


def interrupt(match_id: int) -> None:
    """Queues a running match again, to free its slot. Its worker stops at the next renewal."""
    _requeue(Match.objects.filter(pk=match_id, status=Match.Status.RUNNING))


@transaction.atomic
def after_outage(claim: Claim, reason: str) -> None:
    """Queues the match again. No number of these voids a match."""
    if match := claim.lock():
        _count_outage(match, reason)


@transaction.atomic
def after_failure(claim: Claim, reason: str) -> None:
    """Queues the match again after a delay, or voids it at the third failure."""
    if match := claim.lock():
        _count_failure(match, reason)


def requeue_expired() -> int:
    """Ends each attempt whose lease has run out. Returns how many there were."""
    count = 0
    for match_id in _expired_ids().column():
        with transaction.atomic(), log_context(match=match_id):
            # Asked again under the lock: its worker may have renewed or finished it since.
            expired = _expired().filter(pk=match_id)
            if match := expired.select_for_update(no_key=True, skip_locked=True).first():
                reason = f"The worker {match.worker} stopped renewing its lease."
                if match.outages < LOST_LEASES_EXCUSED:
                    log.warning("%s The match will be played again.", reason)
                    _count_outage(match, reason)
                else:
                    log.error("The match failed, and may be what kills its workers. %s", reason)
                    _count_failure(match, reason)
                count += 1
    return count


def _expired() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.RUNNING, lease_until__lt=Now())


@compiled
def _expired_ids() -> QuerySet[Any, Any]:
    return _expired().values_list("pk")


def void_unplayable() -> None:
    """Voids the old queued matches that need runtimes which no one worker has.

    A worker that is down stays listed for a day, and its matches wait for it. Those that lack
    only a plug-in wait however long that takes.
    """
    if not Worker.objects.live().exists():
        return
    queued = Match.objects.queued()
    unplayable = queued.filter(
        ~dispatch.runnable_by_any(list(Worker.objects.all())),
        created_at__lt=timezone.now() - UNPLAYABLE_TIMEOUT,
    )
    for match_id in list(unplayable.values_list("pk", flat=True)):
        with transaction.atomic():
            if match := queued.filter(pk=match_id).select_for_update(no_key=True).first():
                reason = "No one worker has the runtimes of all its entrants."
                _give_up(match, reason, "No worker has the runtime for")


def _count_outage(match: Match, reason: str) -> None:
    """Retries with exponential backoff, in case the match itself takes its workers down."""
    outages = match.outages + 1
    delay = None
    if outages > OUTAGES_WITHOUT_DELAY:
        seconds = 2 ** min(outages - OUTAGES_WITHOUT_DELAY, 16)
        delay = min(timedelta(seconds=seconds), MAX_OUTAGE_DELAY)
    _retry(match, reason, delay, outages=outages)


def _count_failure(match: Match, reason: str) -> None:
    match.failures += 1
    if match.failures < MAX_FAILURES:
        _retry(match, reason, FAILURE_DELAYS[match.failures - 1], failures=match.failures)
    else:
        _give_up(match, reason, f"The arena failed {MAX_FAILURES} times to run")


def _give_up(match: Match, reason: str, cause: str) -> None:
    """Voids the match. `reason` is for staff. `cause` begins the message to a trial's owner."""
    match.last_failure = storable(reason)
    end_match(match, Match.Status.VOID)
    trials.abandon(
        [match],
        f"{cause} the {game_name(match.game)} trial. "
        "That is the arena's fault, not the bot's. Upload it again, or tell the arena's operator.",
    )


def _retry(match: Match, reason: str, delay: timedelta | None, **counts: int) -> None:
    when = {"not_before": timezone.now() + delay} if delay else {}
    _requeue(Match.objects.filter(pk=match.pk), last_failure=storable(reason), **when, **counts)


def _requeue(matches: QuerySet[Match], **fields: Any) -> None:
    matches.update(
        status=Match.Status.QUEUED,
        worker="",
        seed="",
        seed_hash="",
        progress_done=0,
        progress_total=0,
        live_view=None,
        lease_until=None,
        sent_at=None,
        started_at=None,
        **fields,
    )
