"""The runner's peak memory at the edge of the budget, between bots that drag tables out. For Linux.

Usage: python -m benchmarks.runner_memory [CASE ...]

A case ends once the first tables are in the record, since memory has then stopped growing.
"""

import re
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.runners import the_runner
from cardpit_engine.options import Value
from cardpit_workers.runner.job import Job, JobEntrant
from cardpit_workers.runner.process import run_job

BOT = """
from cardpit import Bot

class Mine(Bot):
    def act(self, turn):
        moves = [move for move in turn.moves if move not in ("fold", "resign")] or turn.moves
        return next((move for move in moves if move.startswith({preferred!r})), moves[-1])
"""


class Case(NamedTuple):
    game: str
    seats: int
    options: dict[str, Value]
    deals: int
    max_decisions: int
    tables: int
    """How many to wait for."""
    preferred: tuple[str, ...] = ()


DEEP: dict[str, Value] = {"hands": 1000, "stack": 10**9, "blinds": "50000/100000"}
CASES = {
    "raising": Case("texas_holdem", 2, DEEP, 32, 135_000, 1, ("raise",)),
    "calling": Case("texas_holdem", 10, {"hands": 1470}, 32, 200_000, 3, ("check", "call")),
    "all_in": Case("texas_holdem", 10, {"hands": 1470, "stack": 1}, 32, 200_000, 7),
    "klondike": Case("klondike", 1, {"max_moves": 10_000}, 64, 20_000, 30),
    "baccarat": Case("baccarat", 1, {"rounds": 10_000, "bankroll": 10**9}, 64, 20_000, 29),
}


class Enough(Exception):
    """Stops the runner."""


def peak_megabytes(case: Case) -> int:
    peak = 0

    def watch(done: int, *_: Any) -> None:
        nonlocal peak
        if not (runner := the_runner()):
            return
        status = Path(f"/proc/{runner.pid}/status").read_text()
        peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
        if done >= case.tables:
            raise Enough

    with TemporaryDirectory() as scratch, suppress(Enough):
        (folder := Path(scratch, "bot")).mkdir()
        (folder / "bot.py").write_text(BOT.format(preferred=case.preferred))
        bots = [JobEntrant(name, folder=str(folder), entry="bot.py") for name in "ab"]
        setup = case.game, case.seats, case.options, case.deals, "seed"
        job = Job(*setup, bots, scratch, [], trust_bots=True, max_decisions=case.max_decisions)
        run_job(job, watch, isolated=True)
    return peak // 1024


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        print(f"{name}: {peak_megabytes(CASES[name])} MB", flush=True)
