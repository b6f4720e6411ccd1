"""Matches and the engine, in turns with the baseline."""

from collections.abc import Iterator
from functools import partial

import psutil

from benchmarks.speed.baseline.installation import CURRENT, Probe, baseline
from benchmarks.speed.baseline.rows import against_baseline, in_turns
from benchmarks.speed.matches import HOLDEM_DEALS
from benchmarks.speed.playing import HOLDEM
from benchmarks.speed.report import Row
from cardpit_engine.catalog import rules_for

ROUNDS, LONG_ROUNDS, ENGINE_ROUNDS = 7, 3, 25
LADDER_MATCHES, SHORT_MATCHES = 3, 10
BOTS = {"texas_holdem": "HOLDEM_BOT", "hearts": "ANY_BOT"}
ENGINE_GAMES = "texas_holdem", "hearts", "bridge", "gin_rummy"


def compare_matches() -> Iterator[Row]:
    with CURRENT.probe() as ours, baseline().probe() as theirs:
        for game in BOTS:
            if (setup := ours("ladder", game)) != theirs("ladder", game):
                raise RuntimeError(f"{game}'s ladder now plays {setup}, unlike the baseline's")
            costs = in_turns(partial(_ladder_match, game), ours, theirs, ROUNDS)
            work = f"CPU time of a ladder match in {rules_for(game).name}"
            yield against_baseline(work, costs, "s", "at most", 0.6)
        costs = in_turns(_fixed_cost, ours, theirs, ROUNDS)
        yield against_baseline("The fixed cost of a match", costs, "CPU-s", "at most", 0.35)
        rates = in_turns(_long_match, ours, theirs, LONG_ROUNDS)
        work = "Decisions a CPU-second in a long hold'em match"
        yield against_baseline(work, rates, "decisions/s", "at least", 1.4)


def compare_engines() -> Iterator[Row]:
    with CURRENT.probe() as ours, baseline().probe() as theirs:
        for game in ENGINE_GAMES:
            rates = in_turns(partial(_engine_rate, game), ours, theirs, ENGINE_ROUNDS)
            work = f"The engine alone in {rules_for(game).name}"
            yield against_baseline(work, rates, "decisions/s", "at least", 1)


def _engine_rate(game: str, probe: Probe) -> float:
    return float(probe("engine_rate", game))


def _ladder_match(game: str, probe: Probe) -> float:
    return _play(probe, game, None, {}, LADDER_MATCHES)[0] / LADDER_MATCHES


def _fixed_cost(probe: Probe) -> float:
    return _play(probe, "texas_holdem", 1, {"hands": 1}, SHORT_MATCHES)[0] / SHORT_MATCHES


def _long_match(probe: Probe) -> float:
    seconds, decisions = _play(probe, "texas_holdem", HOLDEM_DEALS, HOLDEM, 1)
    return decisions / seconds


def _play(
    probe: Probe, game: str, deals: int | None, options: object, count: int
) -> tuple[float, int]:
    """The CPU time and the decisions of matches that follow another, as on a busy worker."""
    probe("play", game, BOTS[game], 1, {}, 1)
    began = _machines_cpu_seconds()
    decisions = probe("play", game, BOTS[game], deals, options, count)
    return _machines_cpu_seconds() - began, decisions


def _machines_cpu_seconds() -> float:
    """Of every process and the kernel, which takes a sandbox down in threads of its own."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq
