"""What an arena costs: `python -m benchmarks.arena`. Run it on an otherwise idle machine."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import psutil

from tests.waiting import eventually

EXAMPLES = Path(__file__).parents[1] / "examples"
BOT = (EXAMPLES / "cautious.py").read_bytes()
ARENAS = 3
QUIET_SECONDS, LONGEST_WAIT_SECONDS = 6, 3600
UNFINISHED = "queued", "running"


@contextmanager
def arena(
    settings: Mapping[str, str], python: str | Path = sys.executable
) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    with TemporaryDirectory() as data:
        command = [python, "-P", "-m", "cardpit", "up", "--port", "0", "--data-dir", data]
        env = {**os.environ, **settings}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            (address,) = re.findall(r"http://\S+", process.stdout.readline())
            http = httpx.Client(base_url=f"{address}api/v1/", timeout=60, trust_env=False)
            try:
                register(http, "bench")
                yield psutil.Process(process.pid), http
            finally:
                process.terminate()


def register(http: httpx.Client, name: str) -> None:
    """Makes the client a new user."""
    user = {"username": name, "password": "nine of hearts"}
    token = http.post("auth/register/", json=user).raise_for_status().json()["token"]
    http.headers["Authorization"] = f"Bearer {token}"


def upload(http: httpx.Client, name: str, game: str) -> int:
    reply = http.post("bots/", data={"name": name, "games": game}, files={"file": ("bot.py", BOT)})
    return int(reply.raise_for_status().json()["id"])


def wait_for(http: httpx.Client, path: str, field: str, every: float = 0.2) -> None:
    eventually(lambda: http.get(path).json()[field], LONGEST_WAIT_SECONDS, every)


def wait_until_idle(http: httpx.Client) -> None:
    """Waits until no match is left, and no new one has come of the last results' fit."""

    def stays_idle() -> bool:
        newest = http.get("matches/").json()["results"][:1]
        time.sleep(QUIET_SECONDS)
        left = (http.get(f"matches/?status={one}").json()["results"] for one in UNFINISHED)
        return not any(left) and newest == http.get("matches/").json()["results"][:1]

    eventually(stays_idle, LONGEST_WAIT_SECONDS, 0)


def megabytes(process: psutil.Process) -> float:
    """The resident memory of a process and all its descendants."""
    family = [process, *process.children(recursive=True)]
    return float(sum(one.memory_info().rss for one in family)) / 2**20


def seconds_to_first_elo() -> float:
    with arena({}) as (_, http):
        began = time.monotonic()
        upload(http, "first", "hearts")
        wait_for(http, "games/hearts/ratings/", "results")
        return time.monotonic() - began


def main() -> None:
    seconds = [seconds_to_first_elo() for _ in range(ARENAS)]
    print(f"Upload to first Hearts Elo: {median(seconds):.1f} s (worst {max(seconds):.1f})")


if __name__ == "__main__":
    main()
