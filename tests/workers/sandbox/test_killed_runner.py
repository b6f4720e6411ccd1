"""A bot dies with its runner, however early that is killed."""

import signal
import subprocess
import sys

import psutil

from tests.waiting import eventually

KILLED_WHILE_FILLING = """
import os, signal, sys
from pathlib import Path
from cardpit.referee.processes import Program
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox.bot_folder import BotFolder
from cardpit_workers.sandbox.bubblewrap import Sandbox

def fill_and_die(folder, target, fill=BotFolder.fill):
    fill(folder, target)
    print(sys._getframe(1).f_locals["self"].pid, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)

BotFolder.fill, folder = fill_and_die, Path(sys.argv[1])
Sandbox([])(Program(folder / "bot", "spin", None, "native"), folder / "socket", Limits())
"""


def test_a_bot_does_not_start_if_its_runner_is_killed_while_its_folder_is_filled(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "socket").touch()
    build = ["gcc", "-x", "c", "-", "-o", tmp_path / "bot/spin"]
    subprocess.run(build, input=b"int pause(void); int main(void) { pause(); }", check=True)
    runner = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_FILLING, tmp_path], capture_output=True, text=True
    )
    assert runner.returncode == -signal.SIGKILL, runner.stderr

    def has_ended():
        try:
            return psutil.Process(int(runner.stdout)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    try:
        eventually(has_ended, timeout=10)
    finally:
        if not has_ended():
            psutil.Process(int(runner.stdout)).kill()
