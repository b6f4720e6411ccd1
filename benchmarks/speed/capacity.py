"""What a match costs an arena apart from its play, at 2,000 bots and a million matches."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.arena import LONGEST_WAIT_SECONDS
from benchmarks.speed import history
from benchmarks.speed.report import Row
from benchmarks.speed.servers import Servers, cpu_seconds, stop_on_exit
from benchmarks.synthetic_data import GAME
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.models import Fit, Rating
from cardpit_arena.ratings.services import void_match
from cardpit_engine.game import new_game
from cardpit_workers.scheduler.matchmaker import Matchmaker
from tests.waiting import eventually

SLOTS, SECONDS = 16, 45
RENEWALS = 1000


def overheads(servers: Servers) -> Iterator[Row]:
    """The ladder runs flat out through the real scheduler, broker, task and database.

    The time runs from the end of one refit to the end of another, so that each is paid for whole.
    """
    use_an_unsettled_ladder(servers)
    worker = start_worker(servers, SLOTS, 0)
    with stop_on_exit(scheduler := servers.services.scheduler(), worker):
        parts = {
            "the scheduler, with its refits": scheduler.pid,
            "PostgreSQL": servers.postgres.pid,
            "Redis": servers.redis.pid,
            "a worker, apart from play": worker.pid,
        }
        began = _next_refit()
        finished = Match.objects.filter(status=Match.Status.FINISHED, pk__gt=history.MANY)
        before, spent = finished.count(), {name: cpu_seconds(pid) for name, pid in parts.items()}
        time.sleep(SECONDS)
        seconds = _next_refit() - began
        spent = {name: cpu_seconds(pid) - spent[name] for name, pid in parts.items()}
        matches = finished.count() - before
    yield Row("Ladder matches a second, if play took no time", f"{matches / seconds:.0f}")
    for name, cpu in spent.items():
        yield Row(f"A match's CPU time in {name}", f"{1000 * cpu / matches:.1f} ms")
    yield Row("A lease renewal's CPU time in PostgreSQL", f"{1000 * _renewal(servers):.1f} ms")


def use_an_unsettled_ladder(servers: Servers) -> None:
    """Has every bot in the larger arena ask for matches, however many earlier parts gave it."""
    servers.use(history.arenas(servers)[history.MANY])
    Rating.objects.update(matches=1)


def start_worker(servers: Servers, slots: int, match_seconds: float) -> Any:
    worker, _ = servers.services.start(
        *(sys.executable, "-m", "benchmarks.speed.sleeping_worker", str(match_seconds)),
        *("--slots", str(slots)),
        ready="is ready",
        CARDPIT_LOG_LEVEL="info",
        PYTHONPATH=str(Path(__file__).parents[2]),
        DJANGO_SETTINGS_MODULE=os.environ["DJANGO_SETTINGS_MODULE"],
    )
    return worker


def _next_refit() -> float:
    """Waits until a refit ends, and tells the time."""
    fits = Fit.objects.order_by("pk").values_list("sequence")
    before = list(fits.all())
    eventually(lambda: list(fits.all()) != before, LONGEST_WAIT_SECONDS, 0.5)
    return time.monotonic()


def _renewal(servers: Servers) -> float:
    match = next(Matchmaker().matches(), None)
    if not (claim := match and steps.claim(match.pk, "worker")):
        raise RuntimeError("there was no match to claim")
    view, before = new_game(GAME).view(None), cpu_seconds(servers.postgres.pid)
    for done in range(RENEWALS):
        steps.renew(claim, done, RENEWALS, {"zones": view.zones, "facts": view.facts})
    spent = cpu_seconds(servers.postgres.pid) - before
    void_match(claim.match_id)
    return spent / RENEWALS
