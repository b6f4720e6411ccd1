"""The time from launching a Python bot in the sandbox to its first message. For Linux.

Usage: python -m benchmarks.sandbox_start
"""

import resource
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from cardpit.referee.player_factory import PlayerFactory
from cardpit.referee.processes import Program
from cardpit_engine.matches.setups import Setup
from cardpit_workers.sandbox.bubblewrap import Sandbox

RUNS = 20
BOT = Path(__file__).parents[1] / "examples/cautious.py"
OTHER_FILES = {
    "None": [],
    "100 of 10 KB": [10_000] * 100,
    "One of 10 MB": [10**7],
    "One of 150 MB": [150 * 10**6],
    "9,999 of 20 KB": [20_000] * 9999,
}


def measure(program: Program, scratch: Path, *, forked: bool) -> tuple[float, float]:
    """The median wait until the bot is ready, and the mean CPU time of every process for a start.

    The CPU time of a parent and its children is known once it has ended. So this is the
    difference between a sandbox that starts one bot and a sandbox that starts RUNS more.
    """
    _, first = start_bots(program, scratch, 1, forked=forked)
    waits, total = start_bots(program, scratch, 1 + RUNS, forked=forked)
    return median(waits[1:]), (total - first) / RUNS


def start_bots(
    program: Program, scratch: Path, count: int, *, forked: bool
) -> tuple[list[float], float]:
    """Returns the wait for each, and the CPU time of all."""
    waits, cpu = [], cpu_seconds()
    with closing(Sandbox([])) as sandbox:
        sandbox.why_not_forking = None if forked else "to compare"
        factory = PlayerFactory(Setup.from_ladder("klondike", 1, seed="start"), sandbox)
        for _ in range(count):
            started = time.perf_counter()
            with closing(factory.player(program, scratch / "socket")) as player:
                player.wait_until_ready()
                waits.append(time.perf_counter() - started)
            (scratch / "socket").unlink(missing_ok=True)
    if forked and sandbox.why_not_forking:
        raise SystemExit(f"Bots cannot be forked here: {sandbox.why_not_forking}")
    return waits, cpu_seconds() - cpu


def cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    print("| Files beside the bot | Wait, forked | CPU time | Wait, afresh | CPU time |")
    print("|---|--:|--:|--:|--:|")
    for name, sizes in OTHER_FILES.items():
        with TemporaryDirectory() as scratch:
            (folder := Path(scratch, "bot")).mkdir()
            (folder / "bot.py").write_bytes(BOT.read_bytes())
            program = Program(folder, "bot.py")
            start_bots(program, Path(scratch), 1, forked=True)  # for our own imports
            for number, size in enumerate(sizes):
                (folder / str(number)).write_bytes(bytes(size))
            pairs = [measure(program, Path(scratch), forked=forked) for forked in (True, False)]
        figures = (f"{seconds * 1000:.0f} ms" for pair in pairs for seconds in pair)
        print(f"| {name} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
