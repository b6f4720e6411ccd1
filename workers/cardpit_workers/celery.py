"""The Celery app. `cardpit worker` runs it, and so does `celery -A cardpit_workers worker`."""

import os
import sys
from typing import Any

from celery import Celery, bootsteps, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardpit_arena.settings")

POLL_SECONDS = 0.05


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Alertness(bootsteps.StartStopStep):
    """A thread cannot wake Celery's loop, which would take seconds to see that a slot is free."""

    def start(self, consumer: Any) -> None:
        consumer.timer.call_repeatedly(POLL_SECONDS, lambda: None)


app = Celery("cardpit", include=["cardpit_workers.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue="cardpit",
    task_ignore_result=True,
    task_publish_retry_policy={"max_retries": 1},
    worker_concurrency=cores(),
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_pool="threads",  # each only waits for its runner process
)
if settings.REDIS_URL:
    app.conf.update(
        # A worker takes no more messages than it has free slots, so none waits behind a long match.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        # A match does not depend on its message, so it plays on when Redis goes away.
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        broker_channel_error_retry=True,
        broker_transport_options={
            # The scheduler sends lost messages again, so Redis need not know of acknowledgements.
            # One that failed while Redis was down would cost the worker that slot for good.
            "ack_emulation": False,
            "socket_connect_timeout": 3,
            "socket_timeout": 5,
            "socket_keepalive": True,
        },
    )
    app.steps["consumer"].add(Alertness)
else:
    # The in-process broker stalls for seconds at any prefetch limit.
    app.conf.update(
        broker_transport_options={"polling_interval": POLL_SECONDS}, worker_prefetch_multiplier=0
    )


# Only the `celery` command sends these. They have it keep a shift as `cardpit worker` does.


@signals.celeryd_after_setup.connect
def _begin(instance: Any, **_: Any) -> None:
    from cardpit_workers.worker import service

    if problem := service.prepare_apart():
        sys.exit(problem)
    service.shift.begin(instance.concurrency)
    signals.worker_shutting_down.connect(lambda **_: service.shift.draining.set(), weak=False)
    signals.worker_shutdown.connect(lambda **_: service.shift.end(), weak=False)
