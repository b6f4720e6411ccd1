"""Does measured work in either installation. Each line of input is a call, and gets one answer.

It runs as a script, and imports that installation's own modules, by names that both have.
"""

import json
import secrets
import sys
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stdout
from functools import cache
from importlib import import_module
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.playing import random_play
from benchmarks.speed.slices import Slice, for_seconds
from cardpit_engine.catalog import rules_for

ENGINE_SECONDS = 0.1
AT_EXIT = ExitStack()


def play(game: str, bot: str, deals: int | None, options: Mapping[str, Any], count: int) -> int:
    """Plays matches of two sandboxed bots as a worker does, and returns their decisions."""
    own, decisions = import_module("benchmarks.speed.matches"), 0
    setup, bots = own.Setup.from_ladder(game, 2, options=options), [getattr(own, bot)] * 2
    for _ in range(count):
        with TemporaryDirectory() as scratch:
            fields = game, setup.seats, dict(setup.options), deals or setup.deals
            result = own.run_job(own.Job(*fields, secrets.token_hex(), bots, scratch, [])).result
        if faults := [one.fault for one in result.entrants if one.fault]:
            raise RuntimeError(f"a benchmark's bot faulted: {faults}")
        decisions += result.decisions
    return decisions


def ladder(game: str) -> str:
    """How much play a ladder match has."""
    setup = rules_for(game).ladder
    return f"{setup.deals} deal sets at {setup.seats} seats with {dict(setup.options)}"


def engine_rate(game: str) -> float:
    """Decisions a CPU-second of random play, in the game's ladder set-up."""
    return _random_play(game)()


@cache
def _random_play(game: str) -> Slice:
    ladder = rules_for(game).ladder
    return for_seconds(random_play(game, ladder.seats, dict(ladder.options)), ENGINE_SECONDS)


def overheads() -> dict[str, str]:
    """The figures of this installation's `capacity`, by the name of their rows."""
    servers = _servers()
    rows = import_module("benchmarks.speed.capacity").overheads(servers)
    return {row.work: row.figure for row in rows}


@cache
def _servers() -> object:
    return AT_EXIT.enter_context(import_module("benchmarks.speed.servers").running())


if __name__ == "__main__":
    with AT_EXIT:
        for name, *arguments in map(json.loads, sys.stdin):
            with redirect_stdout(sys.stderr):
                answer = globals()[name](*arguments)
            print(json.dumps(answer), flush=True)
