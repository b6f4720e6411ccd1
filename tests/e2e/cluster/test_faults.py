"""A cluster's parts and its network fail during tournaments and contests, and nothing is lost.

`faults/run.py` does the work, in PID, mount, IPC and network namespaces of its own. The kernel
ends all that is in them when this process ends, however it does. The seed fixes which faults come
in what order. Where each one lands is up to the machine.
"""

import os
import shutil
import subprocess
import sys

import pytest

from tests.e2e.cluster.faults.checks import ROOT
from tests.e2e.cluster.faults.kinds import FAULTS
from tests.e2e.servers import postgres_programs

PROGRAMS = "ip", "nft", "faketime", "unshare", "nsenter", "setpriv", "redis-server", "weed"
ROUNDS = 17
LOG_LINES = 40

ISOLATED = (
    *("setpriv", "--pdeathsig=KILL"),
    *("unshare", "--pid", "--kill-child", "--mount-proc", "--ipc", "--net"),
    # The shell stays as process 1, and reaps orphans. The servers' data goes with the mount.
    *("sh", "-c", 'mount -t tmpfs scratch /dev/shm && "$@"; exit $?', "sh"),
)


@pytest.fixture
def run_faults(tmp_path):
    """A function that takes the options of `faults/run.py`, and fails the test if that fails."""
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"Not installed: {', '.join(missing)}. See docs/cluster.md#tests")
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    probe = subprocess.run([*ISOLATED, "nft", "add table bridge probe"], capture_output=True)
    if probe.returncode:
        why = probe.stderr.decode().strip()
        pytest.skip(f"It needs root, to make namespaces and nftables rules in them: {why}")

    def run(**options):
        options |= {"seed": os.environ.get("CARDPIT_TEST_SEED", "1"), "scratch": "/dev/shm"}
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        command = *ISOLATED, sys.executable, "-m", "tests.e2e.cluster.faults.run", *flags
        failed = subprocess.call(command, cwd=tmp_path, env=_environment())
        for log in sorted(tmp_path.glob("*/*.log")) if failed else ():
            print(f"--- {log}", *log.read_text().splitlines()[-LOG_LINES:], sep="\n")
        assert not failed, f"The reason is in the captured stderr, and the logs are in {tmp_path}"

    return run


def _environment():
    """This one's, without any arena's settings, and without proxies, which are out of reach."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CARDPIT_", "DJANGO_")) and not name.lower().endswith("_proxy")
    }
    return kept | {"PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), kept.get("PYTHONPATH")]))}


@pytest.mark.starts_early
def test_one_fault_of_each_kind(run_faults):
    run_faults(faults=len(FAULTS), workers=3, entrants=4, format="single_elimination")


@pytest.mark.slow
@pytest.mark.very_slow
def test_hundreds_of_faults(run_faults):
    faults = int(os.environ.get("CARDPIT_TEST_FAULTS") or ROUNDS * len(FAULTS))
    run_faults(faults=faults, workers=5, entrants=32, format="double_elimination")
