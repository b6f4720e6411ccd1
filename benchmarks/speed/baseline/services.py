"""What a match costs the scheduler and PostgreSQL, in turns with the baseline."""

from collections.abc import Iterator

from benchmarks.speed import capacity
from benchmarks.speed.baseline.installation import baseline
from benchmarks.speed.baseline.rows import against_baseline
from benchmarks.speed.report import Row
from benchmarks.speed.servers import Servers

ROUNDS = 3
TARGETS = {"the scheduler, with its refits": 0.2, "PostgreSQL": 0.5}


def compare_overheads(servers: Servers) -> Iterator[Row]:
    """Each side fills a PostgreSQL of its own with a million matches, and runs its `capacity`."""
    sides: dict[str, list[dict[str, str]]] = {"current": [], "baseline": []}
    with baseline().probe() as theirs:
        for _ in range(ROUNDS):
            sides["current"].append({row.work: row.figure for row in capacity.overheads(servers)})
            sides["baseline"].append(theirs("overheads"))
    for part, target in TARGETS.items():
        work = f"A match's CPU time in {part}"
        costs = {
            side: [float(figures[work].removesuffix(" ms")) for figures in turns]
            for side, turns in sides.items()
        }
        yield against_baseline(work, costs, "ms", "at most", target)
