"""The rights that each deployment gives a worker are enough to fork its bots."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.deploy import config_files
from tests.deploy.confining import confined
from tests.workers.hosts import two_seats

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="it lists the calls")


@pytest.mark.parametrize(
    "read",
    [config_files.from_compose, pytest.param(config_files.from_systemd, marks=needs_systemd)],
)
def test_python_bots_are_forked_under_the_workers_filter(read, tmp_path):
    command = [sys.executable, "-B", two_seats.__file__]
    done = subprocess.run(
        confined(command, read("worker").seccomp, tmp_path),
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert [seat["why_not_forking"] for seat in json.loads(done.stdout)] == [None, None]
