"""The one Celery task: a worker's part in a match's life, from the message to the result.

The steps are numbered as in `cardpit_arena.lifecycle.steps`, which writes to the database.
"""

import logging

from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.logs import log_context
from cardpit_arena.common.outages import describe, is_outage
from cardpit_arena.lifecycle import dispatch, retries, shares, steps
from cardpit_arena.lifecycle.claims import Claim
from cardpit_workers.broker import app
from cardpit_workers.runner.job import Job, JobResult
from cardpit_workers.runner.process import PluginChanged, RunnerLost, run_job
from cardpit_workers.worker import connections, failures
from cardpit_workers.worker.job_setup import prepare_job
from cardpit_workers.worker.lease import Interrupted, Lease
from cardpit_workers.worker.scratch import scratch_folder
from cardpit_workers.worker.state import this_worker

log = logging.getLogger(__name__)


def send(match_id: int) -> None:
    """Step 2: sends the match's id to the broker."""
    play_match.apply_async((match_id,), {"unless_recalled": True})


@app.task(name="cardpit.play_match")
def play_match(match_id: int, unless_recalled: bool = False) -> None:
    """Plays the match unless another worker has claimed it, and then its slot's successors."""
    with (
        this_worker.slot() as playing,
        connections.FOR_MATCHES.use(),
        log_context(worker=this_worker.name),
    ):
        try:
            wanted = playing and (not unless_recalled or dispatch.is_sent(match_id))
            claim = _claim(match_id) if wanted else None
            while claim:
                match_id = claim.match_id
                with log_context(match=match_id, attempt=claim.attempt):
                    _attempt(claim)
                claim = _claim_successor(match_id)
        except Exception as error:
            # The scheduler will send the match again, at the latest when its lease runs out.
            with log_context(match=match_id):
                message = "The match had to be left as it was. %s"
                log.error(message, describe(error), exc_info=not is_outage(error))
        finally:
            close_db_connection()


def _claim(match_id: int) -> Claim | None:
    """Step 3: claims the match, if this worker has the runtimes and the game that it needs."""
    if dispatch.decline(match_id, this_worker.health.runtimes, this_worker.health.games):
        return None
    return steps.claim(match_id, this_worker.name)


def _claim_successor(ended: int) -> Claim | None:
    """Claims the match that the scheduler chose to follow this one, without delay."""
    if this_worker.draining.is_set() or this_worker.stopping.is_set() or this_worker.problem:
        return None
    return next(filter(None, map(_claim, shares.successors_of(ended))), None)


def _attempt(claim: Claim) -> None:
    """Plays and records the match under a lease. If that fails, the match is queued again."""
    log.info("The match has started.")
    with Lease(claim, this_worker.stopping) as lease:
        try:
            with scratch_folder() as scratch:
                job = prepare_job(claim, scratch)
                report = _play(job, lease)
                counted = _record(claim, job, report)
            log.info("The match has finished." if counted else "The result was not kept.")
        except Interrupted as why:
            log.info("%s", why)
            retries.release(claim)
        except Exception as error:
            failures.report_error(claim, error)


def _play(job: Job, lease: Lease) -> JobResult:
    """Step 4: has a runner process referee the match."""
    try:
        report = run_job(job, lease.on_progress)
    except PluginChanged:
        this_worker.health.drop_game(job.game)
        raise
    except RunnerLost:
        failures.recheck_runtimes(job)
        raise
    failures.check_startup_faults(job, report)
    return report


def _record(claim: Claim, job: Job, report: JobResult) -> bool:
    """Step 5: stores the record and the result, and rates the match. False if it did not count."""

    def write() -> bool:
        counted = steps.finish(
            claim, report.result, job.record, report.logs, report.deal_scores, report.counts
        )
        # An earlier try may have committed, and lost only the database's answer.
        return counted or claim.has_counted()

    return failures.retry_during_outage(write)
