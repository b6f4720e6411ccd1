"""What the task holds against a match, and what it does not."""

import errno
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from threading import Event

import pytest
from botocore.exceptions import ConnectTimeoutError, ReadTimeoutError
from django.db import OperationalError

from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_workers import tasks
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.process import RunnerFailed, RunnerLost, run_job
from cardpit_workers.worker import failures, health
from cardpit_workers.worker.state import this_worker
from tests.arena.factories import trials
from tests.languages import node_files, uploaded
from tests.sdk.packing.uploads import zip_of
from tests.waiting import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def match(house, settings):
    settings.TRUST_BOTS = True  # only to spare the sandbox's self-test
    setup = {"kind": "challenge", "rated": False, "deals": 1, "options": {"max_moves": 1}}
    return create_match("klondike", [house["random"]], **setup)


def attempts(match):
    return Match.objects.values_list("status", "outages", "failures").get(pk=match.pk)


def fail_with(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "outages", "failures"),
    [
        (RunnerLost("killed"), 1, 0),
        (OSError(errno.ENOSPC, "No space left on device"), 1, 0),
        (OperationalError("the server closed the connection"), 1, 0),
        (RunnerFailed("a bug in the rules"), 0, 1),
        (FileNotFoundError(errno.ENOENT, "one bot's file is gone"), 0, 1),
    ],
    ids=lambda value: type(value).__name__ if isinstance(value, Exception) else "",
)
def test_on_a_sound_worker_only_a_failure_counts(match, monkeypatch, error, outages, failures):
    monkeypatch.setattr(tasks, "run_job", fail_with(error))
    tasks.play_match.run(match.pk)
    assert attempts(match) == ("queued", outages, failures)
    assert this_worker.health.problem is None


def test_an_unfit_worker_blames_no_match_and_takes_none_until_it_is_mended(
    match, settings, monkeypatch
):
    monkeypatch.setattr("cardpit_workers.worker.failures.OUTAGE_TIMEOUT_SECONDS", 0)
    settings.MEDIA_ROOT.touch()
    try:
        tasks.play_match.run(match.pk)
        assert attempts(match) == ("queued", 1, 0)
        assert "CARDPIT_FILE_STORE" in this_worker.health.problem
        with ThreadPoolExecutor() as pool:
            again = pool.submit(tasks.play_match.run, match.pk)
            try:
                with pytest.raises(TimeoutError):
                    again.result(timeout=0.5)
                assert Match.objects.get().attempt == 1
            finally:
                settings.MEDIA_ROOT.unlink()
    finally:
        if settings.MEDIA_ROOT.is_file():
            settings.MEDIA_ROOT.unlink()
        eventually(lambda: not this_worker.health.problem)
    assert attempts(match) == ("finished", 1, 0)


@pytest.mark.parametrize("error", [ConnectTimeoutError, ReadTimeoutError])
def test_a_silent_store_is_waited_for_once_and_the_match_is_handed_back(match, monkeypatch, error):
    tries, answers = [], Event()

    def time_out(*_):
        tries.append(10)
        raise error(endpoint_url="the store")

    def self_test(**_):
        assert answers.wait(60), "the match was held during the self-test"

    monkeypatch.setattr(failures, "monotonic", lambda: sum(tries))
    monkeypatch.setattr(steps, "finish", time_out)
    monkeypatch.setattr(health, "host_problem", self_test)
    try:
        tasks.play_match.run(match.pk)
        assert (attempts(match), tries) == (("queued", 1, 0), [10])
        assert "The file store does not answer" in this_worker.health.problem
    finally:
        answers.set()
        eventually(lambda: not this_worker.health.problem)


def test_a_result_waits_for_a_database_that_is_restarting(match, monkeypatch):
    tries = iter([fail_with(OperationalError("the database is starting up")), steps.finish])
    monkeypatch.setattr(steps, "finish", lambda *result: next(tries)(*result))
    tasks.play_match.run(match.pk)
    assert attempts(match) == ("finished", 0, 0)


@pytest.mark.parametrize("committed", [True, False])
def test_the_log_says_whether_a_result_whose_answer_was_lost_counted(
    match, monkeypatch, caplog, committed
):
    def lose_the_answer(claim, *result):
        monkeypatch.setattr(steps, "finish", finish)
        if committed:
            finish(claim, *result)
        else:
            retries.release(claim)
        raise OperationalError("server closed the connection unexpectedly")

    finish = steps.finish
    monkeypatch.setattr(steps, "finish", lose_the_answer)
    monkeypatch.setattr(failures, "RETRY_SECONDS", 0)
    with caplog.at_level(logging.INFO, tasks.log.name):
        tasks.play_match.run(match.pk)
    assert attempts(match) == ("finished" if committed else "queued", 0, 0)
    assert ("has finished" in caplog.text, "not kept" in caplog.text) == (committed, not committed)


@pytest.mark.parametrize("breakage", ["exits", "removed"])
def test_a_runtime_that_breaks_is_withdrawn_and_no_bot_is_blamed(
    owner, settings, monkeypatch, tmp_path, breakage
):
    settings.TRUST_BOTS = True
    monkeypatch.setattr(this_worker, "health", health.WorkerHealth())
    monkeypatch.setattr(health, "PROBE_SECONDS", 0.2)
    this_worker.health.runtimes = {"node": "20.0.0"}
    bot = upload_bot(owner, "js", ["klondike"], BytesIO(zip_of(node_files(""))), "b.zip")
    (trial,) = trials(bot.versions.get())
    node, real = tmp_path / "node", shutil.which("node")
    if breakage == "exits":
        node.write_text("#!/bin/sh\nexit 1\n")
        node.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    try:
        for _ in range(2):
            tasks.play_match.run(trial.pk)
            assert attempts(trial) == ("queued", 1, 0)
            assert "node" not in this_worker.health.runtimes
    finally:
        node.unlink(missing_ok=True)
        node.symlink_to(real)
        eventually(lambda: "node" in this_worker.health.runtimes)


def test_a_trusted_executable_that_cannot_be_loaded_has_crashed(tmp_path):
    foreign = Path("/bin/true").read_bytes().replace(b"ld-linux", b"ld-other", 1)
    program = uploaded(foreign, tmp_path / "bot")
    entrants = [JobEntrant("bot", "", str(program.folder), program.entry, None, "native")]
    job = Job("klondike", 1, {}, 1, "seed", entrants, str(tmp_path), [], trust_bots=True)
    fault = run_job(job).result.entrants[0].fault
    assert (fault.kind, "cannot be loaded" in fault.detail) == ("crash", True)
