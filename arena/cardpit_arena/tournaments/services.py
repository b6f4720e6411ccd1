"""Making, starting and correcting tournaments. Entering and leaving are in `entries`.

Each function checks that the user may do it, and raises PermissionDenied if not. Bad input raises
ValidationError and changes nothing.
"""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from cardpit_arena.accounts import services as accounts
from cardpit_arena.accounts.models import User
from cardpit_arena.common import join_codes
from cardpit_arena.common.compiled import compiled
from cardpit_arena.common.errors import OverQuota, field_error
from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.common.received import received_at
from cardpit_arena.contests import locks
from cardpit_arena.tournaments import notifying, permissions, progress
from cardpit_arena.tournaments.models import Fixture, Tournament
from cardpit_arena.tournaments.plans import Plan
from cardpit_arena.tournaments.start import starting, web_processes
from cardpit_arena.tournaments.teams import entering

log = logging.getLogger(__name__)

Status = Tournament.Status
UNFINISHED = (Status.OPEN, Status.RUNNING)


@transaction.atomic
def create(organiser: User, plan: Plan) -> Tournament:
    if plan.contest:
        locks.lock_as_manager(organiser, plan.contest.pk)
    elif plan.rated and not organiser.is_staff:
        raise field_error("rated", "Only staff can make a tournament rated.")
    tournament = plan.to_tournament(organiser)
    accounts.lock(organiser)
    limit = settings.MAX_OPEN_TOURNAMENTS
    if Tournament.objects.filter(organiser=organiser, status__in=UNFINISHED).count() >= limit:
        raise OverQuota(f"The limit is {limit} unfinished tournaments. Finish or cancel one first.")
    tournament.organiser = organiser
    if plan.private and not plan.contest:
        tournament.join_code = join_codes.new_code()
    tournament.save()
    entering.follow_contest(tournament)
    progress.add_audit_line(tournament, organiser, "created", "The tournament was created.")
    return tournament


@transaction.atomic
def set_seeds(user: User, tournament: Tournament, bot_ids: Sequence[int]) -> Tournament:
    """Seeds by hand, best first. Entries that are left out follow, in the order they came."""
    tournament = lock_as_manager(user, tournament)
    require_status(tournament, Status.OPEN)
    entering.follow_contest(tournament)
    entered = set(tournament.entries.values_list("bot", flat=True))
    if len(set(bot_ids)) < len(bot_ids) or not entered.issuperset(bot_ids):
        raise field_error("bots", "List only bots that have entered, each of them once.")
    tournament.entries.update(seed=None)
    for seed, bot_id in enumerate(bot_ids, start=1):
        tournament.entries.filter(bot=bot_id).update(seed=seed)
    tournament.seeding = Tournament.Seeding.MANUAL
    progress.add_audit_line(tournament, user, "seeded", "The seeds were set by hand.")
    progress.save_revision(tournament)
    return tournament


def start(user: User, tournament: Tournament) -> Tournament:
    """Closes the entries as of this request's arrival, and starts the tournament or has it wait."""
    permissions.require_manager(user, tournament)
    pressed_at = received_at()
    # So that on a quiet arena the answer is a running tournament, or the reason why not.
    web_processes.wait_briefly(pressed_at)
    with transaction.atomic():
        tournament = progress.lock_with_contest(tournament.pk)
        require_status(tournament, Status.OPEN)
        if tournament.closed_at or (tournament.starts_at and tournament.starts_at <= pressed_at):
            starting.check(tournament)
        else:
            tournament.closed_at = pressed_at
            starting.check(tournament, user)
    return tournament


@transaction.atomic
def cancel(user: User, tournament: Tournament) -> Tournament:
    tournament = lock_as_manager(user, tournament)
    require_status(tournament, *UNFINISHED)
    starting.release_trials(tournament.entries.all())
    progress.collect_results(tournament)
    for fixture in tournament.fixtures.filter(state=Fixture.State.PENDING):
        progress.void_fixture(fixture)
    tournament.status, tournament.ended_at = Status.CANCELLED, timezone.now()
    progress.add_audit_line(tournament, user, "cancelled", "The tournament was cancelled.")
    notifying.cancelled(tournament, user)
    progress.save_revision(tournament)
    return tournament


