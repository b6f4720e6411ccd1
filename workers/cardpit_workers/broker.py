"""The Celery app and its settings. The broker is Redis, or else a queue in this process."""

import os
import sys
from typing import Any

from celery import Celery, bootsteps
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardpit_arena.settings")

POLL_SECONDS = 0.05


def core_count() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class PollStep(bootsteps.StartStopStep):
    """Wakes Celery's event loop on a timer.

    A pool thread cannot wake it, so it would otherwise take seconds to see that a slot is free.
    """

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
    worker_concurrency=core_count(),
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_pool="threads",  # each only waits for its runner process
)
if settings.REDIS_URL:
    from kombu.transport import redis

    # With its connection lost, it would try to put messages back, and leave a file of them in /tmp.
    redis.Channel.do_restore = False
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
            # A worker's wait for a message has no timeout but this. A check is due after as long.
            "health_check_interval": 5,
        },
    )
    app.steps["consumer"].add(PollStep)
else:
    # The in-process broker stalls for seconds at any prefetch limit.
    app.conf.update(
        broker_transport_options={"polling_interval": POLL_SECONDS}, worker_prefetch_multiplier=0
    )
