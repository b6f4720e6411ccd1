"""Tests that the sandbox both runs a bot and confines it, and finds the runtimes that work."""

import json
import logging
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from cardpit.runtimes.limits import Limits
from cardpit.runtimes.python import SANDBOX_OPERATORS_PACKAGES
from cardpit.runtimes.registry import REGISTRY
from cardpit_workers.runner.handles import environment
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.process import RunnerFailed, run_job
from cardpit_workers.sandbox.forking.messages import HOST
from cardpit_workers.worker import host_advice
from cardpit_workers.worker.scratch import scratch_folder

log = logging.getLogger(__name__)

PROBE_BOT = """
import ctypes, errno, os, socket

def refused(attempt):
    try:
        attempt()
    except OSError:
        return True

assert os.getuid() != 0 and refused(lambda: os.setresuid(0, 0, 0)), "a bot can become root"
assert refused(lambda: open({secret!r})), "a bot can read the data folder"
assert refused(lambda: open(os.__file__, "a")), "a bot can change its runtime"
assert refused(lambda: socket.socket(socket.AF_INET)), "a bot can open network sockets"
assert refused(lambda: os.fork() or os._exit(0)), "a bot can start processes"
assert not os.path.exists({host!r}), "a bot can see the host's files"
assert all(refused(lambda: os.fstat(n)) for n in range(3, 256)), "a bot inherits open files"
assert (os.getpid(), os.getpgrp()) in ((2, 1), (2, 2)), "a bot can signal other processes"
held = (ctypes.c_uint32 * 6)()
assert ctypes.CDLL(None).capget((ctypes.c_uint32 * 2)(0x20080522), held) == 0
assert not any(held), "a bot has capabilities"
open("probe.py", "a").close()

word, timeout = ctypes.c_int(), (ctypes.c_long * 2)()
futex = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name(b"futex")
ctypes.CDLL(None, use_errno=True).syscall(futex, ctypes.byref(word), 0, 0, timeout)
assert ctypes.get_errno() == errno.ETIMEDOUT, "the runner may not read a bot's futexes"
"""
PACKAGES_PROBE = f"""
import glob
listed = glob.glob("{SANDBOX_OPERATORS_PACKAGES}/*.dist-info")
assert listed and all(open(one + "/METADATA") for one in listed), "a bot cannot read the folder"
"""
PLAYER = """
from cardpit import Bot

class Probe(Bot):
    def act(self, turn):
        return turn.moves[0]
"""
WITHOUT_A_REFEREE = """
import os, traceback
try:
    exec({setup!r})
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
"""

PACKAGES_ADVICE = """\
Let every user read the folder (chmod -R a+rX), and keep it out of the data folder.
If it has numpy or protobuf, which replace Cardpit's own, install current versions."""


def sandbox_problem(data_dir: Path, packages: Path | None = None) -> str | None:
    """Plays a probe bot in the sandbox. Returns what is wrong and how to fix it, or None.

    It is then started afresh too, as the bots of other runtimes are.
    """
    if problem := host_advice.kernel_problem():
        return f"The sandbox does not work here: {problem}"
    checks = PROBE_BOT.format(secret=str(data_dir / "secret-key"), host=HOST)
    probe = f"{checks}import numpy\n"
    cause = _play_probe(probe + (PACKAGES_PROBE if packages else ""), data_dir, packages)
    if cause is None:
        if (cause := _start_probe("afresh", checks, data_dir)[0]) is None:
            return None
    elif packages and _play_probe(probe, data_dir) is None:
        return f"The sandbox does not work with CARDPIT_BOT_PACKAGES: {cause}\n{PACKAGES_ADVICE}"
    return f"The sandbox does not work here: {cause}\n{host_advice.advice(cause)}"


def why_not_forking(data_dir: Path, packages: Path | None = None) -> str | None:
    """Why Python bots start afresh here, which is slower, or None if they are forked."""
    failure, reason = _start_probe("forked", "", data_dir, packages)
    return failure or (reason and _error_in(reason))


def import_problem(name: str, data_dir: Path, packages: Path, memory: int) -> str | None:
    """Why a bot in the sandbox cannot import this module, or None if it can."""
    return _play_probe(f"import {name}", data_dir, packages, memory)


def _play_probe(
    setup: str, data_dir: Path, packages: Path | None = None, memory: int = Limits.memory
) -> str | None:
    """Plays a bot that first runs `setup`. Returns the error that ended it, if any."""
    with scratch_folder() as scratch:
        folder = scratch / "bot"
        folder.mkdir()
        (folder / "probe.py").write_text(setup + PLAYER)
        entrants = [JobEntrant("probe", folder=str(folder), entry="probe.py")]
        hidden = [str(data_dir)]
        job = Job("klondike", 1, {"max_moves": 1}, 1, "probe", entrants, str(scratch), hidden)
        try:
            job = replace(job, packages=str(packages or ""), memory=memory)
            report = run_job(job, isolated=True)  # a warm runner shows how the host used to be
        except RunnerFailed as failure:
            return _error_in(str(failure))
    fault = report.result.entrants[0].fault
    return _error_in(fault.detail) if fault else None


def _start_probe(
    start: str, setup: str, data_dir: Path, packages: Path | None = None
) -> tuple[str | None, str | None]:
    """Starts a bot that only runs `setup`. Returns any error, and why the bot was not forked."""
    with scratch_folder() as scratch:
        (entry := scratch / "bot/probe.py").parent.mkdir()
        entry.write_text(WITHOUT_A_REFEREE.format(setup=setup))
        module = "cardpit_workers.sandbox.start_probe"
        command = [sys.executable, "-P", "-m", module, start, str(entry), str(data_dir)]
        command.append(str(packages or ""))
        done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    if done.returncode:
        return _error_in(done.stderr or f"The probe exited with status {done.returncode}"), None
    failure, reason = json.loads(done.stdout)
    return failure and _error_in(failure), reason


def _error_in(text: str) -> str:
    """The last exception's line, which advice for a bot's author may follow, or the last line."""
    return str((re.findall(r"(?m)^[\w.]+Error\b.*", text) or text.strip().splitlines())[-1])


def working_runtimes(data_dir: Path, *, trust_bots: bool = False) -> dict[str, str]:
    """The version of each runtime that starts in the sandbox, or with `trust_bots` outside it."""
    versions, problems = check_runtimes(data_dir, trust_bots=trust_bots)
    for name, problem in problems.items():
        log.warning("The runtime %s is not offered, since it failed its test. %s", name, problem)
    return versions


def check_runtimes(
    data_dir: Path, *, trust_bots: bool = False
) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the version of each runtime that works, and the problem with each that does not."""
    mode = "trusted" if trust_bots else "sandboxed"
    command = [sys.executable, "-P", "-m", "cardpit_workers.sandbox.probes", mode, str(data_dir)]
    probes = subprocess.run(command, env=environment(), capture_output=True, text=True)
    if probes.returncode:
        return {}, dict.fromkeys(REGISTRY, probes.stderr.strip().rpartition("\n")[2])
    versions, problems = json.loads(probes.stdout)
    return versions, problems
