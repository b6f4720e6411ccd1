"""Where the host keeps the sandbox from working, the commands print a cure that can be pasted."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from cardpit_workers.sandbox import users
from cardpit_workers.worker import host_advice
from cardpit_workers.worker.selftest import sandbox_problem
from tests import bots
from tests.e2e.arenas import BIN, Services
from tests.e2e.servers import free_port
from tests.waiting import eventually
from tests.workers.hosts.containers import in_container, needs_root

# What bubblewrap prints on Ubuntu 24.04, by which step AppArmor denies first.
UBUNTU_REFUSALS = [
    "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
    "bwrap: setting up uid map: Permission denied",
    "bwrap: Creating new namespace failed: Permission denied",
]
RESTRICTION = "kernel/apparmor_restrict_unprivileged_userns"


def command_in(text):
    (line,) = [line for line in text.splitlines() if "sudo tee" in line]
    return line


def paste(command, folder):
    """Runs it with a `sudo` that does nothing but keep its input. Returns that, and its calls."""
    sudo = 'sudo() { echo "$*" >>calls; [ "$1" != tee ] || cat >written; }\n'
    subprocess.run(["sh", "-c", sudo + command], cwd=folder, check=True)
    return (folder / "written").read_text(), (folder / "calls").read_text().splitlines()


@pytest.fixture
def ubuntu(tmp_path, monkeypatch):
    monkeypatch.setattr(host_advice, "PROC", proc := tmp_path / "proc")
    bots.write(proc / "sys/kernel", "1\n", Path(RESTRICTION).name)
    bots.write(proc / "self/attr/apparmor", "unconfined\n", "current")
    return proc


@needs_root
@pytest.mark.parametrize(
    ("arguments", "refusal"),
    list(zip(["up --port 0", "worker", "doctor sandbox"], UBUNTU_REFUSALS, strict=True)),
)
def test_each_command_prints_apparmors_cure_unbroken(tmp_path, arguments, refusal):
    bots.write(tmp_path / "bin", f"#!/bin/sh\necho '{refusal}' >&2; exit 1", "bwrap").chmod(0o755)
    restricted = [
        *(shutil.which("bwrap"), "--dev-bind", "/", "/", "--die-with-parent"),
        *("--tmpfs", "/proc/sys/kernel", "--tmpfs", "/proc/sys/user"),
        *("--ro-bind", bots.write(tmp_path, "1\n", "one"), f"/proc/sys/{RESTRICTION}"),
    ]
    env = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}", "COLUMNS": "40"}
    if arguments == "worker":
        env["REDIS_URL"] = f"redis://127.0.0.1:{free_port()}/0"
    process = Services(tmp_path).spawn(*restricted, BIN / "cardpit", *arguments.split(), **env)
    try:
        eventually(lambda: "TRUST_BOTS" in process.log.read_text() or process.poll() is not None)
    finally:
        process.kill()
        process.wait()
    assert refusal in (printed := process.log.read_text())
    name, profile = host_advice.apparmor_profile((BIN / "cardpit").resolve())
    file = f"/etc/apparmor.d/{name}"
    calls = [f"tee {file}", f"apparmor_parser -r {file}"]
    assert paste(command_in(printed), tmp_path) == (profile, calls)


@pytest.mark.skipif(not shutil.which("apparmor_parser"), reason="AppArmor is not installed")
@pytest.mark.parametrize("folder", ["plain", 'Zoë\'s "arena" [2] {a,b}*@#'])
def test_apparmor_compiles_the_profile_whatever_the_path(ubuntu, tmp_path, monkeypatch, folder):
    monkeypatch.setattr(sys, "argv", [str(tmp_path / folder / "cardpit")])
    profile, _ = paste(command_in(host_advice.advice(UBUNTU_REFUSALS[0])), tmp_path)
    path = profile.split()[4].encode().decode("unicode_escape").encode("latin-1")
    assert os.fsdecode(path) == sys.argv[0]
    if not Path("/etc/apparmor.d/abi/4.0").exists():  # Debian 12's parser has no such rule yet
        profile = profile.replace("4.0>", "3.0>").replace("userns,", "")
    parser = ["apparmor_parser", "--skip-kernel-load", "--skip-cache"]
    checked = subprocess.run(parser, input=profile, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_another_way_to_start_is_told_which_command_the_profile_is_for(ubuntu, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["/usr/bin/celery"])
    command = (BIN / "cardpit").resolve()
    assert f"start Cardpit as {command}:" in host_advice.advice(UBUNTU_REFUSALS[0])


@pytest.mark.parametrize(
    ("file", "content", "cause", "expected"),
    [
        (f"sys/{RESTRICTION}", "0", UBUNTU_REFUSALS[0], "apt-get"),
        (f"sys/{RESTRICTION}", "1", "bwrap is not installed", "apt-get"),
        ("self/attr/apparmor/current", "cardpit-1f (unconfined)", UBUNTU_REFUSALS[0], "apt-get"),
        ("self/attr/apparmor/current", "docker-default (enforce)", UBUNTU_REFUSALS[0], "deploy/"),
    ],
)
def test_no_profile_is_offered_where_it_would_not_help(ubuntu, file, content, cause, expected):
    (ubuntu / file).write_text(content)
    advice = host_advice.advice(cause)
    assert (expected in advice, "apparmor_parser" in advice) == (True, False)


@needs_root
def test_the_doctor_says_how_to_turn_user_namespaces_on(tmp_path):
    # This setting belongs to the test's own user namespace.
    script = f"echo 0 >/proc/sys/user/max_user_namespaces && {BIN}/cardpit doctor sandbox"
    command = in_container(["sh", "-c", script], tmp_path, ids=1)
    doctor = subprocess.run(command, env=Services(tmp_path).env, capture_output=True, text=True)
    assert re.search("failed +sandbox", doctor.stdout), doctor.stderr
    assert paste(command_in(doctor.stdout), tmp_path)[0] == "user.max_user_namespaces=10000\n"


def test_a_kernel_that_counts_threads_by_user_serves_only_bots_with_users_of_their_own(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(release="5.10.0-33-amd64"))
    monkeypatch.setattr(users, "spare_ids", lambda: range(50_000, 60_000))
    assert host_advice.kernel_problem() is None
    monkeypatch.setattr(users, "spare_ids", lambda: None)
    assert "Linux 5.14 or later" in sandbox_problem(tmp_path)
