"""Matches give way to the web process."""

import os
from pathlib import Path

import psutil
import pytest

from cardpit_workers.runner.process import run_job
from tests.waiting import eventually
from tests.workers.runner.jobs import ASLEEP, Stop, has_a_sleeping_bot, warm_runner


def niceness(process):
    """Its own, and its session's where Linux shares time by session."""
    session = Path(f"/proc/{process.pid}/autogroup")
    if not session.exists():
        return process.nice(), 10
    words = session.read_text().split()  # none in the session that the machine started with
    return process.nice(), int(words[-1]) if words else 0


@pytest.mark.parametrize("trusted", [False, True])
def test_all_that_plays_a_match_has_a_lower_priority_than_its_worker(jobs, trusted):
    before, runner = niceness(psutil.Process()), warm_runner(jobs)
    lowered = min(os.nice(0) + 10, 19), 10  # once, however many matches there have been

    def look(*_):
        if has_a_sleeping_bot(runner):
            family = [runner.parent(), runner, *runner.children(recursive=True)]
            eventually(lambda: set(map(niceness, family)) == {lowered}, timeout=30)
            # Each new session would have to be lowered, which Linux allows ten times a second.
            assert len({os.getsid(one.pid) for one in family}) == 3
            raise Stop

    with pytest.raises(Stop):
        run_job(jobs.solo(ASLEEP, trust_bots=trusted), look)
    assert niceness(psutil.Process()) == before
