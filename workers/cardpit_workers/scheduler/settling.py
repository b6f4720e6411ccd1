"""Brings contests' ladders into line with their deadlines and their set-ups."""

from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings import closing, fitting, ledger
from cardpit_arena.ratings.closing import LadderState
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.services import void_unfinished
from cardpit_arena.tournaments.start.web_processes import all_handled
from cardpit_workers.scheduler.ladder_state import LiveLadders


def follow_contests() -> None:
    """Drops old set-ups' matches, reopens ladders whose time has moved, and ends settled ones."""
    for match_id in _of_old_setups().column():
        void_unfinished(match_id)
    now = timezone.now()
    if not _any_to_follow().rows(now=now):
        return
    for contest in closing.reopened(now):
        closing.reopen(contest)
    for contest in closing.not_final().filter(closes_at__lte=now):
        if closing.ladder_state(contest) == LadderState.SETTLING:
            _end_if_settled(contest)


@compiled
def _of_old_setups() -> QuerySet[Any, Any]:
    unfinished = Match.objects.unfinished().filter(kind=Match.Kind.LADDER)
    return unfinished.filter(setup_number__lt=F("contest__setup_number")).values_list("pk")


@compiled
def _any_to_follow() -> QuerySet[Any, Any]:
    closed = closing.not_final().filter(closes_at__lte=Param("now"))
    return closed.values_list("pk").union(closing.reopened(Param("now")).values_list("pk"))


def _end_if_settled(contest: Contest) -> None:
    # In this order: a request queues a trial, and a trial changes which version plays.
    deadline = closing.last_deadline(contest)
    if deadline is None or not all_handled(deadline) or closing.is_playing(contest):
        return
    ladder = Ladder.for_contest(contest)
    length = ledger.length(ladder)
    if fitting.is_fitted(ladder, length):
        (afresh := LiveLadders()).refresh([contest], None)
        if afresh.ladders[ladder.key].settled:
            closing.make_final(contest, length)
