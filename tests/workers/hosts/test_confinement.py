"""Bots are confined alike whoever runs the arena, and with an old bubblewrap too."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardpit.runtimes.limits import THREADS
from cardpit_workers.sandbox import tmpfs, users
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forking import linux
from tests.bots import source
from tests.refereeing import match
from tests.workers.hosts import old_bubblewrap
from tests.workers.hosts.containers import in_container, needs_root

TWO_SEATS = [sys.executable, "-B", str(Path(__file__).with_name("two_seats.py"))]
AS_USER = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups"]
WITHOUT_SYS_ADMIN = ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-all"]
WITHOUT_KILL = ["setpriv", "--bounding-set=-kill", "--inh-caps=-all"]


def run(command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


@needs_root
@pytest.mark.parametrize(
    ("ids", "prefix", "old", "each_has"),
    [
        pytest.param(65_536, [], False, "uid", id="root with 65,536 ids"),
        pytest.param(65_536, WITHOUT_SYS_ADMIN, False, "namespace", id="root that cannot mount"),
        pytest.param(65_536, WITHOUT_KILL, False, "namespace", id="root that cannot kill"),
        pytest.param(1, [], False, "namespace", id="root with one id"),
        pytest.param(65_536, [], True, "uid", id="root, old bubblewrap"),
        pytest.param(65_536, AS_USER, True, "namespace", id="user, old bubblewrap"),
    ],
)
@pytest.mark.parametrize("start", ["forked", "afresh"])
def test_each_bot_has_a_user_or_a_namespace_and_limits_of_its_own(
    tmp_path, ids, prefix, old, each_has, start
):
    tmp_path.chmod(0o777)
    if old:
        prefix = [*prefix, "env", f"PATH={old_bubblewrap.install(tmp_path / 'bin')}:{os.defpath}"]
    done = run(in_container([*prefix, *TWO_SEATS, start], tmp_path, ids))
    assert done.returncode == 0, done.stderr
    seats = json.loads(done.stdout)
    assert len({seat[each_has] for seat in seats} - {None, 0}) == 2
    for seat in seats:
        assert start == "afresh" or seat["why_not_forking"] is None
        assert (seat["tmp"], seat["bot"]) == (16, 16)
        assert (seat["is_root"], seat["capabilities"]) == (False, 0)
        assert seat["can_limit"] == [0, 2]  # itself, and not its init process
        assert THREADS - 8 < seat["threads"] < THREADS


@needs_root
def test_no_bot_runs_as_the_machines_root_where_that_has_no_other_ids(tmp_path):
    refusal = run(in_container(TWO_SEATS, tmp_path, ids=1, first=0)).stderr
    assert "has no other user ids to give them. Run Cardpit as an ordinary user." in refusal


def test_a_kill_that_fails_is_an_error():
    with Path(__file__).open() as no_pidfd, pytest.raises(OSError, match="pidfd_send_signal"):
        linux.kill(no_pidfd.fileno())


def test_no_bot_starts_whose_folders_cannot_be_capped(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{old_bubblewrap.install(tmp_path / 'bin')}:{os.defpath}")
    monkeypatch.setattr(tmpfs, "RESIZER", tmp_path / "missing.py")
    sandbox = Sandbox([])
    sandbox.why_not_forking = "a forked bot caps its own"
    with pytest.raises(SandboxError, match="could not be capped"):
        match(tmp_path, source(), "basic", launch=sandbox)


@pytest.fixture
def few_ids(monkeypatch):
    """Three ids that no other test's bots can have."""
    ids = range(first := 2**29 + 4 * os.getpid(), first + 3)
    monkeypatch.setattr(users, "spare_ids", lambda: ids)
    return ids


def test_an_id_is_given_out_again_only_once_it_is_released(few_ids):
    first, second, third = users.BotUser(), users.BotUser(), users.BotUser()
    assert {first.uid, second.uid, third.uid} == set(few_ids)
    with pytest.raises(SandboxError, match="is free"):
        users.BotUser()
    for _ in range(2000):
        third.release()
        third = users.BotUser()
        assert {first.uid, second.uid, third.uid} == set(few_ids)
    for user in (first, second, third):
        user.release()


def test_another_runners_ids_are_taken_until_it_is_killed(few_ids):
    holder = (
        f"from cardpit_workers.sandbox import users; users.spare_ids = lambda: {few_ids}; "
        "print([users.BotUser().uid for _ in range(3)], flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holder], **pipes) as runner:
        assert sorted(json.loads(runner.stdout.readline())) == list(few_ids)
        with pytest.raises(SandboxError, match="is free"):
            users.BotUser()
        runner.kill()
    users.BotUser().release()


def test_no_bot_gets_the_id_of_an_account(monkeypatch):
    monkeypatch.setattr(users, "spare_ids", lambda: range(1))
    with pytest.raises(SandboxError, match="is free"):
        users.BotUser()
