"""Running a Celery worker: beside the web server, or as a process of its own."""

import logging
import signal
from threading import Thread

from celery.worker import state
from django.conf import settings

from cardpit_arena.common.database import limit_idle_transactions
from cardpit_workers.celery import app
from cardpit_workers.runner.process import EXIT_SECONDS
from cardpit_workers.worker.selftest import sandbox_problem, working_runtimes
from cardpit_workers.worker.state import LOOK_SECONDS
from cardpit_workers.worker.state import shift as shift

log = logging.getLogger(__name__)

IDLE_TRANSACTION_SECONDS = 10  # less than a lease, so a frozen worker's match can be taken back
CELERY_EXIT_SECONDS = 5


def prepare_apart() -> str | None:
    """As `prepare`, for a worker that has a process to itself."""
    if not settings.REDIS_URL:
        return "A separate worker needs REDIS_URL. Without it, `cardpit up` runs its own."
    limit_idle_transactions(IDLE_TRANSACTION_SECONDS)
    if problem := prepare():
        return problem
    # The database or the store may only be late, so the worker waits for them.
    shift.fitness.examine(sandbox=False)
    return None


def prepare() -> str | None:
    """Finds out what this host can run. If that is nothing, says why and how to fix it."""
    if not settings.TRUST_BOTS and (problem := sandbox_problem(settings.DATA_DIR)):
        return problem
    shift.fitness.runtimes = working_runtimes(settings.DATA_DIR, trust_bots=settings.TRUST_BOTS)
    return None


def start(slots: int) -> Thread:
    shift.begin(slots)
    worker = app.WorkController(
        concurrency=slots, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    thread = Thread(target=worker.start, name="Celery", daemon=True)
    thread.start()
    return thread


def work_until_told(slots: int) -> bool:
    """SIGTERM lets the matches in play finish. A second one, or Ctrl-C, hands them back.

    False if it was Celery that stopped, and unasked.
    """
    celery = start(slots)

    def drain(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        shift.draining.set()

    signal.signal(signal.SIGTERM, drain)
    log.info("The worker %s is ready. Slots: %s.", shift.name, slots)
    asked = True
    try:
        while celery.is_alive() and not shift.draining.is_set():
            celery.join(LOOK_SECONDS)
        asked = shift.draining.is_set()
        log.info("The worker is draining: it will finish its matches, and take no more.")
        _take_no_more()
        while not shift.is_idle(LOOK_SECONDS):
            pass
    except KeyboardInterrupt:
        _take_no_more()
    shift.end(EXIT_SECONDS)
    celery.join(CELERY_EXIT_SECONDS)
    log.info("The worker has stopped.")
    return asked


def _take_no_more() -> None:
    shift.draining.set()
    # As Celery's own handler of SIGTERM does. The value is an exit status.
    state.should_stop = 0  # type: ignore[assignment]
