"""What `celery -A cardpit_workers worker` loads. It starts the worker as `cardpit worker` does."""

import sys
from typing import Any

from celery import signals

from cardpit_workers.broker import app

__all__ = ["app"]


@signals.celeryd_after_setup.connect
def _start(instance: Any, **_: Any) -> None:
    # Imported here because Celery loads this module before it sets Django up.
    from cardpit_workers.worker import service
    from cardpit_workers.worker.state import this_worker

    if problem := service.prepare_standalone():
        sys.exit(problem)
    this_worker.start(instance.concurrency)
    signals.worker_shutting_down.connect(lambda **_: this_worker.draining.set(), weak=False)
    signals.worker_shutdown.connect(lambda **_: this_worker.stop(), weak=False)
