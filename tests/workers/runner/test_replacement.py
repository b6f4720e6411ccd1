"""When a runner is given up, and what is left when one of the processes is killed."""

import signal
import subprocess
import sys
from dataclasses import asdict, replace

import psutil
import pytest
from celery.utils.threads import default_socket_timeout

from cardpit_workers.runner import handles, pool, process
from cardpit_workers.runner.job import encode
from cardpit_workers.runner.process import RunnerFailed, RunnerKilled, RunnerLost, run_job
from tests import bots
from tests.runners import all_runners, busy_runners, runner_parents
from tests.waiting import eventually, is_gone
from tests.workers.runner.jobs import (
    ASLEEP,
    Stop,
    bots_parent_of,
    has_a_sleeping_bot,
    stop,
    warm_runner,
)

WORKER = """
import sys
from cardpit_workers.runner.job import Job
from cardpit_workers.runner.process import run_job
from threading import Thread

asleep, short = map(Job.from_json, sys.stdin.buffer)
Thread(target=run_job, args=[asleep]).start()
run_job(short)
print("played", flush=True)
"""
NAMING_ANOTHER_TABLE = """
from cardpit.v1 import bot_pb2 as pb
pb.Failure = lambda table, real=pb.Failure, **fields: real(table=999, **fields)
"""


def test_a_runner_is_replaced_after_a_failure_and_after_an_interruption(jobs):
    first = warm_runner(jobs)
    with pytest.raises(RunnerFailed, match="no option"):
        run_job(jobs.house(options={"unknown": 1}))
    assert is_gone(first)
    second = warm_runner(jobs)
    with pytest.raises(Stop):
        run_job(jobs.house(), stop)
    assert is_gone(second)
    warm_runner(jobs)


@pytest.mark.parametrize("limit", ["MAX_KEPT_BYTES", "MAX_AGE_SECONDS"])
def test_a_runner_that_has_grown_or_is_old_finishes_its_match_and_is_not_kept(
    jobs, monkeypatch, limit
):
    warm_runner(jobs)
    monkeypatch.setattr(pool, limit, 0)
    assert run_job(jobs.house()).result.tables == 2
    assert all_runners() == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_runner_that_died_while_idle_costs_the_next_match_nothing(jobs, ending):
    runner = warm_runner(jobs)
    runner.send_signal(ending)
    eventually(lambda: is_gone(runner))
    assert warm_runner(jobs) != runner


def test_a_bots_parent_that_died_while_idle_costs_the_next_match_nothing(jobs):
    run_job(jobs.solo())
    (runner,) = all_runners()
    family = bots_parent_of(runner)
    family[-1].kill()
    eventually(lambda: all(map(is_gone, family)))
    assert not run_job(jobs.solo()).result.entrants[0].fault


def test_a_parent_that_dies_costs_neither_the_match_in_play_nor_the_next(jobs):
    runner = warm_runner(jobs)
    parent = runner.parent()
    kills = iter([parent.kill])
    assert run_job(jobs.house(deals=20), lambda *_: next(kills, int)()).result.tables == 40
    eventually(lambda: is_gone(parent))
    warm_runner(jobs)
    eventually(lambda: is_gone(runner))


def test_a_bot_is_blamed_for_its_start_only_by_a_new_runner(jobs):
    runner = warm_runner(jobs)
    fails_here = bots.source(setup=f"assert os.getppid() != {runner.pid}")
    assert not run_job(jobs.solo(fails_here, trust_bots=True)).result.entrants[0].fault
    assert is_gone(runner)
    broken = run_job(jobs.solo(bots.source(setup="1 / 0"), trust_bots=True))
    assert "ZeroDivisionError" in broken.result.entrants[0].fault.detail
    assert all_runners() == []


