"""The clock charges CPU time, so other people's work costs a bot nothing."""

import os
import subprocess
import time

import pytest

from cardpit.referee.output import Output
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox.bubblewrap import Sandbox
from tests.bots import source
from tests.refereeing import faults, match

BUSY_PROCESSES_PER_CORE = 3
LIMITS = Limits(table_seconds=0.5, idle_seconds=0.1)
USES_MOST_OF_ITS_CLOCK = """
    began, wall = time.process_time(), time.monotonic()
    while time.process_time() < began + 0.8 * turn.clock:
        pass
    print(time.monotonic() - wall)
    return "resign"
"""


@pytest.fixture
def _two_busy_cores():
    """Fills two cores with busy processes, and pins this process, and so the bot, to them."""
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores := sorted(usual)[:2])
    busy = []
    try:
        for core in cores * BUSY_PROCESSES_PER_CORE:
            # Linux may share time by session, and a bot has one to itself.
            spin = ["sh", "-c", "while kill -0 $PPID; do :; done"]
            busy.append(subprocess.Popen(spin, start_new_session=True))
            os.sched_setaffinity(busy[-1].pid, [core])
        yield
    finally:
        os.sched_setaffinity(0, usual)
        for process in busy:
            process.kill()
            process.wait()


def test_waiting_for_the_referee_to_read_its_output_is_not_sleep(tmp_path, monkeypatch):
    add = Output.add
    monkeypatch.setattr(Output, "add", lambda *given: (time.sleep(0.4), add(*given)))
    chatty = source("print('x' * 250_000); return 'resign'")
    assert faults(match(tmp_path, chatty, game="klondike", limits=LIMITS)) == [None]


@pytest.mark.parametrize("act", ["print('zzz')", "os.close(1); os.close(2)"])
def test_a_bot_that_prints_or_closes_its_output_and_then_sleeps_times_out(tmp_path, act):
    sleeper = source(f"{act}; time.sleep(600)")
    assert faults(match(tmp_path, sleeper, game="klondike", limits=LIMITS)) == ["timeout"]


@pytest.mark.usefixtures("_two_busy_cores")
def test_a_bot_within_its_budget_never_times_out(tmp_path, thorough):
    given = {"game": "klondike", "launch": Sandbox([]), "limits": LIMITS}
    for _ in range(10 if thorough else 1):
        outcome = match(tmp_path, source(USES_MOST_OF_ITS_CLOCK), **given)
        assert faults(outcome) == [None]
        waited = float(outcome.logs[0].split()[-1])
        assert waited > LIMITS.table_seconds + LIMITS.idle_seconds, (
            "a wall clock would have run out"
        )
