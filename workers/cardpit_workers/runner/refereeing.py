"""Referees one job in a runner, and leaves the process as it found it."""

import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import invalidate_caches
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from cardpit.referee.match import Entrant, Outcome, Referee
from cardpit.referee.processes import Launcher, Program
from cardpit.runtimes.launching import CannotStart
from cardpit.runtimes.limits import Limits
from cardpit_engine import catalog
from cardpit_engine.matches.setups import Setup
from cardpit_workers.runner.job import (
    OUT_OF_MEMORY_STATUS,
    PLUGIN_CHANGED_STATUS,
    PROGRESS_SECONDS,
    Job,
    JobEntrant,
    OnProgress,
)
from cardpit_workers.runner.launchers import Launchers

if TYPE_CHECKING:
    from cardpit_engine.plugins import Plugin


def play(job: Job, launchers: Launchers, on_progress: OnProgress) -> Outcome:
    """Plays the job. Exits if the host fails it, and raises if the match itself does."""
    with _settings_of(job):
        plugin = _load_plugin(job)
        try:
            return _referee(job, launchers.for_job(job, plugin), on_progress)
        except MemoryError:
            exit_with_temporary_failure("the runner ran out of memory", OUT_OF_MEMORY_STATUS)
        except (OSError, CannotStart) as error:
            if plugin and _raised_in(plugin, error):  # it would only happen again
                raise
            exit_with_temporary_failure(traceback.format_exc())


def exit_with_temporary_failure(why: str, status: int = os.EX_TEMPFAIL) -> NoReturn:
    """Exits with a status that tells the worker that another attempt may succeed."""
    with suppress(OSError):  # the disk may be full
        os.write(2, why.encode(errors="replace"))
    sys.exit(status)


@contextmanager
def _settings_of(job: Job) -> Iterator[None]:
    """The job has its own temporary folder, and what it adds to the environment ends with it."""
    environment = dict(os.environ)
    tempfile.tempdir = job.scratch  # so that its sockets go with the job, however the runner ends
    try:
        yield
    finally:
        tempfile.tempdir = None
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)


def _load_plugin(job: Job) -> "Plugin | None":
    """The plug-in of the job's game, if it has one. Exits unless that is as the worker has it."""
    if not job.plugin_build:
        return None
    from cardpit_engine.plugin_builds import rules_build  # slow to import
    from cardpit_engine.plugins import OWNERS_VARIABLE

    invalidate_caches()  # the parent listed the folders some time ago
    os.environ[OWNERS_VARIABLE] = f"{job.game}={job.plugin_package}"  # trusted bots inherit it
    plugin = catalog.plugins().get(job.game)
    if not plugin or rules_build(plugin) != job.plugin_build:
        why = f"the plug-in of {job.game} has changed since the worker started"
        exit_with_temporary_failure(why, PLUGIN_CHANGED_STATUS)
    return plugin


def _raised_in(plugin: "Plugin", error: Exception) -> bool:
    package = plugin.rules.__module__.partition(".")[0]
    modules = (frame.f_globals["__name__"] for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.partition(".")[0] == package for module in modules)


def _referee(job: Job, launch: Launcher, on_progress: OnProgress) -> Outcome:
    setup = Setup.from_ladder(
        job.game,
        len(job.entrants),
        seats=job.seats,
        options=job.options,
        deals=job.deals,
        seed=job.seed,
    )
    entrants = [Entrant(one.name, one.house or _program(one)) for one in job.entrants]
    with job.record.open("wb") as record:
        referee: Referee = Referee(
            setup,
            entrants,
            launch=launch,
            limits=Limits(job.table_seconds, job.decision_seconds, memory=job.memory),
            record=record,
            max_decisions=job.max_decisions,
            count_figures=True,
            progress=_at_intervals(lambda done, of: on_progress(done, of, referee.live_view())),
        )
        return referee.play()


def _program(entrant: JobEntrant) -> Program:
    return Program(Path(entrant.folder), entrant.entry, entrant.bot_class, entrant.runtime)


def _at_intervals(report: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Passes on a few reports a second, which also show the worker that the referee is alive."""
    due = 0.0

    def report_if_due(done: int, total: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + PROGRESS_SECONDS
            report(done, total)

    return report_if_due
