"""Workers, backlogs and past matches for the tests of the queue."""

from datetime import timedelta

from django.utils import timezone

from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.operations import workers
from cardpit_arena.operations.models import Worker
from tests.arena.factories import new_bot, trials


def add_worker(name="worker", slots=1, **runtimes):
    """Heard from in the future, so that it outlasts a slow test."""
    workers.heartbeat(name, slots, runtimes or {"python": "3.11"}, draining=False, problem="")
    Worker.objects.filter(name=name).update(seen_at=timezone.now() + timedelta(hours=1))


def new_trial(user, name="first"):
    (trial,) = trials(new_bot(user, name).versions.get())
    return trial


def flood(user, count):
    """Queues this many trials of the user's, quickly."""
    trial = new_trial(user, "flood")
    names = "game", "kind", "rated", "seats", "deals", "requested_by"
    fields = {name: getattr(trial, name) for name in names}
    copies = Match.objects.bulk_create(Match(**fields) for _ in range(count - 1))
    Entrant.objects.bulk_create(
        Entrant(match=copy, position=one.position, version=one.version)
        for one in trial.entrants.all()
        for copy in copies
    )
    return [trial, *copies]


def took(match, seconds):
    """Backdates the start of a match that is running or has finished."""
    match.refresh_from_db()
    end = match.ended_at or timezone.now()
    Match.objects.filter(pk=match.pk).update(started_at=end - timedelta(seconds=seconds))
