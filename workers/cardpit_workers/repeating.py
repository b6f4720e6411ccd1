"""Calls a function at intervals. Errors are logged, and never end the loop."""

import logging
from collections.abc import Callable
from threading import Event, Thread
from time import monotonic

from django.db import connection

from cardpit_arena.common.outages import SchedulerStopped, describe, is_outage

log = logging.getLogger(__name__)

RETRY_SECONDS = 1
LOG_INTERVAL_SECONDS = 30  # between log lines, while a function keeps failing


def repeat(name: str, work: Callable[[], object], seconds: float, stop: Event) -> None:
    """Calls `work` at once, and again `seconds` after each time, until `stop` is set."""
    quiet_until = 0.0
    while not stop.is_set():
        pause = seconds
        try:
            work()
        except Exception as error:
            connection.close()
            if stop.is_set() and isinstance(error, SchedulerStopped):
                return
            pause = RETRY_SECONDS if is_outage(error) else max(seconds, RETRY_SECONDS)
            if monotonic() >= quiet_until:
                quiet_until = monotonic() + LOG_INTERVAL_SECONDS
                message = "%s failed, and will be tried again. %s"
                log.error(message, name, describe(error), exc_info=not is_outage(error))
        stop.wait(pause)
    connection.close()


def repeat_in_thread(name: str, work: Callable[[], object], seconds: float, stop: Event) -> Thread:
    """Runs `repeat` in a daemon thread."""
    thread = Thread(target=repeat, args=[name, work, seconds, stop], name=name, daemon=True)
    thread.start()
    return thread
