"""Leader election: of several schedulers one acts, and the others stand by."""

import logging
import secrets
from contextlib import suppress
from datetime import timedelta
from time import monotonic

from django.db import Error

from cardpit_arena.common.database import close_db_connection
from cardpit_arena.operations import leader

log = logging.getLogger(__name__)

LEASE_SECONDS, RENEW_SECONDS = 5, 1


class Leadership:
    """This scheduler's hold on the leader lease."""

    def __init__(self) -> None:
        self._holder = secrets.token_hex(8)
        self._expires_at = self._next_try = 0.0

    @property
    def is_leader(self) -> bool:
        return monotonic() < self._expires_at

    def renew(self) -> bool:
        """Takes or extends the lease, at most once a second. Returns `is_leader`."""
        if (now := monotonic()) >= self._next_try:
            held = leader.acquire(leader.SCHEDULING, self._holder, timedelta(seconds=LEASE_SECONDS))
            if held and not self.is_leader:
                log.info("This scheduler is the leader.")
            self._expires_at, self._next_try = now + LEASE_SECONDS * held, now + RENEW_SECONDS
        return self.is_leader

    def release(self) -> None:
        """Gives the lease up, and waits long enough before retrying for a standby to take it."""
        self._expires_at, self._next_try = 0.0, monotonic() + 3 * RENEW_SECONDS
        with suppress(Error):
            leader.release(leader.SCHEDULING, self._holder)
        close_db_connection()
