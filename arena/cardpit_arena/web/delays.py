"""Why a match is not being played, as far as the database can tell."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Min, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from cardpit_arena.matches.models import Match

# A free worker takes a match within a second or two.
PATIENCE = timedelta(seconds=15)
# Matches end in roughly the order they were made, so a recent end is among this many.
LATEST = 50


@dataclass(frozen=True)
class Delay:
    """Matches have been waiting `since` then. Unless workers are `busy`, none is at work at all."""

    since: datetime
    busy: bool


def delay_of(matches: QuerySet[Match]) -> Delay | None:
    """None while any of these matches is moving along, or none has waited long."""
    unplayed = matches.filter(status__in=[Match.Status.QUEUED, Match.Status.RUNNING])
    # A pause for spectators is not a delay.
    since = unplayed.aggregate(oldest=Min(Coalesce("not_before", "created_at")))["oldest"]
    if since is None or timezone.now() - since < PATIENCE or _moving(matches):
        return None
    return Delay(since, busy=_moving(Match.objects.all()))


def _moving(matches: QuerySet[Match]) -> bool:
    now = timezone.now()
    if matches.filter(status=Match.Status.RUNNING, lease_until__gt=now).exists():
        return True
    finished = matches.filter(status=Match.Status.FINISHED).order_by("-id")
    ends = finished.values_list("ended_at", flat=True)[:LATEST]
    return any(end and now - end < PATIENCE for end in ends)