@transaction.atomic
def void_match(user: User, tournament: Tournament, match_id: int, reason: str = "") -> Tournament:
    """Voids a match with the extra deal sets that followed it, and repairs the bracket."""
    tournament = lock_as_manager(user, tournament)
    require_status(tournament, Status.RUNNING, Status.FINISHED)
    if not (fixture := tournament.live_fixtures().filter(pk=match_id).first()):
        raise field_error("match", f"Match {match_id} is not one of this tournament's, or is void.")
    if any(one.version.file_deleted for one in tournament.opponents.select_related("version")):
        raise field_error("match", "An opponent's code has been deleted, so none can be replayed.")
    text = with_reason(f"Match {match_id} was voided.", reason)
    progress.add_audit_line(tournament, user, "voided", text)
    progress.void_with_extra_deals(tournament, fixture)
    progress.advance(tournament)
    return tournament


def start_due() -> None:
    """Starts each tournament whose time has come, once it has nothing left to wait for."""
    for tournament_id in starting.due():
        run_locked(tournament_id, Status.OPEN, _check_if_waiting)


def follow_contests() -> None:
    """Brings each open tournament's set-up and entries up to date with its contest's."""
    if not (ids := _open_in_contests().column()):
        return
    for tournament in Tournament.objects.filter(pk__in=ids).select_related("contest"):
        if entering.is_behind(tournament):
            run_locked(tournament.pk, Status.OPEN, _follow_contest)


@compiled
def _open_in_contests() -> QuerySet[Any, Any]:
    return Tournament.objects.filter(status=Status.OPEN, contest__isnull=False).values_list("pk")


def count_new_results() -> None:
    """Advances each tournament in which a match has ended."""
    for tournament_id in set(_with_new_results().column()):
        run_locked(tournament_id, Status.RUNNING, progress.follow_results)


@compiled
def _with_new_results() -> QuerySet[Any, Any]:
    ended = Fixture.objects.filter(state=Fixture.State.PENDING, match__status__in=progress.ENDED)
    return ended.values_list("tournament")


def require_status(tournament: Tournament, *allowed: str) -> None:
    if tournament.status not in allowed:
        state = {
            "open": "has not started yet",
            "running": "has already started",
            "finished": "has already finished",
            "cancelled": "has been cancelled",
        }[tournament.status]
        raise field_error(NON_FIELD_ERRORS, f"The tournament {state}.", tournament.status)


def with_reason(text: str, reason: str) -> str:
    """The audit line's text with the organiser's reason, if any. Raises ValidationError."""
    if len(reason) > 500 or not reason.isprintable():
        raise field_error("reason", "A reason is one line of at most 500 characters.")
    return f"{text} Reason: {reason}" if reason.strip() else text


def lock_as_manager(user: User, tournament: Tournament) -> Tournament:
    """Checks that the user may manage the tournament, and returns it reloaded and locked."""
    permissions.require_manager(user, tournament)
    return progress.lock(tournament.pk)


def run_locked(tournament_id: int, status: str, work: Callable[[Tournament], None]) -> None:
    """Calls `work` on the locked tournament, if it still has this status.

    An error is only logged, so that one tournament cannot stop the scheduler.
    """
    lock = progress.lock_with_contest if status == Status.OPEN else progress.lock
    try:
        with transaction.atomic():
            if (tournament := lock(tournament_id)).status == status:
                work(tournament)
    except Http404:
        pass  # it has just been deleted
    except SchedulerStopped as error:
        log.info("Tournament %s will be advanced later. %s", tournament_id, error)
    except Exception:
        log.exception("Tournament %s could not be advanced", tournament_id)


def _check_if_waiting(tournament: Tournament) -> None:
    if tournament.waiting:
        starting.check(tournament)


def _follow_contest(tournament: Tournament) -> None:
    entering.follow_contest(tournament)
    progress.save_revision(tournament)
