"""A bot dies with its runner, however early that is killed."""

import signal
import subprocess
import sys

import psutil

from tests import bots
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
KILLED_IN_PLAY = """
import os, psutil, signal, sys, time
from pathlib import Path
from cardpit.referee.processes import Program
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox.bubblewrap import Sandbox

folder, sandbox = Path(sys.argv[1]), Sandbox([])
bot = sandbox(Program(folder / "bot", "bot.py"), folder / "socket", Limits())
while not str(bot.output) and bot.exit_status(0.01) is None:
    pass
assert (str(bot.output)[:4], sandbox.why_not_forking) == ("here", None)
print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


def check_all_end_with(script, folder):
    """Runs a runner that prints some pids and is killed. Returns how many there were."""
    (folder / "socket").touch()
    runner = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
    assert runner.returncode == -signal.SIGKILL, runner.stderr
    pids = [int(pid) for pid in runner.stdout.split()]
    try:
        eventually(lambda: all(map(has_ended, pids)), timeout=10)
    finally:
        for pid in pids:
            if not has_ended(pid):
                psutil.Process(pid).kill()
    return len(pids)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_forked_bot_and_its_parent_die_with_their_runner(tmp_path):
    bots.write(tmp_path / "bot", "import time; print('here'); time.sleep(600)")
    assert check_all_end_with(KILLED_IN_PLAY, tmp_path) == 4, "bwrap, the parent, init and the bot"


def test_a_bot_does_not_start_if_its_runner_is_killed_while_its_folder_is_filled(tmp_path):
    (tmp_path / "bot").mkdir()
    build = ["gcc", "-x", "c", "-", "-o", tmp_path / "bot/spin"]
    subprocess.run(build, input=b"int pause(void); int main(void) { pause(); }", check=True)
    assert check_all_end_with(KILLED_WHILE_FILLING, tmp_path) == 1
