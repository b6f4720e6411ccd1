"""Keeps a claim alive while its match is fetched, played and stored."""

from contextvars import copy_context
from threading import Event, Thread
from time import monotonic
from typing import Any, Self

from cardpit_arena.lifecycle import steps
from cardpit_workers.repeating import repeat

RENEW_SECONDS = 1
STUCK_SECONDS = 300  # as on a mount that hangs; another worker should then have the match


class Interrupted(Exception):
    """The attempt ends here, and nothing is wrong with the match."""


class Lease:
    """Renews from a thread of its own, so that play goes on while the database is away."""

    def __init__(self, claim: steps.Claim, stopping: Event) -> None:
        self._claim, self._stopping = claim, stopping
        self._over = Event()
        self._progress: tuple[int, int, dict[str, Any] | None] = 0, 0, None
        self._heard = monotonic()
        # The context takes the match's id along, for the log.
        self._keeper = Thread(target=copy_context().run, args=[self._keep], daemon=True)

    def __enter__(self) -> Self:
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._keeper.join()

    def watch(self, done: int, total: int, glimpse: dict[str, Any] | None) -> None:
        if self._stopping.is_set():
            raise Interrupted("The worker is stopping, so the match goes back to the queue.")
        if self._over.is_set():
            raise Interrupted("The match is void or another worker's, so this attempt is dropped.")
        self._progress, self._heard = (done, total, glimpse), monotonic()

    def _keep(self) -> None:
        self._over.wait(RENEW_SECONDS)
        repeat("Renewing the lease", self._renew, RENEW_SECONDS, self._over)

    def _renew(self) -> None:
        stuck = monotonic() - self._heard > STUCK_SECONDS
        if not stuck and not steps.renew(self._claim, *self._progress):
            self._over.set()
