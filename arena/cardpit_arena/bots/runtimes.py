"""Which runtimes the arena's workers have, and so which bots they can run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max, Q, QuerySet

from cardpit.packing import Package
from cardpit.protocol.packages import PythonPackage
from cardpit.runtimes.base import version_numbers
from cardpit.runtimes.registry import REGISTRY, explain_unrunnable
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.errors import field_error
from cardpit_arena.operations.models import Worker
from cardpit_arena.operations.resources import offered_resources

# How long a worker's runtimes stay on offer after it was last seen. It is counted back from when
# any worker was last seen, so that an outage changes nothing.
RECENT = timedelta(hours=1)
# House bots have no runtime, and every worker has the interpreter that it runs on.
ON_EVERY_WORKER = (
    "",
    *(name for name, runtime in REGISTRY.items() if runtime.is_arena_interpreter),
)


@dataclass(frozen=True)
class OfferedRuntime:
    """A runtime that recently seen workers have."""

    name: str
    versions: list[str]
    """Oldest first. There are several if the workers differ."""
    workers: int
    """How many of the workers that have it are up."""
    packages: Sequence[PythonPackage]
    memory: int
    """The resident bytes that a bot may use."""

    @property
    def oldest(self) -> str:
        return self.versions[0]


def offered() -> list[OfferedRuntime]:
    recent, live = _without_replaced(_recent_workers()), _runtimes_of_live_workers()
    resources = offered_resources()
    return [
        OfferedRuntime(
            name,
            versions,
            workers=sum(name in runtimes for runtimes in live),
            packages=resources.packages if runtime.is_arena_interpreter else (),
            memory=resources.memory,
        )
        for name, runtime in REGISTRY.items()
        if (versions := _versions(name, recent))
    ]


def check_offered(package: Package) -> None:
    """Refuses a bot that no worker could run. Before the first worker, its trial just waits."""
    if package.runtime in ON_EVERY_WORKER:
        return
    # Even a worker that seems to have been replaced may only be restarting.
    recent = [worker.runtimes for worker in _recent_workers()]
    versions = {name: found for name in REGISTRY if (found := _versions(name, recent))}
    if message := explain_unrunnable(package.runtime, package.needs, versions):
        raise field_error("file", message, "runtime")


def runnable_now() -> QuerySet[BotVersion]:
    """The bot versions that at least one live worker can run."""
    return BotVersion.objects.filter(runs_on(_runtimes_of_live_workers()))


def runnable_some_time() -> QuerySet[BotVersion]:
    """Those that a listed worker can run, even one that is down. While none is up, all of them."""
    if not Worker.objects.live().exists():
        return BotVersion.objects.all()
    return BotVersion.objects.filter(runs_on(Worker.objects.values_list("runtimes", flat=True)))


def runs_on(workers: Iterable[Mapping[str, str]], path: str = "") -> Q:
    """A filter for the bot versions that any of these workers can run.

    Each worker is given as its runtimes' versions. `path` is the lookup that leads from the
    filtered model to BotVersion, such as `version__`.
    """
    runnable = Q((f"{path}runtime__in", ON_EVERY_WORKER))
    for name, version in {pair for runtimes in workers for pair in runtimes.items()}:
        if runtime := REGISTRY.get(name):  # a worker of a later release may have others
            needs = runtime.needs_met_by(version)
            runnable |= Q((f"{path}runtime", name), (f"{path}needs__in", needs))
    return runnable


def _recent_workers() -> list[Worker]:
    if (last := Worker.objects.aggregate(last=Max("seen_at"))["last"]) is None:
        return []
    return list(Worker.objects.filter(seen_at__gte=last - RECENT))


def _without_replaced(workers: list[Worker]) -> list[dict[str, str]]:
    """Their runtimes, but for a stopped worker's where one that started afterwards has its own."""
    last_start = {
        name: worker.started_at
        for worker in sorted(workers, key=lambda worker: worker.started_at)
        for name in worker.runtimes
    }
    return [
        {
            name: version
            for name, version in worker.runtimes.items()
            if not worker.stopped or last_start[name] <= max(worker.seen_at, worker.started_at)
        }
        for worker in workers
    ]


def _versions(name: str, workers: list[dict[str, str]]) -> list[str]:
    return sorted({one[name] for one in workers if name in one}, key=version_numbers)


def _runtimes_of_live_workers() -> list[dict[str, str]]:
    return [worker.runtimes for worker in Worker.objects.live()]