@pytest.mark.parametrize("when", ["at its second start", "at a table that it never had"])
def test_a_bot_that_has_been_dealt_to_gets_no_replay_by_failing(jobs, tmp_path, when):
    runner, job = warm_runner(jobs), jobs.house(trust_bots=True)
    if_warm = f"if os.getppid() == {runner.pid}:"  # in a replay it would not fail
    if when == "at its second start":
        source = bots.source(setup=f"{if_warm} os.mkdir({str(tmp_path / 'played')!r})")
    else:
        source = bots.source(f"{if_warm} 1 / 0", NAMING_ANOTHER_TABLE)
    entrants = [jobs.bot(source), job.entrants[1]]
    fault = run_job(replace(job, entrants=entrants)).result.entrants[0].fault
    assert (fault.kind, fault.table) == ("crash", None)


def test_a_warm_runner_gives_bots_the_packages_as_they_now_are(jobs, tmp_path):
    folder, telling = tmp_path / "packages", bots.source(setup="import extra; print(extra.AGE)")
    runner = warm_runner(jobs)
    for age in "old", "new":
        folder.mkdir()
        (folder / "extra.py").write_text(f"AGE = {age!r}")
        assert run_job(jobs.solo(telling, packages=str(folder))).logs[0].endswith(f"{age}\n")
        folder.rename(tmp_path / age)
    assert all_runners() == [runner]


@pytest.mark.parametrize(
    ("ending", "failure", "trusted"),
    [
        (signal.SIGKILL, RunnerKilled, False),
        (signal.SIGKILL, RunnerKilled, True),
        (signal.SIGTERM, RunnerLost, False),
    ],
)
def test_a_warm_runner_that_is_killed_in_a_match_leaves_no_bot(jobs, ending, failure, trusted):
    runner, family = warm_runner(jobs), []

    def kill_once_asleep(*_):
        if not family and has_a_sleeping_bot(runner):
            assert busy_runners() == [runner]
            family.extend([runner, *runner.children(recursive=True)])
            runner.send_signal(ending)

    with pytest.raises(failure) as raised:
        run_job(jobs.solo(ASLEEP, trust_bots=trusted), kill_once_asleep)
    assert raised.type is failure
    eventually(lambda: not any(one.is_running() for one in family))  # not even as zombies


def test_a_runner_that_does_not_answer_is_killed(jobs, monkeypatch):
    runner = warm_runner(jobs)
    runner.suspend()
    monkeypatch.setattr(process, "SILENCE_TIMEOUT_SECONDS", 0.1)
    monkeypatch.setattr(handles, "EXIT_SECONDS", 0.1)
    with pytest.raises(RunnerFailed, match="silent"):
        run_job(jobs.house())
    eventually(lambda: is_gone(runner))


def test_a_parent_that_cannot_start_says_why(jobs, tmp_path, monkeypatch):
    (tmp_path / "psutil.py").write_text("raise ImportError('half installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(RunnerLost, match="half installed"):
        run_job(jobs.house())


def test_a_killed_worker_orphans_no_parent_runner_or_bot(jobs):
    asleep, short = jobs.solo(ASLEEP), jobs.solo()
    command = [sys.executable, "-c", WORKER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        try:
            worker.stdin.write(encode(**asdict(asleep)) + encode(**asdict(short)))
            worker.stdin.close()
            assert any(b"played" in line for line in worker.stdout)
            eventually(lambda: any(map(has_a_sleeping_bot, busy_runners(worker.pid))))
            family = psutil.Process(worker.pid).children(recursive=True)
        finally:
            worker.kill()
    eventually(lambda: all(map(is_gone, family)))
    assert (asleep.record.parent.exists(), short.record.exists()) == (False, True)


def test_idle_runners_and_their_parent_end_by_themselves(jobs, monkeypatch):
    assert pool.IDLE_SECONDS <= 30, "an arena is to be small again after an idle minute"
    run_job(jobs.solo())
    (parent,) = runner_parents()
    family = [parent, *parent.children(recursive=True)]
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.01)
    eventually(lambda: not any(one.is_running() for one in family))
    assert run_job(jobs.house()).result.tables == 2


def test_a_runner_and_its_parent_can_start_while_celery_shuts_down(jobs):
    """Celery then gives every new socket a timeout, which makes it non-blocking."""
    pool.runners.close()
    with default_socket_timeout(5):
        assert run_job(jobs.solo()).result.decisions == 1
    assert run_job(jobs.house()).result.decisions
