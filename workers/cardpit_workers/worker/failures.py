"""Decides whether a bot, this worker or the match itself caused an attempt to go wrong."""

import logging
from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from cardpit.runtimes.registry import REGISTRY
from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.outages import describe, is_outage, is_store_silent
from cardpit_arena.lifecycle import retries
from cardpit_arena.lifecycle.claims import Claim
from cardpit_arena.matches.models import Match
from cardpit_workers.repeating import RETRY_SECONDS
from cardpit_workers.runner.job import Job, JobResult
from cardpit_workers.runner.process import RunnerKilled, RunnerLost
from cardpit_workers.worker.state import this_worker

log = logging.getLogger(__name__)

T = TypeVar("T")

OUTAGE_TIMEOUT_SECONDS = 15  # long enough for a database to restart
KILLS_EXCUSED = 3  # after this many outages, a runner that is killed counts against its match


def check_startup_faults(job: Job, report: JobResult) -> None:
    """Raises RunnerLost if a bot failed to start because this worker or its runtime is broken."""
    health = this_worker.health
    suspects = {
        entrant.runtime
        for entrant, outcome in zip(job.entrants, report.result.entrants, strict=True)
        if outcome.fault and outcome.fault.table is None
    }
    # The sandbox's self-test plays a bot on the arena's own interpreter, so it covers that one.
    others = {name for name in suspects if not REGISTRY[name].is_arena_interpreter}
    if suspects - others and (problem := health.check()):
        raise RunnerLost(problem)
    if others:
        health.check_runtimes()
        if broken := others - health.runtimes.keys():
            raise RunnerLost(f"this worker's runtime has broken: {', '.join(sorted(broken))}")


def recheck_runtimes(job: Job) -> None:
    """Tests the runtimes after a runner was lost, if the job needed any but the arena's own."""
    if not all(REGISTRY[entrant.runtime].is_arena_interpreter for entrant in job.entrants):
        this_worker.health.check_runtimes()


def report_error(claim: Claim, error: Exception) -> None:
    """Queues the match again. The error counts as a failure only if this worker is healthy."""
    reason = describe(error)
    close_db_connection()
    if is_outage(error) or _host_is_to_blame(claim, error):
        log.warning("An outage cut the match short, and it will be played again. %s", reason)
        if is_store_silent(error):
            this_worker.health.report(f"The file store does not answer. {reason}")
        else:
            this_worker.health.check()
        retry_during_outage(lambda: retries.after_outage(claim, reason))
    elif problem := this_worker.health.check():
        log.warning("This worker is unhealthy, so the match will be played again. %s", reason)
        retry_during_outage(lambda: retries.after_outage(claim, f"{reason}\n{problem}"))
    else:
        log.error("The match failed. %s", reason, exc_info=error)
        retry_during_outage(lambda: retries.after_failure(claim, reason))


def _host_is_to_blame(claim: Claim, error: Exception) -> bool:
    """Nothing says why a runner was killed. If it keeps happening, the match is too large."""
    if isinstance(error, RunnerKilled):
        excused = Match.objects.filter(pk=claim.match_id, outages__lt=KILLS_EXCUSED)
        return retry_during_outage(excused.exists)
    return isinstance(error, RunnerLost)


def retry_during_outage(write: Callable[[], T]) -> T:
    """Retries a write through a short outage or a deadlock, which saves playing the match again."""
    deadline = monotonic() + OUTAGE_TIMEOUT_SECONDS
    while True:
        began = monotonic()
        try:
            return write()
        except Exception as error:
            close_db_connection()
            # A silent store would take as long to fail again.
            next_try = monotonic() - began if is_store_silent(error) else 0
            give_up = not is_outage(error) or monotonic() + next_try > deadline
            if give_up or this_worker.stopping.wait(RETRY_SECONDS):
                raise
