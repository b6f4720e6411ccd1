"""Joining, entering and leaving a tournament. These refuse as `services` does."""

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.db import transaction
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot
from cardpit_arena.bots.permissions import owns
from cardpit_arena.common.refusals import refusal
from cardpit_arena.tournaments import progress, queries
from cardpit_arena.tournaments.models import Entry, Tournament
from cardpit_arena.tournaments.services import Status, because, require

MOST_ENTRIES = 256
MOST_IN_A_ROUND_ROBIN = 64  # 2,016 matches


def join(user: User, code: str) -> Tournament:
    """Lets the user see, and enter, the private tournament that has this code."""
    typed = "".join(letter for letter in code.lower() if letter.isascii() and letter.isalnum())
    if not (tournament := Tournament.objects.filter(join_code=typed).first()):
        raise refusal("code", "No tournament has that join code. Check it with the organiser.")
    tournament.members.add(user)
    return tournament


@transaction.atomic
def enter(user: User, tournament: Tournament, bot_id: int) -> Entry:
    """Users enter their own bots, and the organiser may add house bots."""
    if not queries.visible_to(user).filter(pk=tournament.pk).exists():
        raise PermissionDenied("This tournament is private. Join it with its code first.")
    tournament = progress.locked(tournament.pk)
    late = tournament.starts_at and tournament.starts_at <= timezone.now()
    if tournament.status == Status.RUNNING or (late and tournament.status == Status.OPEN):
        raise refusal(
            NON_FIELD_ERRORS, "It is too late to enter: the tournament has started.", "late"
        )
    require(tournament, Status.OPEN)
    if not (bot := Bot.objects.filter(pk=bot_id).first()):
        raise refusal("bot", f"There is no bot with the id {bot_id}.")
    if not (owns(user, bot) or (bot.house and queries.may_direct(user, tournament))):
        raise PermissionDenied("You can enter only your own bots. The organiser adds house bots.")
    _check_eligible(tournament, bot)
    entry = tournament.entries.create(bot=bot)
    progress.changed(tournament)
    return entry


@transaction.atomic
def withdraw(user: User, tournament: Tournament, bot_id: int) -> Tournament:
    """Before the start the entry is removed. After it, its remaining matches are walkovers."""
    tournament = progress.locked(tournament.pk)
    entry = _entry(tournament, bot_id)
    if not (owns(user, entry.bot) or queries.may_direct(user, tournament)):
        raise PermissionDenied("Only the bot's owner or the organiser may withdraw it.")
    require(tournament, Status.OPEN, Status.RUNNING)
    if entry.status != Entry.Status.ENTERED:
        raise refusal("bot", f"{entry.bot} is already {entry.status}.")
    progress.note(tournament, user, "withdrawn", f"{entry.bot} was withdrawn.")
    if tournament.status == Status.OPEN:
        entry.delete()
        progress.changed(tournament)
    else:
        _leave(tournament, entry, Entry.Status.WITHDRAWN)
    return tournament


@transaction.atomic
def disqualify(user: User, tournament: Tournament, bot_id: int, reason: str = "") -> Tournament:
    """As a withdrawal, but the bot also drops to last place. Its earlier results stand."""
    if not queries.may_direct(user, tournament):
        raise PermissionDenied("Only the tournament's organiser, or staff, may do that.")
    tournament = progress.locked(tournament.pk)
    require(tournament, Status.RUNNING, Status.FINISHED)
    entry = _entry(tournament, bot_id)
    if entry.status == Entry.Status.DISQUALIFIED:
        raise refusal("bot", f"{entry.bot} is already disqualified.")
    text = because(f"{entry.bot} was disqualified.", reason)
    progress.note(tournament, user, "disqualified", text)
    _leave(tournament, entry, Entry.Status.DISQUALIFIED)
    return tournament


def _check_eligible(tournament: Tournament, bot: Bot) -> None:
    if bot.retired:
        raise refusal("bot", f"{bot} is retired.")
    if tournament.game not in bot.games:
        raise refusal("bot", f"{bot} does not play {tournament.game}. Add that to its games first.")
    entries = tournament.entries
    if entries.filter(bot=bot).exists():
        raise refusal("bot", f"{bot} has already entered.", "entered")
    if (
        tournament.one_entry_per_owner
        and bot.owner
        and entries.filter(bot__owner=bot.owner).exists()
    ):
        raise refusal("bot", "This tournament takes one bot per owner. Withdraw your other first.")
    most = MOST_IN_A_ROUND_ROBIN if tournament.format == "round_robin" else MOST_ENTRIES
    if entries.count() >= most:
        raise refusal(NON_FIELD_ERRORS, f"The tournament is full, with {most} entries.", "full")


def _entry(tournament: Tournament, bot_id: int) -> Entry:
    if not (entry := tournament.entries.select_related("bot").filter(bot=bot_id).first()):
        raise refusal("bot", f"Bot {bot_id} has not entered this tournament.")
    return entry


def _leave(tournament: Tournament, entry: Entry, status: Entry.Status) -> None:
    entry.status, entry.left_at_revision = status, entry.left_at_revision or tournament.revision
    entry.save()
    progress.advance(tournament)
