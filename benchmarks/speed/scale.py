"""Times an arena's pages, matchmaking, results and refits at 100,000 and 1,000,000 matches."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from statistics import median, quantiles
from time import monotonic

import httpx
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.speed import history
from benchmarks.speed.history import BOTS, FEW, MANY
from benchmarks.speed.report import Row
from benchmarks.speed.servers import Servers, stop_on_exit
from benchmarks.speed.slices import Ratio, alternate
from benchmarks.synthetic_data import GAME
from cardpit_arena.lifecycle import steps
from cardpit_arena.ratings.fitting import refit
from cardpit_arena.ratings.ladders import Ladder
from cardpit_workers.scheduler.matchmaker import Matchmaker

BOT = BOTS // 2  # one of middling strength
PAGES = {
    "Leaderboard": f"/games/{GAME}/",
    "Leaderboard, API": f"/api/v1/games/{GAME}/ratings/",
    "Match list": "/matches/",
    "Match list, API": f"/api/v1/matches/?game={GAME}",
    "A bot's page": f"/bots/{BOT}/",
    "A bot's match list": f"/matches/?bot={BOT}",
    "A bot's match list, API": f"/api/v1/matches/?bot={BOT}",
    "Metrics": "/metrics",
    "Bracket": "/tournaments/1/",
    "Bracket, after a change": "/tournaments/1/?view={unique}",
    "Bracket, API": "/api/v1/tournaments/1/bracket/",
}
ROUNDS, REQUESTS_PER_ROUND = 10, 10
SLOWDOWN, P95_SECONDS, REFIT_SECONDS = 2, 0.1, 5

Times = dict[int, list[float]]
"""For each size of arena, how long the work took every time."""


def pages(servers: Servers) -> Iterator[Row]:
    """Times each page over HTTP from `cardpit web`, in wall time, at both sizes of arena."""
    databases, webs, addresses = history.arenas(servers), [], {}
    for size, database in databases.items():
        servers.use(database)
        web, addresses[size] = servers.services.web()
        webs.append(web)

    def fetch(path: str, size: int) -> list[float]:
        def get() -> None:
            address = addresses[size] + path[1:].format(unique=next(numbers))
            http.get(address).raise_for_status()

        return [_timed(get) for _ in range(REQUESTS_PER_ROUND)]

    numbers = count()
    with stop_on_exit(*webs), httpx.Client(trust_env=False, timeout=60) as http:
        for name, path in PAGES.items():
            ratio, times = _compare(partial(fetch, path), ROUNDS)
            few, many = (_queries(servers, databases[size], path) for size in (FEW, MANY))
            p95 = quantiles(times[MANY], n=20)[-1]
            met = ratio.middle <= SLOWDOWN and p95 < P95_SECONDS and few == many
            figure, target = f"{ratio}; p95 {1000 * p95:.0f} ms", f"{SLOWDOWN}x; 100 ms"
            yield Row(name, figure, target, met, f"{_medians(times)}; {many} and {few} queries")


def ratings(servers: Servers) -> Iterator[Row]:
    databases, matchmaker = history.arenas(servers), Matchmaker()
    picked: dict[int, list[int]] = {size: [] for size in databases}

    def pick(size: int) -> None:
        if (match := next(matchmaker.matches(), None)) is None:
            raise RuntimeError("the ladder has settled")
        picked[size].append(match.pk)

    def record(size: int) -> None:
        history.record_a_result(steps.claim(picked[size].pop(), "worker"))

    def on_its_database(work: Callable[[int], object], times: int, size: int) -> list[float]:
        servers.use(databases[size])
        return [_timed(partial(work, size)) for _ in range(times)]

    for name, work in ("Picking a match", pick), ("Claiming it and recording its result", record):
        ratio, times = _compare(partial(on_its_database, work, REQUESTS_PER_ROUND), ROUNDS)
        yield Row(name, str(ratio), f"{SLOWDOWN}x", ratio.middle <= SLOWDOWN, _medians(times))
    _, times = _compare(partial(on_its_database, lambda _: refit(Ladder.for_game(GAME)), 1), 3)
    worst = max(times[MANY])
    target, met = f"{REFIT_SECONDS} s", worst < REFIT_SECONDS
    yield Row("The slowest refit", f"{worst:.1f} s", target, met, _medians(times))


def _compare(work: Callable[[int], list[float]], rounds: int) -> tuple[Ratio, Times]:
    """A first round warms the caches, and does not count."""
    times: Times = {MANY: [], FEW: []}

    def median_time(size: int) -> float:
        times[size] += (latest := work(size))
        return median(latest)

    for size in times:
        work(size)
    many, few = alternate(
        {str(size): partial(median_time, size) for size in times}, rounds
    ).values()
    return Ratio.of(many, few), times


def _timed(work: Callable[[], object]) -> float:
    began = monotonic()
    work()
    return monotonic() - began


def _medians(times: Times) -> str:
    return f"{1000 * median(times[MANY]):,.0f} and {1000 * median(times[FEW]):,.0f} ms"


def _queries(servers: Servers, database: str, path: str) -> int:
    servers.use(database)
    cache.clear()
    with CaptureQueriesContext(connection) as queries:
        if (status := Client(headers={"Host": "localhost"}).get(path).status_code) != 200:
            raise RuntimeError(f"{path} answered {status}")
    return len(queries)
