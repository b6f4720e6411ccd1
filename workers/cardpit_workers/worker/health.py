"""Whether this worker can play. One that cannot would take every match and spoil it."""

import logging
from collections.abc import Mapping
from functools import partial
from threading import Event, Lock

from django.conf import settings
from django.db import connection

from cardpit_arena.common.outages import describe
from cardpit_arena.monitoring import checks
from cardpit_workers.repeating import in_background
from cardpit_workers.worker.selftest import check_runtimes, sandbox_problem

log = logging.getLogger(__name__)

EXAMINE_SECONDS = 2
PROBE_SECONDS = 30


def host_problem(*, sandbox: bool = True) -> str | None:
    """The first thing that keeps a match from being played here, and what to do about it."""
    sandbox = sandbox and not settings.TRUST_BOTS
    try:
        return (
            checks.database_problem()
            or checks.store_problem()
            or checks.scratch_problem()
            or (sandbox_problem(settings.DATA_DIR) if sandbox else None)
        )
    except Exception as error:
        connection.close()
        return describe(error)


class Fitness:
    def __init__(self) -> None:
        self.problem: str | None = None
        self.runtimes: Mapping[str, str] = {}
        """Those that it offers, with their versions."""
        self._lock = Lock()

    def examine(self, *, sandbox: bool = True) -> str | None:
        """Looks for a problem, and keeps looking in the background until it has gone."""
        with self._lock:
            if not self.problem and (problem := host_problem(sandbox=sandbox)):
                self._note(problem)
                mended = Event()
                in_background("Examining", lambda: self._again(mended), EXAMINE_SECONDS, mended)
            return self.problem

    def test_runtimes(self) -> None:
        """Stops offering any that has broken, until it works again."""
        with self._lock:
            before = self.runtimes.keys()
            self._probe()
            if broken := before - self.runtimes.keys():
                mended = Event()
                look = partial(self._look_for, broken, mended)
                in_background("Testing runtimes", look, PROBE_SECONDS, mended)

    def _look_for(self, broken: set[str], mended: Event) -> None:
        self._probe()
        if broken <= self.runtimes.keys():
            mended.set()

    def _probe(self) -> None:
        working, problems = check_runtimes(settings.DATA_DIR, trust_bots=settings.TRUST_BOTS)
        for name in self.runtimes.keys() - working.keys():
            why = problems.get(name, "It is no longer installed.")
            log.error("The runtime %s is not offered for now. %s", name, why)
        self.runtimes = working

    def _again(self, mended: Event) -> None:
        self._note(problem := host_problem())
        if not problem:
            mended.set()

    def _note(self, problem: str | None) -> None:
        if not problem:
            log.warning("This worker is fit to play again.")
        elif not self.problem:
            log.error("This worker takes no matches for now. %s", problem)
        self.problem = problem
