"""Making, changing, copying and deleting contests, and extending a team's deadline.

Each function checks that the user may do it, and raises PermissionDenied if not. Bad input raises
ValidationError, keyed by the setting at fault, and changes nothing.
"""

from copy import copy as shallow_copy
from datetime import datetime
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.common import join_codes
from cardpit_arena.common.errors import field_error
from cardpit_arena.contests import locks, membership, permissions, queries, teams
from cardpit_arena.contests.models import Contest, Role, Team
from cardpit_arena.matches import blocks, entry_trials
from cardpit_arena.matches.models import Match
from cardpit_arena.organising import entries, moved_deadlines, validation
from cardpit_arena.ratings import ledger
from cardpit_arena.ratings.ladders import Ladder


@transaction.atomic
def create(user: User, *, name: str, game: str, **settings: Any) -> Contest:
    """Makes a contest with the user as its organiser. It takes any of `validation.SETTINGS`."""
    permissions.require_creator(user)
    contest = Contest(name=name, game=game, created_by=user, code=join_codes.new_code())
    _set(contest, validation.default_setup(game) | settings)
    validation.clean_details(contest)
    if contest.closes_at and contest.closes_at <= timezone.now():
        raise field_error("closes_at", "That time has passed. Choose a later one, or none.")
    validation.clean_setup(contest)
    validation.fit_budget(contest, may_lower_deals="deals" not in settings)
    contest.save()
    membership.add_member(contest, user, role=Role.ORGANISER)
    return contest


@transaction.atomic
def change(user: User, contest: Contest, *, confirm: bool = False, **settings: Any) -> Contest:
    """Changes any of `validation.SETTINGS`, and returns the saved contest.

    A new set-up starts the trials and ratings afresh. If there are ratings it raises an error
    keyed by `confirm`, with the code `unconfirmed`, until it is called with `confirm=True`.
    """
    contest = locks.lock_as_manager(user, contest.pk)
    before = shallow_copy(contest)
    if new_game := settings.get("game", contest.game) != contest.game:
        _require_no_players_bots(contest)
        defaults = validation.default_setup(settings["game"])
        _set(contest, {name: defaults[name] for name in ("seats", "options", "deals")})
    _set(contest, settings)
    validation.clean_details(contest)
    if contest.team_size != before.team_size:
        _require_teams_fit(contest)
    if _has_new_setup(before, contest):
        validation.fit_budget(contest, may_lower_deals=new_game and "deals" not in settings)
        if not confirm and has_ratings(before):
            message = (
                "A new set-up starts the ratings afresh, and every entry has a new trial. "
                "Confirm to go ahead."
            )
            raise field_error("confirm", message, "unconfirmed")
        contest.setup_number += 1
    contest.save()
    if contest.closes_at != before.closes_at:
        moved_deadlines.follow(contest)
    if contest.setup_number != before.setup_number:
        entry_trials.start_afresh(contest)
    if contest.team_size == 1:
        for member in contest.members.filter(role=Role.PLAYER, team=None):
            teams.ensure_team(member)
    return contest


def has_ratings(contest: Contest) -> bool:
    """Whether a change of set-up would discard any results."""
    return ledger.length(Ladder.for_contest(contest)) > 0


@transaction.atomic
def replace_code(user: User, contest: Contest) -> Contest:
    """Gives the contest a new code. The old one stops working, and the members stay."""
    contest = locks.lock_as_manager(user, contest.pk)
    contest.code = join_codes.new_code()
    contest.save(update_fields=["code"])
    return contest


@transaction.atomic
def extend(user: User, team: Team, closes_at: datetime | None) -> Team:
    """Gives one team a later deadline, or with None takes its extension away."""
    contest = locks.lock_as_manager(user, team.contest_id)
    team = locks.reload_team(contest, team)
    if closes_at == team.closes_at:
        return team
    if closes_at and contest.closes_at is None:
        raise field_error("closes_at", "The contest has no closing time to extend. Set one first.")
    if closes_at and contest.closes_at and closes_at <= contest.closes_at:
        raise field_error("closes_at", "An extension must end after the contest closes.")
    team.closes_at = closes_at
    team.save(update_fields=["closes_at"])
    moved_deadlines.follow(contest)
    return team


@transaction.atomic
def copy(
    user: User, contest: Contest, *, name: str = "", closes_at: datetime | None = None
) -> Contest:
    """A new contest with the same settings, its house bots and the user's own reference bots.

    The other organisers and assistants are invited. No player, team or result is copied.
    """
    contest = locks.lock_as_manager(user, contest.pk)
    settings = {setting: getattr(contest, setting) for setting in validation.SETTINGS}
    settings.update(name=name.strip() or f"{contest.name[:93]} (copy)", closes_at=closes_at)
    new = create(user, **settings)
    managers = contest.members.exclude(role=Role.PLAYER).exclude(user=user)
    for member in managers.select_related("user"):
        membership.invite(new, member.user, member.user.username, role=member.role)
    reusable = Q(bot__owner=None) | Q(bot__owner=user, bot__retired=False, version__isnull=False)
    for entry in queries.entries().filter(reusable, contest=contest, team=None).order_by("bot"):
        entries.enter(
            user, new, entry.bot, version_id=None if entry.bot.house else entry.version_id
        )
    return new


@transaction.atomic
def delete(user: User, contest: Contest) -> None:
    """Deletes a contest that no team has entered, and that has played nothing but trials."""
    contest = locks.lock(contest.pk)
    permissions.require_organiser(user, contest)
    if not may_be_deleted(contest):
        message = "This contest has entries, matches or tournaments, so it is kept. Close it."
        raise field_error(NON_FIELD_ERRORS, message, "in_use")
    if contest.matches.unfinished().exists():
        message = "A reference bot is still on trial here. Try again when that has ended."
        raise field_error(NON_FIELD_ERRORS, message, "in_use")
    blocks.note_change(contest.matches.values_list("pk", flat=True))
    contest.matches.all().delete()
    contest.delete()


def may_be_deleted(contest: Contest) -> bool:
    played = contest.matches.exclude(kind=Match.Kind.TRIAL)
    used = contest.entries.exclude(team=None), played, contest.tournaments
    return not any(rows.exists() for rows in used)


def _set(contest: Contest, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if name not in validation.SETTINGS:
            raise TypeError(f"{name} is not a setting of a contest")
        setattr(contest, name, value)


def _has_new_setup(before: Contest, contest: Contest) -> bool:
    """Also validates it. Spelling out an option's default changes nothing."""
    if contest.game == before.game and repr(contest.setup) == repr(before.setup):
        return False
    validation.clean_setup(contest)
    old, new = (
        (one.game, one.setup | {"options": validation.all_options(one)})
        for one in (before, contest)
    )
    return old != new


def _require_no_players_bots(contest: Contest) -> None:
    if contest.entries.filter(bot__house="").exists() or contest.tournaments.exists():
        message = "The game is fixed once there are entries or tournaments. Make a new contest."
        raise field_error("game", message, "in_use")


def _require_teams_fit(contest: Contest) -> None:
    sized = contest.teams.annotate(size=Count("members")).order_by("name")
    if names := [team.name for team in sized.filter(size__gt=contest.team_size)]:
        listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
        message = f"Some teams are larger than that: {listed}. Move members out of them first."
        raise field_error("team_size", message, "teams_too_large")
