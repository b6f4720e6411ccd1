"""Why a match is not being played, as far as the database can tell."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Min, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from cardpit_arena.lifecycle.dispatch import offers_of, playable_with
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker
from cardpit_arena.operations.stalled_games import stalled_games

# A free worker takes a match within a second or two.
DELAY_THRESHOLD = timedelta(seconds=15)


@dataclass(frozen=True)
class Delay:
    """Matches have been waiting `since` then. `busy` says whether any other is being played."""

    since: datetime | None = None
    """None if only `stalled` holds any up."""
    busy: bool = False
    stalled: tuple[str, ...] = ()
    """Why, for each of their games whose plug-in is missing."""


def delay_of(matches: QuerySet[Match], *, tell_stalled: bool = True) -> Delay | None:
    """The delay of these matches, or None if one is progressing or none has waited long.

    A missing plug-in is told of at once, unless it is not to be told of at all.
    """
    unplayed = matches.filter(status__in=[Match.Status.QUEUED, Match.Status.RUNNING])
    stalled = stalled_games()
    delay = _delay(matches, unplayed.exclude(game__in=list(stalled)))
    waiting = unplayed.filter(game__in=list(stalled), status=Match.Status.QUEUED)
    games = sorted(set(waiting.values_list("game", flat=True))) if tell_stalled else []
    reasons = tuple(stalled[game] for game in games)
    return replace(delay or Delay(), stalled=reasons) if reasons else delay


def _delay(matches: QuerySet[Match], unplayed: QuerySet[Match]) -> Delay | None:
    # A pause for spectators is not a delay.
    since = unplayed.aggregate(oldest=Min(Coalesce("not_before", "created_at")))["oldest"]
    if since is None or timezone.now() - since < DELAY_THRESHOLD or _progressing(matches):
        return None
    busy, workers = _progressing(Match.objects.all()), list(Worker.objects.available())
    playable = unplayed.filter(playable_with(offers_of(workers)), status=Match.Status.QUEUED)
    # Waiting one's turn is no delay: the forecast says how long that takes.
    if busy and workers and playable.exists():
        return None
    return Delay(since, busy)


def _progressing(matches: QuerySet[Match]) -> bool:
    """Whether any of these matches is being played, or has only just finished."""
    now = timezone.now()
    if matches.filter(status=Match.Status.RUNNING, lease_until__gt=now).exists():
        return True
    # Without a status to look up, a planner has only the index of ends to choose.
    ended = matches.filter(ended_at__gt=now - DELAY_THRESHOLD)
    return ended.exclude(status=Match.Status.VOID).exists()
