"""What users wait for on `cardpit up`, in turns with the baseline, and its memory afterwards."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count

import httpx

from benchmarks import tournament
from benchmarks.arena import (
    LONGEST_WAIT_SECONDS,
    arena,
    megabytes,
    register,
    upload,
    wait_until_idle,
)
from benchmarks.speed.baseline.installation import CURRENT, baseline
from benchmarks.speed.baseline.rows import against_baseline, in_turns
from benchmarks.speed.report import Row
from tests.waiting import eventually

GAME, FIELD, NEWCOMERS, REACH = "hearts", 20, 3, 100
IDLE_SECONDS, POLL_SECONDS = 60, 0.5
CLASS = 200

_numbers = count()


def compare_ladders() -> Iterator[Row]:
    """The bots are all equal, so that no interval is cut short by standing clear of the rest."""
    with ExitStack() as stack:
        processes, clients = [], []
        for one in CURRENT, baseline():
            process, http = stack.enter_context(arena({}, one.python))
            for _ in range(FIELD - 1):
                _upload_as_a_new_user(http)
            wait_until_idle(http)
            processes.append(process)
            clients.append(http)
        seconds = in_turns(_seconds_to_settle, clients[0], clients[1], NEWCOMERS)
        work = f"From an upload to an interval within ±{REACH}, in a field of {FIELD}"
        yield against_baseline(work, seconds, "s", "at most", 0.5)
        time.sleep(IDLE_SECONDS)
        sizes = in_turns(megabytes, processes[0], processes[1], 1)
        yield against_baseline("An arena's memory after an idle minute", sizes, "MB", "at most", 1)


def compare_tournaments() -> Iterator[Row]:
    ours, theirs = (tournament.play(CLASS, one.python) for one in (CURRENT, baseline()))
    if faults := ours.faults + theirs.faults:
        raise RuntimeError(f"{faults} of the tournament's bots faulted")
    times = {"current": [ours.seconds / 60], "baseline": [theirs.seconds / 60]}
    row = against_baseline(f"A class's tournament of {CLASS}", times, "minutes", "at most", 0.6)
    uploads = (
        f"uploads through their trials {ours.upload_seconds:.0f} and {theirs.upload_seconds:.0f} s"
    )
    yield row._replace(
        source=f"{row.source}; {ours.matches} and {theirs.matches} matches; {uploads}"
    )


def _upload_as_a_new_user(http: httpx.Client) -> int:
    register(http, f"user{next(_numbers)}")
    return upload(http, "bot", GAME)


def _seconds_to_settle(http: httpx.Client) -> float:
    register(http, f"user{next(_numbers)}")
    began = time.monotonic()
    bot = upload(http, "bot", GAME)
    eventually(lambda: _has_settled(http, bot), LONGEST_WAIT_SECONDS, POLL_SECONDS)
    seconds = time.monotonic() - began
    http.patch(f"bots/{bot}/", json={"retired": True}).raise_for_status()
    wait_until_idle(http)
    return seconds


def _has_settled(http: httpx.Client, bot: int) -> bool:
    return any(
        row["bot"] == bot and row["low"] is not None and row["high"] - row["low"] <= 2 * REACH
        for row in tournament.all_pages(http, f"games/{GAME}/ratings/")
    )
