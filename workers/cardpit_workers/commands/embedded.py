"""The scheduler and a Celery worker as threads beside the web server."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from cardpit_workers import tasks
from cardpit_workers.runner.handles import EXIT_SECONDS
from cardpit_workers.scheduler.loop import Scheduler
from cardpit_workers.worker import service
from cardpit_workers.worker.state import this_worker


@contextmanager
def embedded_services(workers: int) -> Iterator[None]:
    """Runs both until the block ends. Matches still in play then go back to the queue."""
    if workers:
        service.start(workers)
    scheduler = Thread(target=Scheduler(tasks.send).run, args=[this_worker.stopping], daemon=True)
    scheduler.start()
    try:
        yield
    finally:
        # Only the tasks need stopping. Celery's own loop would take four more seconds to stop.
        this_worker.stop(EXIT_SECONDS)
        scheduler.join(EXIT_SECONDS)
