"""The scheduler and a Celery worker as threads beside the web server."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from cardpit_workers import tasks
from cardpit_workers.runner.process import EXIT_SECONDS
from cardpit_workers.scheduler.loop import Scheduler
from cardpit_workers.worker import service
from cardpit_workers.worker.state import shift


@contextmanager
def background(workers: int) -> Iterator[None]:
    """On leaving, matches in play are stopped and go back to the queue."""
    if workers:
        service.start(workers)
    scheduler = Thread(target=Scheduler(tasks.send).run, args=[shift.stopping], daemon=True)
    scheduler.start()
    try:
        yield
    finally:
        # Only the tasks hold anything. Celery's own loop would take four more seconds to stop.
        shift.end(EXIT_SECONDS)
        scheduler.join(EXIT_SECONDS)
