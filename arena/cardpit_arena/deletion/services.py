"""Deletes an account in one transaction, and then its files and logins.

The rows of the user, their bots and their versions stay with no names in them, since matches and
the ledger refer to those. So no rating changes.
"""

import logging
from collections.abc import Iterable
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from cardpit_arena.accounts import services as accounts
from cardpit_arena.accounts.models import User
from cardpit_arena.bots import storage
from cardpit_arena.bots.models import Bot, BotGame, BotVersion, Trial
from cardpit_arena.common import outages
from cardpit_arena.common.database import truncate_sqlite_wal
from cardpit_arena.contests import team_moves
from cardpit_arena.contests.models import Contest, ContestEntry
from cardpit_arena.deletion import names, personal_rows, preview
from cardpit_arena.deletion.plan import Plan, make_plan
from cardpit_arena.lifecycle import cancelling
from cardpit_arena.matches.models import Entrant, Log, Match
from cardpit_arena.tournaments import entries, progress
from cardpit_arena.tournaments import services as tournaments
from cardpit_arena.tournaments.models import Entry, Tournament
from cardpit_arena.tournaments.teams import entering

log = logging.getLogger(__name__)

REASON = "its owner's account was deleted"
SESSIONS_AT_ONCE = 2000


def delete_account(user: User) -> None:
    """Call `confirming.confirm` first. Raises ValidationError if something must be done first.

    It raises PermissionDenied if the password has changed since. A second call does nothing.
    """
    with transaction.atomic():
        if (locked := _lock(user)).deleted:
            return
        accounts.lock_unless_reset(user, user.password)
        plan = make_plan(locked)
        if blockers := preview.blockers(plan):
            errors = [ValidationError(one, code="blocked") for one in blockers]
            raise ValidationError({NON_FIELD_ERRORS: errors})
        traces = names.find(locked)
        _leave_tournaments(locked, plan)
        files = _stop_bots(locked, plan)
        _leave_contests(locked, plan)
        _delete_output(locked)
        personal_rows.delete(locked, traces.names)
        # Last: on PostgreSQL a new username holds up whoever adds a row that refers to the user.
        names.erase(locked, traces)
    _delete_sessions(user)
    _delete_files(files)
    transaction.on_commit(truncate_sqlite_wal, robust=True)


def _lock(user: User) -> User:
    """Locks in the usual order: contests, users, tournaments, matches. Bots come after ledgers."""
    entered = ContestEntry.objects.filter(bot__owner=user).values("contest")
    contests = Contest.objects.filter(
        Q(pk__in=user.memberships.values("contest")) | Q(pk__in=entered) | Q(created_by=user)
    )
    _locked(contests)
    # With all staff, so that the last two cannot both go at once.
    users = _locked(User.objects.filter(Q(pk=user.pk) | Q(is_staff=True)))
    ids = names.find(user).tournaments
    _locked(Tournament.objects.filter(Q(pk__in=ids) | Q(contest__in=contests)))
    rated = Q(fixture__tournament__in=ids, rated=True)
    _locked(Match.objects.unfinished().filter(_concerning(user) | rated).only("pk"))
    locked: User = users[users.index(user)]
    return locked


def _locked(rows: QuerySet[Any]) -> list[Any]:
    return list(rows.select_for_update(no_key=True, of=["self"]).order_by("pk"))


def _concerning(user: User) -> Q:
    seated = Entrant.objects.filter(version__bot__owner=user).values("match")
    return Q(pk__in=seated) | Q(kind=Match.Kind.CHALLENGE, requested_by=user)


def _leave_tournaments(user: User, plan: Plan) -> None:
    for tournament in plan.cancelled:
        tournaments.cancel(user, tournament)
    for entry in plan.leaving:
        tournament = progress.lock(entry.tournament_id)
        # With two bots in one, the first withdrawal may end it, or bring on the second.
        still_in = tournament.entries.filter(pk=entry.pk, status=Entry.Status.ENTERED)
        if tournament.status in tournaments.UNFINISHED and still_in.exists():
            entries.take_out(user, tournament, entry, REASON)


def _stop_bots(user: User, plan: Plan) -> set[tuple[str, str]]:
    """Retires them, and voids their matches. Returns the hash and name of each file taken."""
    _locked(user.bots.all())
    versions = BotVersion.objects.filter(bot__owner=user)
    going = versions.exclude(pk__in=[version.pk for version in plan.kept])
    files = set(going.exclude(file="").values_list("sha256", "file"))
    # Before the voiding, after which an entry would try its earlier versions.
    going.update(file="", entry="")
    needed = Entrant.objects.none()
    for entry in plan.staying:
        needed |= Entrant.objects.filter(
            match__contest=entry.contest_id, version__bot=entry.bot_id, version__in=plan.kept
        )
    matches = Match.objects.unfinished().filter(_concerning(user))
    unwanted = matches.exclude(kind=Match.Kind.TOURNAMENT).exclude(pk__in=needed.values("match"))
    cancelling.void_matches(_locked(unwanted), user)
    Bot.objects.filter(owner=user).update(retired=True, active_version=None)
    return files


def _leave_contests(user: User, plan: Plan) -> None:
    now = timezone.now()
    for entry in plan.withdrawn:
        ContestEntry.objects.filter(pk=entry.pk).update(withdrawn_at=now)
        if entry.team:
            # One whose entries have closed would still take it.
            for tournament in entry.contest.tournaments.filter(status=Tournament.Status.OPEN):
                if tournament.waiting:
                    entering.remove_team(tournament, entry.team, REASON)
    for member in user.memberships.select_related("contest", "team"):
        team_moves.remove_keeping_entry(member)
    for contest in plan.closed:
        contest.invitations.all().delete()
        contest.teams.update(closes_at=None)
        Contest.objects.filter(pk=contest.pk).update(closes_at=now)


def _delete_output(user: User) -> None:
    """Logs and tracebacks can quote code. The reasons for pauses and failures name the bot."""
    entrants = Entrant.objects.filter(version__bot__owner=user)
    Log.objects.filter(entrant__in=entrants).delete()
    entrants.exclude(fault_detail="").update(fault_detail="")
    failed = Match.objects.filter(pk__in=entrants.values("match")).exclude(last_failure="")
    failed.update(last_failure="")
    BotVersion.objects.filter(bot__owner=user).update(error="", notes=[])
    Trial.objects.filter(version__bot__owner=user).update(error="")
    BotGame.objects.filter(bot__owner=user).update(paused_reason="")
    paused = ContestEntry.objects.filter(bot__owner=user).exclude(paused_reason="")
    paused.update(paused_reason="It faulted in too many of its ladder matches.")


def _delete_sessions(user: User) -> None:
    """They no longer work. No column says whose each is, so this reads them all, under no lock."""
    sessions, last = Session.objects.order_by("pk"), ""
    while batch := list(sessions.filter(pk__gt=last)[:SESSIONS_AT_ONCE]):
        own = [one.pk for one in batch if one.get_decoded().get(SESSION_KEY) == str(user.pk)]
        Session.objects.filter(pk__in=own).delete()
        last = batch[-1].pk


def _delete_files(files: Iterable[tuple[str, str]]) -> None:
    """Each stays if another bot has it. After an outage, `maintenance.orphans` deletes the rest."""
    try:
        for sha256, name in files:
            storage.remove_if_unused(sha256, name)
    except Exception as error:
        if not outages.is_outage(error):
            raise
        log.error("A deleted account's files are left for later: %s", outages.describe(error))
