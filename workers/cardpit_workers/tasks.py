"""The one Celery task: look at a match, and play it if nobody else has."""

import logging
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TypeVar

from django.conf import settings
from django.db import connection

from cardpit.packing import unpack
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.logs import about
from cardpit_arena.common.outages import describe, is_outage
from cardpit_arena.lifecycle import dispatch, steps
from cardpit_arena.matches.models import Match
from cardpit_workers.celery import app
from cardpit_workers.repeating import RETRY_SECONDS
from cardpit_workers.runner.process import Job, JobEntrant, Report, RunnerLost, run_job
from cardpit_workers.worker.bot_cache import bot_file
from cardpit_workers.worker.lease import Interrupted, Lease
from cardpit_workers.worker.state import shift

log = logging.getLogger(__name__)

T = TypeVar("T")

PERSIST_SECONDS = 15  # long enough for a database to restart
RESTART, FIRST_TRY = 0, 6  # Redis hands out lower numbers first


def send(match_id: int) -> None:
    """A match that has lost its worker has waited its turn once, and goes to the front."""
    again = Match.objects.filter(pk=match_id, attempt__gt=0).exists()
    play_match.apply_async((match_id,), priority=RESTART if again else FIRST_TRY)


@app.task(name="cardpit.play_match")
def play_match(match_id: int) -> None:
    with shift.slot() as playing, about(match=match_id, worker=shift.name):
        try:
            if playing and (claim := _claim(match_id)):
                with about(attempt=claim.attempt):
                    _attempt(claim)
        except Exception as error:
            # The scheduler will send the match again, at the latest when its lease runs out.
            message = "The match had to be left as it was. %s"
            log.error(message, describe(error), exc_info=not is_outage(error))
        finally:
            _hang_up()


def _claim(match_id: int) -> steps.Claim | None:
    return (
        None
        if dispatch.decline(match_id, shift.fitness.runtimes)
        else steps.claim(match_id, shift.name)
    )


def _attempt(claim: steps.Claim) -> None:
    log.info("The match has started.")
    with Lease(claim, shift.stopping) as lease:
        try:
            counted = _play(claim, lease)
            log.info("The match has finished." if counted else "The result was not kept.")
        except Interrupted as why:
            log.info("%s", why)
            steps.release(claim)
        except Exception as error:
            _give_back(claim, error)


def _play(claim: steps.Claim, lease: Lease) -> bool:
    with TemporaryDirectory(prefix="cardpit-", ignore_cleanup_errors=True) as scratch:
        job = _job(claim, Path(scratch))
        _hang_up()  # the lease has a connection, and this one might not outlast the match
        report = _referee(job, lease)
        return _persist(
            lambda: steps.finish(claim, report.result, job.record, report.logs, report.deal_scores)
        )


def _referee(job: Job, lease: Lease) -> Report:
    """A bot that never got to a table is blamed only if its runtime still works."""
    fitness = shift.fitness
    try:
        report = run_job(job, lease.watch)
    except RunnerLost:
        if any(entrant.runtime != "python" for entrant in job.entrants):
            fitness.test_runtimes()
        raise
    suspects = {
        entrant.runtime
        for entrant, outcome in zip(job.entrants, report.result.entrants, strict=True)
        if outcome.fault and outcome.fault.table is None
    }
    if "python" in suspects and (problem := fitness.examine()):
        raise RunnerLost(problem)
    if others := suspects - {"python"}:
        fitness.test_runtimes()
        if broken := others - fitness.runtimes.keys():
            raise RunnerLost(f"this worker's runtime has broken: {', '.join(sorted(broken))}")
    return report


def _give_back(claim: steps.Claim, error: Exception) -> None:
    """Only a failure on a worker that proves sound is held against the match."""
    reason = describe(error)
    _hang_up()
    if is_outage(error) or isinstance(error, RunnerLost):
        log.warning("An outage cut the match short, and it will be played again. %s", reason)
        shift.fitness.examine()
        _persist(lambda: steps.postpone(claim, reason))
    elif problem := shift.fitness.examine():
        log.warning("This worker spoilt the match, and it will be played again. %s", reason)
        _persist(lambda: steps.postpone(claim, f"{reason}\n{problem}"))
    else:
        log.error("The match failed. %s", reason, exc_info=error)
        _persist(lambda: steps.abandon(claim, reason))


def _persist(write: Callable[[], T]) -> T:
    """Sits out a short outage, or a deadlock, and so saves playing the match again."""
    deadline = monotonic() + PERSIST_SECONDS
    while True:
        try:
            return write()
        except Exception as error:
            _hang_up()
            if not is_outage(error) or monotonic() > deadline or shift.stopping.wait(RETRY_SECONDS):
                raise


def _hang_up() -> None:
    if not connection.in_atomic_block:
        connection.close()


def _job(claim: steps.Claim, scratch: Path) -> Job:
    match = Match.objects.get(pk=claim.match_id)
    entrants = [
        _entrant(entrant.version, scratch / str(entrant.position))
        for entrant in match.entrants.select_related("version__bot")
    ]
    return Job(
        game=match.game,
        seats=match.seats,
        options=match.options,
        deals=match.deals,
        seed=claim.seed,
        entrants=entrants,
        scratch=str(scratch),
        hidden=[str(settings.DATA_DIR), str(settings.MEDIA_ROOT)],
        trust_bots=settings.TRUST_BOTS,
        table_seconds=match.table_seconds,
        decision_seconds=match.decision_seconds,
    )


def _entrant(version: BotVersion, folder: Path) -> JobEntrant:
    if version.bot.house:
        return JobEntrant(str(version), house=version.bot.house)
    folder.mkdir()
    manifest = unpack(bot_file(version), folder)
    return JobEntrant(
        str(version), "", str(folder), manifest.entry, manifest.bot_class, manifest.runtime
    )
