"""`cardpit doctor`, `backup` and `restore`, as an operator meets them."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pytest
import redis
import typer
from django.db import connection
from typer.testing import CliRunner

from cardpit_arena.common.atomic_files import PARTIAL_PREFIX
from cardpit_arena.maintenance import archive, backup
from cardpit_arena.monitoring import checks
from cardpit_arena.operations import leader
from cardpit_arena.operations import workers as worker_list
from cardpit_workers.commands import doctor, existing_arena, maintenance
from tests.arena.factories import ready_version, stored_files
from tests.e2e.arenas import BIN
from tests.e2e.conftest import services as services

HOST_CHECKS = "database", "broker", "store", "scratch"


@pytest.fixture
def cardpit(transactional_db, settings, tmp_path, monkeypatch):
    """Runs a command in this process, on the tests' arena."""
    settings.MEDIA_ROOT = tmp_path / "files"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(maintenance, "_set_up", lambda data_dir: None)
    monkeypatch.setenv("CARDPIT_DATA_DIR", str(settings.DATA_DIR))
    monkeypatch.setattr(existing_arena, "_has_tables", lambda file: True)
    maintenance.register(app := typer.Typer())
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def findings(printed):
    return {one["check"]: (one["status"], one["detail"]) for one in json.loads(printed)["checks"]}


def run_doctor(services, *names, **env):
    """Runs `cardpit doctor` in its own process. Returns the exit status and the findings."""
    command = [BIN / "cardpit", "doctor", "--json", *names]
    done = subprocess.run(command, cwd=services.folder, env=services.env | env, capture_output=True)
    assert done.returncode == (0 if json.loads(done.stdout)["ok"] else 1)
    return done.returncode, findings(done.stdout)


def test_a_healthy_arena_passes_and_an_idle_one_is_only_warned(cardpit):
    found = cardpit("doctor", "--json", *HOST_CHECKS, "scheduler", "workers")
    statuses = [status for status, _ in findings(found.stdout).values()]
    broker = "ok" if connection.vendor == "sqlite" else "warning"  # a cluster would need Redis
    assert (found.exit_code, statuses) == (0, ["ok", broker, "ok", "ok", "warning", "warning"])

    leader.acquire(leader.SCHEDULING, "me", worker_list.KEEP_FOR)
    worker_list.heartbeat("one", 1, {}, draining=False, problem="")
    worker_list.heartbeat("two", 1, {}, draining=False, problem="Its disk is full.")
    assert cardpit("doctor", "scheduler", "workers").stdout.splitlines() == [
        "ok       scheduler  One is the leader.",
        "warning  workers    one is ready.",
        "                    two is unfit. Its disk is full.",
    ]


def test_the_wrong_store_fails(cardpit, django_user_model, settings, tmp_path):
    ready_version(django_user_model.objects.create_user("ada"))
    settings.MEDIA_ROOT = tmp_path / "not mounted"
    found = cardpit("doctor", "store")
    assert (found.exit_code, "none of the latest uploads" in found.stdout) == (1, True)
    assert stored_files(settings) == []


def test_trusting_bots_is_a_warning(cardpit, settings):
    settings.TRUST_BOTS = True
    assert cardpit("doctor", "sandbox").stdout.startswith("warning  sandbox    Uploads run with no")


def test_a_check_that_breaks_down_does_not_stop_the_rest(cardpit, monkeypatch):
    monkeypatch.setattr(checks, "scratch_problem", lambda: 1 / 0)
    found = findings(cardpit("doctor", "--json", "scratch", "database").stdout)
    assert [status for status, _ in found.values()] == ["failed", "ok"]


def test_every_check_can_be_asked_for():
    methods = [name for name in vars(doctor.Doctor) if not name.startswith("_")]
    assert methods == list(maintenance.Check)


