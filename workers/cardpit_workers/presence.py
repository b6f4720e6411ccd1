"""Shows whether the services share a broker: each keeps a key in its own, for others to find.

URLs cannot be compared, since one Redis has many names, and `localhost` names many.
"""

import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings

from cardpit_arena.operations import leader
from cardpit_workers.broker import app

log = logging.getLogger(__name__)

ANNOUNCE_SECONDS, EXPIRY_SECONDS = 3, 30
# A Redis that has just restarted lacks the keys, so their absence counts only once it has lasted.
WAIT_SECONDS, POLL_SECONDS, MISSES = 7, 0.5, 3
ON_REDIS = "redis:"
OTHER_BROKER = (
    "This is not the scheduler's broker, or the scheduler cannot write to it. "
    "Give the scheduler and every worker the same REDIS_URL, with the same database number."
)


def new_scheduler_name() -> str:
    """A name for the leader lease, which tells whether its holder has a broker to share."""
    return (ON_REDIS if settings.REDIS_URL else "") + secrets.token_hex(8)


def announce(name: str) -> None:
    _on_each_server(lambda redis: redis.set(_key(name), "", ex=EXPIRY_SECONDS))


def is_absent(name: str) -> bool:
    """Whether the broker answers, and that scheduler or worker has not announced itself there."""
    answers = _on_each_server(lambda redis: redis.exists(_key(name)))
    return bool(answers) and not any(answers)


def stay_absent(names: list[str]) -> list[str]:
    """Those that do not announce themselves on this broker, given the time to."""
    deadline = time.monotonic() + WAIT_SECONDS
    while (names := list(filter(is_absent, names))) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return names


class SchedulerWatch:
    """Logs when a worker's broker is not the leading scheduler's, and when it is again."""

    def __init__(self) -> None:
        self._misses = 0

    def check(self, scheduler: str | None) -> None:
        if scheduler and is_absent(scheduler):
            self._misses += 1
            if self._misses == MISSES:
                log.error("No match can reach this worker. %s", OTHER_BROKER)
        elif scheduler:
            if self._misses >= MISSES:
                log.warning("This worker no longer misses the scheduler on its broker.")
            self._misses = 0


def leading_scheduler() -> str | None:
    return leader.holder(leader.SCHEDULING)


def _key(name: str) -> str:
    return f"cardpit-present:{name}"


def _on_each_server(command: Callable[[Any], object]) -> list[object]:
    """The answers of those servers in REDIS_URL that give one. Celery reports the outages."""
    answers = []
    for url in str(settings.REDIS_URL).split(";"):
        with suppress(Exception), app.connection_for_write(url) as broker:
            broker.ensure_connection(max_retries=0)
            channel: Any = broker.default_channel
            answers.append(command(channel.client))
    return answers
