"""The queue and the workers."""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Case, Count, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from cardpit_arena.lifecycle.dispatch import PRIORITY
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.leader import SCHEDULING, is_held
from cardpit_arena.operations.models import Worker
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web.delays import delay_of

MAX_LISTED = 20
RATE_WINDOW = timedelta(minutes=5)
RATE_SAMPLE = 500


class WorkerLoad(NamedTuple):
    worker: Worker
    playing: int


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """The queue's page.

    The counts include private matches. The lists have only those that the viewer may open.
    """
    visible = visible_matches(request.user)
    queued = Match.objects.filter(status=Match.Status.QUEUED)
    by_kind = dict(queued.values_list("kind").annotate(Count("pk")))
    running = Match.objects.filter(status=Match.Status.RUNNING)
    by_worker = Counter(running.values_list("worker", flat=True))
    workers = list(Worker.objects.live().order_by("started_at", "pk"))
    priority = Case(*(When(kind=kind, then=rank) for rank, kind in enumerate(PRIORITY)))
    context = {
        "workers": [WorkerLoad(worker, by_worker[worker.name]) for worker in workers],
        "slots": sum(worker.slots for worker in workers if worker.state == "ready"),
        "playing": by_worker.total(),
        "waiting": sum(by_kind.values()),
        "kinds": [(kind.label, by_kind.get(kind, 0)) for kind in PRIORITY],
        "per_minute": _matches_per_minute(),
        "running": visible.filter(status=Match.Status.RUNNING).order_by("id")[:MAX_LISTED],
        "next_up": visible.filter(status=Match.Status.QUEUED).order_by(priority, "id")[:MAX_LISTED],
        "scheduling": is_held(SCHEDULING),
        "delay": delay_of(Match.objects.all()) if workers else None,
    }
    return render(request, "web/queue.html", context)


def _matches_per_minute() -> float:
    """The rate at which matches finish, over RATE_WINDOW or the last RATE_SAMPLE matches."""
    now = timezone.now()
    finished = Match.objects.filter(status=Match.Status.FINISHED).order_by("-id")
    latest = finished.values_list("ended_at", flat=True)[:RATE_SAMPLE]
    ends = [end for end in latest if end and now - end < RATE_WINDOW]
    span = now - min(ends) if len(ends) == RATE_SAMPLE else RATE_WINDOW
    return len(ends) / (span / timedelta(minutes=1))
