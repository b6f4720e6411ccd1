"""How bots are measured on macOS and Windows. psutil gives the same figures here."""

import json
import subprocess
import sys

from cardpit.referee.system.usage import STILL_POLLS_BEFORE_IDLE, Usage
from tests import bots

WORKS_THEN_WAITS = """
import time
kept = b"x" * 2**26
while time.process_time() < 0.2: pass
print(flush=True)
input()
"""
AS_ON_MACOS = """
import psutil, subprocess, sys, sysconfig
sysconfig.get_config_vars()
sys.platform, subprocess._USE_VFORK = "darwin", False
from cardpit.cli import main
try:
    main()
finally:
    assert "cardpit.referee.system.procfs" not in sys.modules
"""


def test_processes_are_added_up_and_their_time_outlasts_them():
    command, pipe = [sys.executable, "-S", "-c", WORKS_THEN_WAITS], subprocess.PIPE
    processes = [subprocess.Popen(command, stdin=pipe, stdout=pipe) for _ in range(2)]
    usage = Usage(lambda: [process.pid for process in processes])
    for process in processes:
        process.stdout.readline()
    seconds, resident = usage.cpu_seconds(), usage.resident_bytes()
    for process in processes:
        process.communicate(b"\n")
    assert seconds > 0.35
    assert resident > 2**27
    assert (usage.cpu_seconds(), usage.resident_bytes()) == (seconds, 0)


def test_a_clock_that_moves_in_steps_is_not_idle_until_it_stops(monkeypatch):
    steps = [poll // 4 for poll in range(40)]
    readings = iter(steps + steps[-1:] * STILL_POLLS_BEFORE_IDLE)
    usage = Usage(list)
    monkeypatch.setattr(usage, "cpu_seconds", lambda: next(readings))
    assert not any(usage.poll_is_idle() for _ in steps)
    assert [usage.poll_is_idle() for _ in range(STILL_POLLS_BEFORE_IDLE)][-1]


def test_the_code_for_macos_plays_a_match_and_stops_a_busy_bot(tmp_path):
    busy = bots.write(tmp_path / "busy", bots.source("while True: pass"))
    fine = bots.write(tmp_path / "fine", bots.source())
    play = ["play", "klondike", busy, fine, "--deals", "1", "--option", "max_moves=20", "--json"]
    done = subprocess.run([sys.executable, "-P", "-c", AS_ON_MACOS, *play], capture_output=True)
    assert done.stderr == b""
    faults = [one["fault"] for one in json.loads(done.stdout)["entrants"]]
    assert "s of CPU time" in faults[0]["detail"]
    assert faults[1] is None
