"""Renews claims' leases while their matches are fetched, played and stored."""

from threading import Event, Lock
from time import monotonic
from typing import Any, Self

from cardpit_arena.lifecycle import leases
from cardpit_arena.lifecycle.claims import Claim
from cardpit_workers.repeating import repeat_in_thread
from cardpit_workers.worker import connections

RENEW_SECONDS = 1
FIRST_RENEWAL_SECONDS = 0.5  # so that a short match is never renewed
STUCK_SECONDS = 300  # as on a mount that hangs; another worker should then have the match


class Interrupted(Exception):
    """The attempt ends here, and nothing is wrong with the match."""


class Lease:
    """Is renewed for the length of a `with`."""

    def __init__(self, claim: Claim, stopping: Event) -> None:
        self.claim, self._stopping = claim, stopping
        self.progress = leases.Progress()
        self.lost = False
        self._started_at = self._last_progress_at = monotonic()

    def __enter__(self) -> Self:
        _renewer.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        _renewer.remove(self)

    def on_progress(self, done: int, total: int, live_view: dict[str, Any] | None) -> None:
        """Keeps the progress for the next renewal. Raises Interrupted if play should stop."""
        if self._stopping.is_set():
            raise Interrupted("The worker is stopping, so the match goes back to the queue.")
        if self.lost:
            raise Interrupted("The match is no longer this worker's, so this attempt is dropped.")
        self.progress, self._last_progress_at = leases.Progress(done, total, live_view), monotonic()

    def is_due(self) -> bool:
        now = monotonic()
        stuck = now - self._last_progress_at > STUCK_SECONDS
        return not (self.lost or stuck) and now - self._started_at >= FIRST_RENEWAL_SECONDS


class LeaseRenewer:
    """Renews all leases together, from a thread, so that play goes on while the database is down.

    The thread runs only while there are leases.
    """

    def __init__(self) -> None:
        self._leases: set[Lease] = set()
        self._lock, self._idle = Lock(), Event()
        self._idle.set()

    def add(self, lease: Lease) -> None:
        with self._lock:
            if self._idle.is_set():
                # Noted only once it has started, which fails on a host that is short of threads.
                repeat_in_thread("Renewing leases", self._renew, RENEW_SECONDS, idle := Event())
                self._idle = idle
            self._leases.add(lease)

    def remove(self, lease: Lease) -> None:
        with self._lock:
            self._leases.remove(lease)

    def _renew(self) -> None:
        with self._lock:
            due = [lease for lease in self._leases if lease.is_due()]
            if not self._leases:
                self._idle.set()
        if due:
            with connections.FOR_LEASES_AND_HEARTBEAT.use():
                current = leases.renew_all({lease.claim: lease.progress for lease in due})
            for lease in due:
                lease.lost = lease.claim not in current


_renewer = LeaseRenewer()
