"""Two hundred slots whose play only sleeps, on the real scheduler, broker and database."""

import time
from collections import Counter
from collections.abc import Iterator

from django.db import connection

from benchmarks.speed import history
from benchmarks.speed.capacity import start_worker, use_an_unsettled_ladder
from benchmarks.speed.report import Row
from benchmarks.speed.servers import Servers, cpu_seconds, stop_on_exit
from cardpit_arena.matches.models import Match

WORKERS, SLOTS_A_WORKER = 4, 50
MATCH_SECONDS = 20, 5, 1
WARM_SECONDS, SECONDS, SAMPLE_SECONDS = 25, 40, 0.2
ACTIVITY = """
    SELECT count(*), count(*) FILTER (WHERE wait_event_type = 'Lock') FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"""


def sleeping_slots(servers: Servers) -> Iterator[Row]:
    """Shortens the matches until the slots can no longer be kept busy."""
    for seconds in MATCH_SECONDS:
        use_an_unsettled_ladder(servers)
        yield _run(servers, seconds)


def _run(servers: Servers, match_seconds: float) -> Row:
    workers = [start_worker(servers, SLOTS_A_WORKER, match_seconds) for _ in range(WORKERS)]
    with stop_on_exit(scheduler := servers.services.scheduler(), *workers):
        parts = {
            "scheduler": [scheduler.pid],
            "PostgreSQL": [servers.postgres.pid],
            "Redis": [servers.redis.pid],
            "workers": [worker.pid for worker in workers],
        }
        time.sleep(WARM_SECONDS)
        before, began = _totals(parts), time.monotonic()
        connections, waiting = zip(*_sample_activity(), strict=True)
        grown, seconds = _totals(parts), time.monotonic() - began
        grown.subtract(before)
    slots, rate = WORKERS * SLOTS_A_WORKER, grown["matches"] / seconds
    costs = ", ".join(f"{name} {grown[name] / grown['matches']:.1f}" for name in parts)
    source = (
        f"{rate:.1f} matches a second; CPU-ms a match: {costs}; {max(connections)} connections,"
        f" {sum(waiting) / len(waiting):.1f} waiting for a lock; {grown['lost']} attempts lost"
    )
    work = f"Share of {slots} slots in play, with matches of {match_seconds} s"
    return Row(work, f"{rate * match_seconds / slots:.0%}", source=source)


def _totals(parts: dict[str, list[int]]) -> Counter[str]:
    """Each part's CPU time in milliseconds, and the matches that finished or lost an attempt."""
    new = Match.objects.filter(pk__gt=history.MANY)
    totals = Counter({name: round(1000 * sum(map(cpu_seconds, parts[name]))) for name in parts})
    totals["matches"] = new.filter(status=Match.Status.FINISHED).count()
    totals["lost"] = new.exclude(outages=0, failures=0).count()
    return totals


def _sample_activity() -> Iterator[tuple[int, int]]:
    """Yields the arena's connections, and how many of them wait for a lock."""
    end = time.monotonic() + SECONDS
    with connection.cursor() as cursor:
        while time.monotonic() < end:
            cursor.execute(ACTIVITY)
            yield cursor.fetchone()
            time.sleep(SAMPLE_SECONDS)
