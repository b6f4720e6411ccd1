"""Leader election: of several schedulers one acts, and the others stand by."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from time import monotonic
from typing import Any

from django.db import Error, connection, transaction

from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.operations import leader
from cardpit_workers import presence

log = logging.getLogger(__name__)

LEASE_SECONDS, RENEW_SECONDS = 5, 1


class Deposed(SchedulerStopped):
    """The lease has passed to another scheduler, or was given up."""


class Leadership:
    """This scheduler's hold on the leader lease."""

    def __init__(self) -> None:
        self.holder = presence.new_scheduler_name()
        self._expires_at = self._next_try = 0.0

    @property
    def is_leader(self) -> bool:
        return monotonic() < self._expires_at

    def renew(self) -> bool:
        """Takes or extends the lease, at most once a second. Returns `is_leader`."""
        if (now := monotonic()) >= self._next_try:
            held = leader.acquire(leader.SCHEDULING, self.holder, timedelta(seconds=LEASE_SECONDS))
            if held and not self.is_leader:
                log.info("This scheduler is the leader.")
            self._expires_at, self._next_try = now + LEASE_SECONDS * held, now + RENEW_SECONDS
        return self.is_leader

    def fence(self, *, renewing: bool = False) -> AbstractContextManager[None]:
        """In this block, a query raises Deposed once the lease has passed to another scheduler.

        Work that was held up by a partition or a freeze would otherwise go on beside the new
        leader's. With `renewing`, work that is merely long keeps the lease.
        """
        return connection.execute_wrapper(_BeforeEachTransaction(lambda: self._confirm(renewing)))

    def _confirm(self, renewing: bool) -> None:
        now = monotonic()
        # Inside a transaction, a renewal would be seen by nobody, and might be rolled back.
        if renewing and now >= self._next_try + RENEW_SECONDS and not connection.in_atomic_block:
            held = leader.extend(leader.SCHEDULING, self.holder, timedelta(seconds=LEASE_SECONDS))
            self._expires_at, self._next_try = now + LEASE_SECONDS * held, now + RENEW_SECONDS
        if not (self.is_leader or leader.is_last_holder(leader.SCHEDULING, self.holder)):
            raise Deposed("This scheduler is no longer the leader.")

    def release(self) -> None:
        """Gives the lease up, and waits long enough before retrying for a standby to take it."""
        self._expires_at, self._next_try = 0.0, monotonic() + 3 * RENEW_SECONDS
        with suppress(Error):
            leader.release(leader.SCHEDULING, self.holder)
        close_db_connection()


class _BeforeEachTransaction:
    """Calls `check` before a transaction's first query, and before each query outside one.

    A transaction that has begun is safe under its locks. If it could be stopped, one that is
    longer than the lease would pass between two schedulers for ever.
    """

    def __init__(self, check: Callable[[], None]) -> None:
        self._check, self._checking = check, False

    def __call__(self, execute: Callable[..., Any], *query: Any) -> Any:
        if not self._checking and all(hook[1] is not _checked for hook in connection.run_on_commit):
            self._checking = True
            try:
                self._check()
            finally:
                self._checking = False
            if connection.in_atomic_block:
                transaction.on_commit(_checked)
        return execute(*query)


def _checked() -> None:
    """Marks a transaction, since Django forgets its commit hooks however it ends."""
