"""`cardpit up` is killed, or its disk fills up, and nothing is lost."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
import pytest

from tests import bots
from tests.e2e.arenas import BIN, User
from tests.runners import busy_runners
from tests.waiting import eventually, is_gone

# It sleeps once. Sleeping at every table of a ladder match would be a timeout of its own making.
SLEEPING_BOT = bots.source("time.sleep(next(naps, 0)); return 'resign'", "naps = iter([2])")
LARGE_BOT = bots.CAUTIOUS + "#" * 2**23
# A disk that only this arena sees, and that goes when it does.
UNSHARE = "unshare", "--map-root-user", "--mount"
MOUNT = 'mount -t tmpfs -o size=192m cardpit "$0" && exec "$@"'


def start_a_trial(user, arena):
    bot = user.upload(SLEEPING_BOT, ["klondike"])
    eventually(lambda: any(runner.children() for runner in busy_runners(arena.pid)))
    return bot


def check_recovered(user, address, bot):
    assert user.verdict(bot)["status"] == "ready"
    assert user.http.get("matches/1/record/").is_success
    assert not user.matches("status=void")
    # A worker notes its lost attempt when it next tries the database, which may be after the trial.
    lost = re.compile(r'cardpit_lost_attempts_total{cause="outage"} [1-9]')
    page = f"{address}metrics"
    metrics = eventually(lambda: lost.search(httpx.get(page, trust_env=False).text)).string
    assert not re.search(r"cardpit_faults_total.* [1-9]", metrics)
    assert 'cardpit_lost_attempts_total{cause="failure"} 0.0' in metrics


def test_sigkill_orphans_nothing_and_the_match_is_played_again(services):
    arena, address = services.up()
    user = User(address)
    bot = start_a_trial(user, arena)
    descendants = psutil.Process(arena.pid).children(recursive=True)
    arena.kill()
    eventually(lambda: all(map(is_gone, descendants)))
    arena.wait()
    services.up("--port", str(httpx.URL(address).port))
    check_recovered(user, address, bot)


@pytest.fixture
def disk():
    with TemporaryDirectory(dir="/tmp") as folder:
        tried = subprocess.run([*UNSHARE, "sh", "-c", MOUNT, folder, "true"], capture_output=True)
        if tried.returncode:
            pytest.skip(f"cannot mount a tmpfs in a namespace: {tried.stderr.decode().strip()}")
        yield folder


def fill(path):
    with path.open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(2**20))
    assert os.statvfs(path).f_bfree == 0


def test_a_full_disk_only_delays_matches_and_uploads(services, disk):
    # The sandbox needs more users than the one that this namespace has.
    up = BIN / "cardpit", "up", "--port", "0", "--trust-bots", "--data-dir", f"{disk}/data"
    command = *UNSHARE, "sh", "-c", MOUNT, disk, *up
    arena, found = services.start(*command, ready=r"(http://\S+/)\n", TMPDIR=disk)
    user = User(address := found[1])
    bot = start_a_trial(user, arena)

    filler = Path(f"/proc/{arena.pid}/root{disk}/filler")
    (runner,) = eventually(lambda: busy_runners(arena.pid))
    runner.suspend()  # so that the match cannot end while the disk is filling
    fill(filler)
    runner.resume()
    eventually(lambda: "takes no matches for now" in arena.log.read_text())
    eventually(lambda: "it will be played again" in arena.log.read_text())
    # The match has left some room behind, and so has SQLite's log. This upload needs more.
    fill(filler)
    upload = {"data": {"name": "late", "games": ["golf"]}, "files": {"file": ("b.py", LARGE_BOT)}}
    refused = user.http.post("bots/", **upload)
    assert (refused.status_code, refused.json()["errors"][0]["code"]) == (503, "unavailable")

    filler.unlink()
    check_recovered(user, address, bot)
    assert user.verdict(user.upload(bots.CAUTIOUS, ["golf"], "late"))["status"] == "ready"
