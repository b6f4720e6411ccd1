"""Keeping the workers' roll, and sharing out duties.

Times come from the database, so that machines whose clocks differ still agree on who is late.
"""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.db.models import Count, Q
from django.db.models.functions import Now

from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Duty, Worker

SCHEDULING = "scheduling"
REMEMBERED = timedelta(days=1)  # how long a worker stays on the roll after it was last seen


def report_for_work(
    name: str, slots: int, runtimes: Mapping[str, str], *, draining: bool, problem: str
) -> None:
    """A worker's heartbeat."""
    news = {"slots": slots, "runtimes": runtimes, "draining": draining, "problem": problem}
    news |= {"stopped": False, "seen_at": Now()}
    if not Worker.objects.filter(name=name).update(**news):
        Worker.objects.get_or_create(name=name, defaults=news)


def sign_on(name: str) -> None:
    """A worker with a fixed name takes over the row that it had before."""
    Worker.objects.filter(name=name).update(started_at=Now())


def sign_off(name: str) -> None:
    Worker.objects.filter(name=name).update(stopped=True)


def forget_old_workers() -> None:
    """Only while another is at work. Until then, the roll says what the arena can run."""
    if Worker.objects.live().exists():
        Worker.objects.filter(seen_at__lt=Now() - REMEMBERED).delete()


def free_slots(workers: Iterable[Worker]) -> dict[Worker, int]:
    """For those that have any."""
    running = Match.objects.filter(status=Match.Status.RUNNING)
    busy = dict(running.values_list("worker").annotate(Count("pk")))
    return {one: free for one in workers if (free := one.slots - busy.get(one.name, 0)) > 0}


def hold(duty: str, holder: str, term: timedelta) -> bool:
    """Takes a duty that is free, or extends one's own. False if it is somebody else's."""
    news = {"holder": holder, "until": Now() + term}
    ours = Duty.objects.filter(Q(holder=holder) | Q(until__lt=Now()), name=duty)
    return bool(ours.update(**news)) or Duty.objects.get_or_create(name=duty, defaults=news)[1]


def resign(duty: str, holder: str) -> None:
    Duty.objects.filter(name=duty, holder=holder).delete()


def is_held(duty: str) -> bool:
    return Duty.objects.filter(name=duty, until__gte=Now()).exists()
