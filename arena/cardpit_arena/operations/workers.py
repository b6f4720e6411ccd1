"""The list of workers, which each keeps up to date with a heartbeat.

Times come from the database, so that machines whose clocks differ agree on who is late.
"""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models.functions import Now

from cardpit_arena.operations.models import Worker
from cardpit_arena.operations.resources import BotResources

KEEP_FOR = timedelta(days=1)  # how long a worker stays listed after it was last seen


def heartbeat(
    name: str,
    slots: int,
    runtimes: Mapping[str, str],
    *,
    draining: bool,
    problem: str,
    resources: BotResources = BotResources(),  # noqa: B008 (frozen)
    games: Mapping[str, str] | None = None,
) -> None:
    """Saves the worker's state, and adds it to the list if it is new."""
    fields = {"slots": slots, "runtimes": runtimes, "draining": draining, "problem": problem}
    fields |= {"packages": resources.packages, "bot_memory": resources.memory, "games": games or {}}
    fields |= {"stopped": False, "seen_at": Now()}
    if not Worker.objects.filter(name=name).update(**fields):
        Worker.objects.get_or_create(name=name, defaults={**fields, "started_at": Now()})


def mark_started(name: str) -> None:
    """Resets the start time of a worker that has restarted under the same name."""
    Worker.objects.filter(name=name).update(started_at=Now())


def mark_stopped(name: str) -> None:
    Worker.objects.filter(name=name).update(stopped=True)


def delete_old_workers() -> None:
    """Deletes the workers not seen for a day, unless none is live.

    The last ones stay because they say which runtimes the arena has.
    """
    if Worker.objects.live().exists():
        Worker.objects.filter(seen_at__lt=Now() - KEEP_FOR).delete()
