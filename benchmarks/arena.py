"""What an arena costs: `python benchmarks/arena.py`. Run it on an otherwise idle machine."""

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
from typing import Any

import httpx
import psutil

EXAMPLES = Path(__file__).parents[1] / "examples"
BOT = (EXAMPLES / "cautious.py").read_bytes()
ARENAS = 3


@contextmanager
def arena(settings: Mapping[str, str]) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "cardpit", "up", "--port", "0", "--data-dir", data]
        env = {**os.environ, **settings}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            (address,) = re.findall(r"http://\S+", process.stdout.readline())
            http = httpx.Client(base_url=f"{address}api/v1/", timeout=60, trust_env=False)
            user = {"username": "bench", "password": "nine of hearts"}
            token = http.post("auth/register/", json=user).json()["token"]
            http.headers["Authorization"] = f"Bearer {token}"
            try:
                yield psutil.Process(process.pid), http
            finally:
                process.terminate()


def upload(http: httpx.Client, name: str, game: str) -> int:
    reply = http.post("bots/", data={"name": name, "games": game}, files={"file": ("bot.py", BOT)})
    return int(reply.json()["id"])


def wait_for(http: httpx.Client, path: str, field: str, every: float = 0.2) -> Any:
    while not (found := http.get(path).json())[field]:
        time.sleep(every)
    return found


def upload_to_elo() -> tuple[float, float]:
    """Seconds from an upload to its first Elo, and the megabytes held when idle afterwards."""
    with arena({}) as (process, http):
        began = time.monotonic()
        bot = upload(http, "first", "hearts")
        wait_for(http, "games/hearts/ratings/", "results")
        seconds = time.monotonic() - began
        http.patch(f"bots/{bot}/", json={"retired": True})
        while any(
            http.get(f"matches/?status={s}").json()["results"] for s in ("queued", "running")
        ):
            time.sleep(0.5)
        family = [process, *process.children(recursive=True)]
        return seconds, sum(one.memory_info().rss for one in family) / 2**20


def main() -> None:
    seconds, megabytes = zip(*(upload_to_elo() for _ in range(ARENAS)), strict=True)
    print(f"Upload to first Hearts Elo: {median(seconds):.1f} s (worst {max(seconds):.1f})")
    print(f"Idle arena after its matches: {max(megabytes):.0f} MB")


if __name__ == "__main__":
    main()
