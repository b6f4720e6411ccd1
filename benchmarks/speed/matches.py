"""Whole matches as a worker plays them: a runner, sandboxed Python bots, clocks and a record."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, process_time
from typing import Any

import psutil

from benchmarks.runners import the_runner
from benchmarks.speed import peers
from benchmarks.speed.playing import HOLDEM
from benchmarks.speed.report import Row
from benchmarks.speed.servers import cpu_seconds
from benchmarks.speed.slices import Ratio, Work
from cardpit_engine.catalog import rules_for
from cardpit_engine.matches.setups import Setup
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.pool import runners
from cardpit_workers.runner.process import run_job

HOLDEM_BOT = JobEntrant("bot", folder=str(Path(__file__).parent), entry="holdem_bot.py")
ANY_BOT = JobEntrant("bot", folder=str(Path(__file__).parents[2] / "examples"), entry="cautious.py")
HOLDEM_DEALS = 390  # a little over 100,000 decisions
ROUNDS, STARTS = 3, 11
SLICE_SECONDS = 0.5
BYTES_A_DECISION = 25


@dataclass(frozen=True)
class Cost:
    decisions: int
    seconds: float
    cpu_seconds: float
    """Of this process, the runner, the sandboxes and the bots."""
    runner_bytes: int
    """Its peak resident memory."""
    record_bytes: int


def play(
    game: str,
    bots: list[JobEntrant],
    deals: int,
    options: Mapping[str, Any],
    on_progress: Callable[[], None] = lambda: None,
) -> Cost:
    setup, peak = Setup.from_ladder(game, len(bots), options=options), 0

    def watch(*_: object) -> None:
        nonlocal peak
        if runner := the_runner():
            with suppress(OSError, IndexError):  # it has just gone
                status = Path(f"/proc/{runner.pid}/status").read_text()
                peak = 1024 * int(status.split("VmHWM:")[1].split()[0])
        on_progress()

    with TemporaryDirectory() as scratch:
        job = Job(game, setup.seats, dict(setup.options), deals, "bench", bots, scratch, [])
        began, cpu = monotonic(), cpu_seconds(os.getpid())
        result = run_job(job, watch).result
        seconds, cpu = monotonic() - began, cpu_seconds(os.getpid()) - cpu
        if faults := [one.fault for one in result.entrants if one.fault]:
            raise RuntimeError(f"a benchmark's bot faulted: {faults}")
        return Cost(result.decisions, seconds, cpu, peak, job.record.stat().st_size)


def interleaved_with_peer(
    match: Callable[[Callable[[], None]], Cost], peer: Work
) -> tuple[Cost, float]:
    """Freezes the match again and again while the peer works. Gives the peer's rate too."""
    units, cpu, frozen, due = 0, 0.0, 0.0, 0.0

    def run_peer_slice() -> None:
        nonlocal units, cpu, frozen, due
        if (since := monotonic()) >= due:
            with _frozen(psutil.Process().children(recursive=True)):
                began = process_time()
                units += peer()
                cpu += process_time() - began
            frozen, due = frozen + monotonic() - since, monotonic() + SLICE_SECONDS

    cost = match(run_peer_slice)
    ours = replace(cost, seconds=cost.seconds - frozen, cpu_seconds=cost.cpu_seconds - cpu)
    return ours, units / cpu


def whole_match() -> Iterator[Row]:
    peer = peers.kaggle_match()
    peer()
    with _on_one_core():
        rounds = [
            interleaved_with_peer(partial(_holdem, HOLDEM_DEALS), peer) for _ in range(ROUNDS)
        ]
    ours = [cost.decisions / cost.cpu_seconds for cost, _ in rounds]
    theirs = [rate for _, rate in rounds]
    ratio = Ratio.of(ours, theirs)
    work = f"A hold'em match of {rounds[0][0].decisions:,} decisions against kaggle-environments"
    rates = f"{median(ours):,.0f} and {median(theirs):,.0f} decisions/s"
    yield Row(work, str(ratio), source=rates)


def fixed_cost() -> Iterator[Row]:
    costs = [play("texas_holdem", [HOLDEM_BOT] * 2, 1, {"hands": 1}) for _ in range(STARTS)]
    times = sorted(cost.seconds for cost in costs)
    figure = f"{median(times):.2f} s ({times[0]:.2f} to {times[-1]:.2f})"
    cpu = f"{median(cost.cpu_seconds for cost in costs):.2f} CPU-s"
    yield Row("Fixed cost of a heads-up match", figure, "at most 1 s", median(times) <= 1, cpu)


def longer_matches() -> Iterator[Row]:
    """A ladder match, and one with ten times its deal sets."""
    for game, match in {"texas_holdem": _holdem, "hearts": _hearts}.items():
        name, deals = rules_for(game).name, rules_for(game).ladder.deals
        short, long = (_in_a_new_runner(match, count) for count in (deals, 10 * deals))
        work = f"{name}, {long.decisions:,} decisions against {short.decisions:,}"
        time, memory = long.seconds / short.seconds, long.runner_bytes / short.runner_bytes
        times = f"{long.seconds:.1f} and {short.seconds:.1f} s"
        sizes = f"{long.runner_bytes / 2**20:.0f} and {short.runner_bytes / 2**20:.0f} MB"
        yield Row(f"{work}: time", f"{time:.1f}x", "at most 11x", time <= 11, times)
        yield Row(f"{work}: memory", f"{memory:.2f}x", "at most 1.3x", memory <= 1.3, sizes)
        size = long.record_bytes / long.decisions
        target, met = f"under {BYTES_A_DECISION}", size < BYTES_A_DECISION
        yield Row(f"{name}'s record, in bytes a decision", f"{size:.1f}", target, met)


def _in_a_new_runner(match: Callable[[int], Cost], deals: int) -> Cost:
    """So that the peak memory is this match's own."""
    runners.close()
    return match(deals)


def _holdem(deals: int, on_progress: Callable[[], None] = lambda: None) -> Cost:
    return play("texas_holdem", [HOLDEM_BOT] * 2, deals, HOLDEM, on_progress)


def _hearts(deals: int) -> Cost:
    return play("hearts", [ANY_BOT] * 2, deals, {})


@contextmanager
def _frozen(family: list[psutil.Process]) -> Iterator[None]:
    """The runner stops first and starts last, so that it never sees a bot asleep."""
    try:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in reversed(family):
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def _on_one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    runners.close()  # only new ones inherit it
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
        runners.close()
