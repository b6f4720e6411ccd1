"""Whether this worker can play. Unchecked, a broken one would claim every match and fail it."""

import logging
from collections.abc import Mapping
from functools import partial
from threading import Event, Lock

from django.conf import settings
from django.db import connection

from cardpit_arena.common.outages import describe
from cardpit_arena.monitoring import checks
from cardpit_arena.operations.resources import BotResources
from cardpit_workers.repeating import repeat_in_thread
from cardpit_workers.worker import bot_packages, scratch, selftest

log = logging.getLogger(__name__)

RECHECK_SECONDS = 2
PROBE_SECONDS = 30


def host_problem(*, sandbox: bool = True) -> str | None:
    """The first thing that keeps a match from being played here, and what to do about it."""
    try:
        scratch.remove_abandoned()  # which may be all that fills the disk
        return (
            checks.database_problem()
            or checks.store_problem()
            or checks.scratch_problem()
            or bots_problem(sandbox=sandbox)
        )
    except Exception as error:
        connection.close()
        return describe(error)


def bots_problem(*, sandbox: bool = True) -> str | None:
    """What is wrong with the operator's packages or with the sandbox, if anything."""
    problem = bot_packages.folder_problem(settings.BOT_PACKAGES)
    if problem or settings.TRUST_BOTS or not sandbox:
        return problem
    return selftest.sandbox_problem(settings.DATA_DIR, settings.BOT_PACKAGES)


class WorkerHealth:
    """The results of a worker's self-tests: its problem, if any, and its working runtimes."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self.runtimes: Mapping[str, str] = {}
        """The runtimes that it offers, with their versions."""
        self.games: Mapping[str, str] = {}
        """The plug-ins' games that it plays, with their versions."""
        self.resources = BotResources()
        self._lock = Lock()

    def check(self, *, sandbox: bool = True) -> str | None:
        """Returns the host's problem, if any, and rechecks in the background until it has gone."""
        with self._lock:
            if not self.problem and (problem := host_problem(sandbox=sandbox)):
                self._become_unfit(problem)
            return self.problem

    def report(self, problem: str) -> None:
        """As `check`, for a problem that has just shown itself and would be slow to test."""
        with self._lock:
            if not self.problem:
                self._become_unfit(problem)

    def _become_unfit(self, problem: str) -> None:
        self._set_problem(problem)
        recovered = Event()
        recheck = partial(self._recheck, recovered)
        repeat_in_thread("Checking the worker", recheck, RECHECK_SECONDS, recovered)

    def check_runtimes(self) -> None:
        """Stops offering any runtime that has broken, and rechecks it until it works again."""
        with self._lock:
            before = self.runtimes.keys()
            self._probe()
            if broken := before - self.runtimes.keys():
                recovered = Event()
                recheck = partial(self._recheck_runtimes, broken, recovered)
                repeat_in_thread("Testing runtimes", recheck, PROBE_SECONDS, recovered)

    def drop_game(self, game: str) -> None:
        """Stops offering a plug-in's game, whose files are no longer those that were loaded."""
        log.error("The plug-in of %s has changed. Restart this worker to play it again.", game)
        with self._lock:
            self.games = {one: build for one, build in self.games.items() if one != game}

    def _recheck_runtimes(self, broken: set[str], recovered: Event) -> None:
        self._probe()
        if broken <= self.runtimes.keys():
            recovered.set()

    def _probe(self) -> None:
        working, problems = selftest.check_runtimes(
            settings.DATA_DIR, trust_bots=settings.TRUST_BOTS
        )
        for name in self.runtimes.keys() - working.keys():
            why = problems.get(name, "It is no longer installed.")
            log.error("The runtime %s is not offered for now. %s", name, why)
        self.runtimes = working

    def _recheck(self, recovered: Event) -> None:
        self._set_problem(problem := host_problem())
        if not problem:
            recovered.set()

    def _set_problem(self, problem: str | None) -> None:
        if not problem:
            log.warning("This worker is healthy again.")
        elif not self.problem:
            log.error("This worker takes no matches for now. %s", problem)
        self.problem = problem
