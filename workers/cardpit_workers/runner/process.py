"""Has a runner play one match, and waits for its report."""

import os
import signal
from contextlib import suppress
from typing import Any

from cardpit_engine.matches.results import MatchResult
from cardpit_workers.runner.handles import RunnerHandle
from cardpit_workers.runner.job import (
    OUT_OF_MEMORY_STATUS,
    PLUGIN_CHANGED_STATUS,
    PROGRESS_SECONDS,
    Job,
    JobResult,
    OnProgress,
)
from cardpit_workers.runner.pool import runners

SILENCE_TIMEOUT_SECONDS = 300  # a healthy runner writes often, however slow its bots are
# No match within its budget comes near these. One stored by an earlier release may.
MAX_MEMORY_BYTES = 2**30
MAX_WRITTEN_BYTES = 512 * 2**20  # its record and its error output


class RunnerFailed(Exception):
    """The match has no result, through no fault of a bot."""


class RunnerLost(RunnerFailed):
    """The host was at fault, not the match: the runner was killed, or lacked what it needs."""


class RunnerKilled(RunnerLost):
    """The runner was killed outright or refused memory, which the match may have caused."""


class PluginChanged(RunnerLost):
    """The game's plug-in has been changed or removed since the worker started."""


def run_job(
    job: Job,
    on_progress: OnProgress = lambda done, total, live_view: None,
    *,
    isolated: bool = False,
) -> JobResult:
    """Plays the job. `on_progress` is called several times a second, and may raise to stop it.

    With `isolated`, it gets a runner that plays nothing else. So does a plug-in's game, whose code
    may have changed on the disk, and may change anything in the process.
    """
    isolated = isolated or bool(job.plugin_build)
    runner = runners.take(fresh=isolated)
    report = _play(runner, job, on_progress, keep=not isolated)
    # What went wrong may date from before this match, unless the runner was new. But a bot that has
    # been dealt to must not get a replay, or it could fail on purpose when it is losing.
    if report:
        in_doubt = runner.jobs_sent > 1 and report.failed_before_dealing
    else:
        in_doubt = not runner.has_begun_job
    if in_doubt:
        runner = runners.take(fresh=True)
        report = _play(runner, job, on_progress, keep=not isolated)
    if not report:
        raise _failure(runner)
    return report


def _play(
    runner: RunnerHandle, job: Job, on_progress: OnProgress, *, keep: bool
) -> JobResult | None:
    """Returns the report, or None if the runner ended without one. Gives the runner back."""
    reusable = False
    try:
        runner.send(job)
        if not (message := _wait_for_result(runner, job, on_progress)):
            return None
        result, is_clean = MatchResult.from_json(message.pop("result")), message.pop("reusable")
        report = JobResult(result, **message)
        reusable = keep and is_clean and not _has_startup_fault(report)
        return report
    finally:
        if reusable:
            runners.keep(runner)
        else:
            runners.discard(runner)


def _wait_for_result(
    runner: RunnerHandle, job: Job, on_progress: OnProgress
) -> dict[str, Any] | None:
    progress = 0, job.deals * len(job.entrants), None
    silence = 0.0
    for message in runner.messages():
        silence = 0 if message else silence + PROGRESS_SECONDS
        if silence > SILENCE_TIMEOUT_SECONDS:
            raise RunnerFailed(f"the runner has been silent for {SILENCE_TIMEOUT_SECONDS} s")
        if "result" in message:
            return message
        _check_usage(runner, job)
        progress = message.get("progress", progress)
        on_progress(*progress)
    return None


def _check_usage(runner: RunnerHandle, job: Job) -> None:
    if runner.resident_bytes() > MAX_MEMORY_BYTES:
        raise RunnerFailed(f"the runner used over {MAX_MEMORY_BYTES >> 20} MB of memory")
    with suppress(OSError):  # it has not begun its record
        if job.record.stat().st_size + runner.error_bytes() > MAX_WRITTEN_BYTES:
            raise RunnerFailed(f"the runner wrote over {MAX_WRITTEN_BYTES >> 20} MB")


def _has_startup_fault(report: JobResult) -> bool:
    return any(one.fault and one.fault.table is None for one in report.result.entrants)


def _failure(runner: RunnerHandle) -> RunnerFailed:
    status, errors = runner.exit_status, runner.last_errors
    if status is None:
        return RunnerLost(errors or "the runner ended, and so did its parent")
    if status in (-signal.SIGKILL, OUT_OF_MEMORY_STATUS):
        return RunnerKilled(errors or "the runner was killed, perhaps for its memory")
    if status == PLUGIN_CHANGED_STATUS:
        return PluginChanged(errors)
    failure = RunnerLost if status in (os.EX_TEMPFAIL, -signal.SIGTERM) else RunnerFailed
    return failure(errors or f"the runner ended with status {status}")