def test_each_part_that_is_down_says_what_to_do_and_shows_no_password(services):
    (services.folder / "file").touch()
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        place = f":hunter2@127.0.0.1:{not_listening.getsockname()[1]}"
        down = {"DATABASE_URL": f"postgres://me{place}/arena", "REDIS_URL": f"redis://{place}/0"}
        status, found = run_doctor(
            services, *HOST_CHECKS, "workers", CARDPIT_FILE_STORE="file/x", **down
        )
    assert (status, found["scratch"][0], found["workers"][0]) == (1, "ok", "skipped")
    for check, setting in zip(
        HOST_CHECKS, ["DATABASE_URL", "REDIS_URL", "FILE_STORE"], strict=False
    ):
        assert (found[check][0], setting in found[check][1]) == ("failed", True)
    assert "hunter2" not in str(found)


def test_a_bad_setting_is_a_finding_too(services):
    status, found = run_doctor(services, CARDPIT_KEEP_LOGS_DAYS="a week")
    assert (status, list(found)) == (1, ["settings"])
    assert "CARDPIT_KEEP_LOGS_DAYS must be a whole number" in found["settings"][1]


@pytest.mark.slow
def test_a_new_host_passes_and_a_full_redis_does_not(services):
    services.redis()
    status, found = run_doctor(services)
    assert (status, found["database"][0]) == (0, "warning")
    assert {found[check][0] for check in ("broker", "store", "sandbox", "runtimes")} == {"ok"}
    redis.from_url(services.env["REDIS_URL"]).config_set("maxmemory", 1)
    assert "maxmemory" in run_doctor(services, "broker")[1]["broker"][1]


def test_a_backup_is_private_and_replaces_only_a_backup(cardpit, django_user_model):
    Path("thesis").write_text("Chapter 1")
    for target in ("thesis", ".", "nowhere/backup"):
        assert cardpit("backup", target).exit_code == 2
    assert Path("thesis").read_text() == "Chapter 1"

    assert "users: 0" in cardpit("backup", "nightly").stdout
    django_user_model.objects.create_user("ada")
    assert json.loads(cardpit("backup", "nightly", "--json").stdout)["counts"]["users"] == 1
    assert Path("nightly").stat().st_mode & 0o777 == 0o600
    assert "is whole" in cardpit("restore", "nightly", "--check").stdout
    for source, status, words in [
        ("nightly", 1, "already has users"),
        ("thesis", 1, "not a backup"),
        ("absent", 2, "cannot read absent"),
    ]:
        refused = cardpit("restore", source)
        assert (refused.exit_code, words in refused.stderr) == (status, True)


def test_a_backup_that_fails_leaves_the_last_one(cardpit, monkeypatch):
    cardpit("backup", "nightly")
    last = Path("nightly").read_bytes()

    def full_disk(*_):
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(archive.Writer, "add", full_disk)
    failed = cardpit("backup", "nightly")
    assert (failed.exit_code, "No backup was made" in failed.stderr) == (1, True)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"nightly": last}


def test_a_backup_deletes_the_partial_file_of_one_that_was_killed(cardpit):
    Path(f"{PARTIAL_PREFIX}0123").write_text("half of Monday's")
    assert cardpit("backup", "tuesday").exit_code == 0
    assert [path.name for path in Path().iterdir()] == ["tuesday"]


def test_a_backup_that_lacks_files_is_kept_but_is_no_success(cardpit, django_user_model):
    Path(ready_version(django_user_model.objects.create_user("ada")).file.path).unlink()
    made = cardpit("backup", "nightly")
    assert (made.exit_code, "store had lost: 1" in made.stderr) == (1, True)
    assert "store had lost: 1" in cardpit("restore", "nightly", "--check").stderr


def test_a_mistyped_data_folder_makes_no_empty_backup(cardpit, monkeypatch):
    monkeypatch.setattr(backup.tables, "applied", list)
    assert "there is no arena here" in cardpit("backup", "nightly").stderr
    assert not Path("nightly").exists()
