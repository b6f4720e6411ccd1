"""Hands one match to a runner process, and follows it to its end.

gRPC's threads do not survive a fork, so they live in the runner and never in a Celery worker.
"""

import json
import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from cardpit.referee.limits import Limits
from cardpit_engine.matches.results import MatchResult
from cardpit_engine.options import Value

WATCH_SECONDS = 0.2
EXIT_SECONDS = 10
SILENT_SECONDS = 300  # a live runner speaks several times a second, however slow its bots are


@dataclass(frozen=True)
class JobEntrant:
    """A house bot by its name, or else a bot that has been unpacked into `folder`."""

    name: str
    house: str = ""
    folder: str = ""
    entry: str = ""
    bot_class: str | None = None
    runtime: str = "python"


@dataclass(frozen=True)
class Job:
    game: str
    seats: int
    options: dict[str, Value]
    deals: int
    seed: str = field(repr=False)
    entrants: list[JobEntrant]
    scratch: str
    """A private folder for this job alone. The runner removes it if its worker dies."""
    hidden: list[str]
    """Folders that no bot may see, wherever they are."""
    trust_bots: bool = False
    table_seconds: float = Limits.table_seconds
    decision_seconds: float = Limits.decision_seconds

    @property
    def record(self) -> Path:
        return Path(self.scratch, "match.cardpit")


@dataclass(frozen=True)
class Report:
    result: MatchResult
    logs: list[str]
    deal_scores: list[list[int]]


class RunnerFailed(Exception):
    """The match has no result, through no fault of a bot."""


class RunnerLost(RunnerFailed):
    """The host was at fault, not the match: the runner was killed, or lacked what it needs."""


Watch = Callable[[int, int, dict[str, Any] | None], None]
"""Gets the tables done and due, and a spectator's view of one table if any may be shown."""


def run_job(job: Job, watch: Watch = lambda done, total, glimpse: None) -> Report:
    """`watch` gets the progress several times a second, and may raise to stop the match."""
    with TemporaryFile() as errors:
        # In a session of its own, the runner hears of Ctrl-C only from us.
        runner = subprocess.Popen(
            [sys.executable, "-P", "-m", "cardpit_workers.runner"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment(),
            start_new_session=True,
        )
        try:
            if report := _follow(runner, job, watch):
                return report
        finally:
            _dismiss(runner)
        errors.seek(0)
        last_words = errors.read()[-4000:].decode(errors="replace")
        lost = runner.returncode in (os.EX_TEMPFAIL, -signal.SIGKILL, -signal.SIGTERM)
        failure = RunnerLost if lost else RunnerFailed
        raise failure(last_words or f"the runner ended with status {runner.returncode}")


def _follow(runner: subprocess.Popen[bytes], job: Job, watch: Watch) -> Report | None:
    assert runner.stdin is not None
    assert runner.stdout is not None
    with suppress(BrokenPipeError):
        # Through a pipe, because anyone on the host can read a command line, and this has the seed.
        runner.stdin.write(json.dumps(asdict(job)).encode() + b"\n")
        runner.stdin.flush()
    progress = 0, job.deals * len(job.entrants), None
    silence = 0.0
    for message in _messages(runner.stdout):
        silence = 0 if message else silence + WATCH_SECONDS
        if silence > SILENT_SECONDS:
            raise RunnerFailed(f"the runner has been silent for {SILENT_SECONDS} s")
        if "result" in message:
            result = MatchResult.from_json(message["result"])
            return Report(result, message["logs"], message["deal_scores"])
        progress = message.get("progress", progress)
        watch(*progress)
    return None


def _messages(pipe: IO[bytes]) -> Iterator[dict[str, Any]]:
    """Each line of JSON until the pipe closes, and an empty message whenever it is quiet."""
    waiting, rest = select.poll(), b""
    waiting.register(pipe, select.POLLIN)
    while True:
        if not waiting.poll(WATCH_SECONDS * 1000):
            yield {}
        elif chunk := os.read(pipe.fileno(), 2**16):
            *lines, rest = (rest + chunk).split(b"\n")
            yield from map(json.loads, lines)
        else:
            return


def _dismiss(runner: subprocess.Popen[bytes]) -> None:
    """Closing its input tells the runner to stop its bots and leave."""
    try:
        runner.communicate(timeout=EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        runner.kill()
        runner.wait()


def environment() -> dict[str, str]:
    """Enough to run Python, and none of the arena's credentials."""
    kept = ("HOME", "LANG", "LD_LIBRARY_PATH", "PATH", "PYTHONHOME", "PYTHONPATH", "TMPDIR")
    found = {name: os.environ[name] for name in kept if name in os.environ}
    return {**found, "GRPC_ENABLE_FORK_SUPPORT": "0", "GRPC_VERBOSITY": "ERROR"}
