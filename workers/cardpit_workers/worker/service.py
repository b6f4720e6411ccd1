"""Starts and stops the Celery worker: beside the web server, or as a process of its own."""

import logging
import signal
from threading import Thread

from celery.worker import state
from django.conf import settings

from cardpit.release import plugin_builds
from cardpit_arena.common.connection_pool import ConnectionPool
from cardpit_arena.common.database import limit_idle_transactions
from cardpit_arena.operations.resources import configured_resources
from cardpit_workers.broker import app
from cardpit_workers.runner.handles import EXIT_SECONDS
from cardpit_workers.worker import connections
from cardpit_workers.worker.health import bots_problem
from cardpit_workers.worker.scratch import remove_abandoned
from cardpit_workers.worker.selftest import working_runtimes
from cardpit_workers.worker.state import POLL_SECONDS, this_worker

log = logging.getLogger(__name__)

IDLE_TRANSACTION_SECONDS = 10  # less than a lease, so a frozen worker's match can be taken back
CELERY_EXIT_SECONDS = 5


def prepare_standalone() -> str | None:
    """As `prepare`, for a worker in a process of its own."""
    if not settings.REDIS_URL:
        return "A separate worker needs REDIS_URL. Without it, `cardpit up` runs its own."
    limit_idle_transactions(IDLE_TRANSACTION_SECONDS)
    ConnectionPool.default = connections.FOR_MATCHES
    if problem := prepare():
        return problem
    # The database or the store may only be late, so the worker waits for them.
    this_worker.health.check(sandbox=False)
    return None


def prepare() -> str | None:
    """Tests the sandbox and the runtimes. Returns what is wrong if no bot could be run."""
    remove_abandoned()
    if problem := bots_problem():
        return problem
    this_worker.health.resources = configured_resources()
    this_worker.health.games = plugin_builds()
    this_worker.health.runtimes = working_runtimes(
        settings.DATA_DIR, trust_bots=settings.TRUST_BOTS
    )
    return None


def start(slots: int) -> Thread:
    """Runs the Celery worker in a thread."""
    this_worker.start(slots)
    worker = app.WorkController(
        concurrency=slots, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    thread = Thread(target=worker.start, name="Celery", daemon=True)
    thread.start()
    return thread


def run_until_stopped(slots: int) -> bool:
    """Runs the worker until a signal stops it. False if Celery stopped by itself.

    SIGTERM lets the matches in play finish. A second one, or Ctrl-C, returns them to the queue.
    """
    celery = start(slots)

    def drain(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        this_worker.draining.set()

    signal.signal(signal.SIGTERM, drain)
    log.info("The worker %s is ready. Slots: %s.", this_worker.name, slots)
    signalled = True
    try:
        while celery.is_alive() and not this_worker.draining.is_set():
            celery.join(POLL_SECONDS)
        signalled = this_worker.draining.is_set()
        log.info("The worker is draining: it will finish its matches, and take no more.")
        _stop_consuming()
        while not this_worker.wait_until_idle(POLL_SECONDS):
            pass
    except KeyboardInterrupt:
        _stop_consuming()
    this_worker.stop(EXIT_SECONDS)
    celery.join(CELERY_EXIT_SECONDS)
    log.info("The worker has stopped.")
    return signalled


def _stop_consuming() -> None:
    this_worker.draining.set()
    # As Celery's own handler of SIGTERM does. The value is an exit status.
    state.should_stop = 0  # type: ignore[assignment]
