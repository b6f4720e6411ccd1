"""Matches give way to the web process."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from cardpit_arena.lifecycle import steps
from cardpit_workers.runner.process import run_job
from cardpit_workers.worker.job_setup import prepare_job
from tests.arena.factories import ladder_match, ready_version


def niceness(process):
    """Its own, and its session's where Linux shares time by session."""
    session = Path(f"/proc/{process.pid}/autogroup")
    if not session.exists():
        return process.nice(), 10
    words = session.read_text().split()  # none in the session that the machine started with
    return process.nice(), int(words[-1]) if words else 0


@pytest.mark.django_db(transaction=True)
def test_a_runner_and_its_bots_have_a_lower_priority_than_their_worker(owner, house, tmp_path):
    match = ladder_match(ready_version(owner), house["basic"])
    job = prepare_job(steps.claim(match.pk, "worker"), tmp_path)
    before, seen = niceness(psutil.Process()), set()

    def look(*_):
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error, OSError):
                if "cardpit_workers.runner" in child.cmdline():
                    seen.add(("runner", *niceness(child)))
                elif child.cmdline()[:1] and "python" in child.cmdline()[0]:
                    seen.add(("bot", *niceness(child)))

    run_job(job, look)
    lowered = min(os.nice(0) + 10, 19)
    assert seen >= {("runner", lowered, 10), ("bot", lowered, 10)}
    assert niceness(psutil.Process()) == before
