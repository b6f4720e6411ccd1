"""Which runtimes the arena's workers have, and so which bots they can run.

A worker's version of a runtime begins with what a bot may need of it: Java's release, as in
`17.0.15`, or the CPU, as in `x86_64 glibc 2.36`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max, Q, QuerySet

from cardpit.packing import RUNTIMES, Package
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.refusals import refusal
from cardpit_arena.operations.models import Worker

# Counted back from the last sign of any worker, so that an outage changes nothing.
REMEMBERED = timedelta(hours=1)
# Every worker runs on Python, and house bots have no runtime.
EVERYWHERE = ("", "python")


@dataclass(frozen=True)
class Offer:
    name: str
    versions: list[str]
    """Oldest first. There are several if the workers differ."""
    workers: int
    """How many that have it are up."""

    @property
    def oldest(self) -> str:
        return self.versions[0]


def offered() -> list[Offer]:
    known, live = _remembered(), _live()
    return [
        Offer(name, versions, sum(name in runtimes for runtimes in live))
        for name in RUNTIMES
        if (versions := sorted({one[name] for one in known if name in one}, key=_by_numbers))
    ]


def check_offered(package: Package) -> None:
    """Refuses a bot that no worker could run. Before the first worker, its trial just waits."""
    name, needs = package.runtime, package.needs
    if name in EVERYWHERE or not (offers := {one.name: one.versions for one in offered()}):
        return
    if name not in offers:
        why = (
            f"This bot needs the runtime `{name}`, and this arena has only {', '.join(offers)}. "
            "Ask its operator to add it."
        )
    elif any(needs in _needs_met(name, version) for version in offers[name]):
        return
    elif name == "java":
        newest = _by_numbers(offers[name][-1])[0]
        why = (
            f"The jar was compiled for Java {needs}, and this arena has Java {newest}. "
            f"Compile it with `--release {newest}`."
        )
    else:
        cpus = " or ".join(sorted({version.split()[0] for version in offers[name]}))
        why = f"The executable was built for {needs}. Build it for this arena's CPU, {cpus}."
    raise refusal("file", why, "runtime")


def runnable_now() -> QuerySet[BotVersion]:
    """The versions that some worker which is up can run."""
    return BotVersion.objects.filter(runs_on(_live()))


def runs_on(workers: Iterable[Mapping[str, str]], path: str = "") -> Q:
    able = Q((f"{path}runtime__in", EVERYWHERE))
    for name, version in {pair for runtimes in workers for pair in runtimes.items()}:
        able |= Q((f"{path}runtime", name), (f"{path}needs__in", _needs_met(name, version)))
    return able


def _needs_met(name: str, version: str) -> list[str]:
    if name == "java":
        return ["", *map(str, range(1, _by_numbers(version)[0] + 1))]
    return ["", version.partition(" ")[0]]


def _by_numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)] or [0]


def _remembered() -> list[dict[str, str]]:
    if (last := Worker.objects.aggregate(last=Max("seen_at"))["last"]) is None:
        return []
    return [worker.runtimes for worker in Worker.objects.filter(seen_at__gte=last - REMEMBERED)]


def _live() -> list[dict[str, str]]:
    return [worker.runtimes for worker in Worker.objects.live()]
