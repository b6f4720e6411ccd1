"""What becomes of a match whose attempt brought no result. Callers hold the match's lock.

An outage says nothing about the match, so it is played again however often that takes. A failure
happened on a sound worker and will probably happen again, so the third one voids the match.
"""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from cardpit_arena.bots import services as bots
from cardpit_arena.matches.models import Match

# Before the second and third tries, so that one bad moment cannot use up all three.
PAUSES = (timedelta(seconds=5), timedelta(seconds=30))
MAX_FAILURES = len(PAUSES) + 1
PROMPT_RESTARTS = 4
LONGEST_PAUSE = timedelta(minutes=5)


def outage(match: Match, reason: str) -> None:
    """A match that keeps taking its worker down gets longer and longer pauses."""
    outages = match.outages + 1
    pause = None
    if outages > PROMPT_RESTARTS:
        pause = min(timedelta(seconds=2 ** min(outages - PROMPT_RESTARTS, 16)), LONGEST_PAUSE)
    _try_again(match, reason, pause, outages=outages)


def failure(match: Match, reason: str) -> None:
    match.failures += 1
    if match.failures < MAX_FAILURES:
        _try_again(match, reason, PAUSES[match.failures - 1], failures=match.failures)
    else:
        give_up(match, reason, f"The arena failed {MAX_FAILURES} times to run")


def give_up(match: Match, reason: str, apology: str) -> None:
    """`reason` is for staff. `apology` opens what the owner of a bot on trial is told."""
    match.last_failure = storable(reason)
    end(match, Match.Status.VOID)
    if match.kind == Match.Kind.TRIAL:
        bots.reject(
            match.entrants.get(position=0).version,
            f"{apology} the {match.game} trial. That is the arena's fault, not the bot's. "
            "Upload it again, or tell the arena's operator.",
        )


def requeue(matches: QuerySet[Match], **news: Any) -> None:
    matches.update(
        status=Match.Status.QUEUED,
        worker="",
        seed="",
        seed_hash="",
        progress_done=0,
        progress_total=0,
        glimpse=None,
        lease_until=None,
        sent_at=None,
        started_at=None,
        **news,
    )


def end(match: Match, status: Match.Status) -> None:
    match.status, match.lease_until, match.glimpse = status, None, None
    match.ended_at = match.ended_at or timezone.now()
    match.save()


def storable(text: str) -> str:
    """Bots print anything, but PostgreSQL refuses NUL, and UTF-8 a lone surrogate."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace").decode()


def _try_again(match: Match, reason: str, pause: timedelta | None, **counts: int) -> None:
    when = {"not_before": timezone.now() + pause} if pause else {}
    requeue(Match.objects.filter(pk=match.pk), last_failure=storable(reason), **when, **counts)
