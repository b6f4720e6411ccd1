"""What a match may take of its worker: memory, attempts and scratch space."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_workers import tasks
from cardpit_workers.runner import process
from cardpit_workers.worker.job_setup import prepare_job
from cardpit_workers.worker.lease import Lease
from cardpit_workers.worker.scratch import scratch_folder
from tests.runners import busy_runners

pytestmark = pytest.mark.django_db(transaction=True)

HOLD_A_FOLDER = """
from cardpit_workers.worker.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "match.cardpit").write_text("half a record")
    print(folder, flush=True)
    input()
"""


@pytest.fixture(autouse=True)
def temporary(settings, tmp_path, monkeypatch):
    settings.TRUST_BOTS = True  # only to spare the sandbox's self-test
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def holdem(house, **fields):
    bots = [house["random"], house["basic"]]
    return create_match("texas_holdem", bots, kind="challenge", rated=False, **fields)


def attempt(match):
    tasks.play_match.run(match.pk)
    return Match.objects.values_list("status", "outages", "failures").get(pk=match.pk)


def test_a_match_whose_runner_is_always_killed_is_void_in_the_end(house, monkeypatch):
    def kill_the_runner(*_):
        for runner in busy_runners():
            runner.kill()

    monkeypatch.setattr(Lease, "on_progress", kill_the_runner)
    match = holdem(house, deals=256)
    assert [attempt(match) for _ in range(6)] == [
        *(("queued", outages, 0) for outages in (1, 2, 3)),
        *(("queued", 3, failures) for failures in (1, 2)),
        ("void", 3, 3),
    ]


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [("MAX_MEMORY_BYTES", 2**20, "used over 1 MB"), ("MAX_WRITTEN_BYTES", 0, "wrote over 0 MB")],
)
def test_a_runner_past_a_limit_is_stopped_as_a_failure(
    house, temporary, monkeypatch, limit, value, reason
):
    monkeypatch.setattr(process, limit, value)
    assert attempt(holdem(house, deals=256)) == ("queued", 0, 1)
    assert reason in Match.objects.get().last_failure
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(("is_staff", "decisions"), [(False, 22_300), (True, 134_800)])
def test_a_job_limits_each_table_to_its_share_of_the_budget(
    house, owner, temporary, is_staff, decisions
):
    owner.is_staff = is_staff
    owner.save()
    claim = steps.claim(holdem(house, requested_by=owner).pk, "worker")
    assert prepare_job(claim, temporary).max_decisions == decisions


def test_the_next_match_removes_a_killed_workers_folder_and_no_other(house, temporary):
    (unrelated := temporary / "cardpit-other").mkdir()
    command = [sys.executable, "-c", HOLD_A_FOLDER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        theirs = Path(worker.stdout.readline().decode().strip())
        with scratch_folder() as mine, scratch_folder():
            assert (mine.is_dir(), (theirs / "match.cardpit").exists()) == (True, True)
        worker.kill()
    assert theirs.is_dir()
    assert attempt(holdem(house, deals=1)) == ("finished", 0, 0)
    assert list(temporary.iterdir()) == [unrelated]
