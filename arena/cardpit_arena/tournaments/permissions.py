"""Who may see a tournament, and who may change it. The pages and the API both ask here."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.bots.permissions import owns
from cardpit_arena.tournaments.models import Tournament


def visible_to(viewer: Viewer) -> QuerySet[Tournament]:
    """The tournaments that the viewer may see.

    A private one is for its organiser, staff, and those who have given its code.
    """
    everything = Tournament.objects.all()
    if viewer.is_staff:
        return everything
    if not viewer.is_authenticated:
        return everything.filter(private=False)
    joined = Tournament.members.through.objects.filter(user=viewer.pk).values("tournament")
    return everything.filter(Q(private=False) | Q(organiser=viewer.pk) | Q(pk__in=joined))


def may_manage(viewer: Viewer, tournament: Tournament) -> bool:
    """Whether the viewer may start, cancel, seed, void, disqualify and read the join code."""
    return viewer.is_staff or (viewer.is_authenticated and tournament.organiser_id == viewer.pk)


def require_visible(viewer: Viewer, tournament: Tournament) -> None:
    if not visible_to(viewer).filter(pk=tournament.pk).exists():
        raise PermissionDenied("This tournament is private. Join it with its code first.")


def require_manager(viewer: Viewer, tournament: Tournament) -> None:
    if not may_manage(viewer, tournament):
        raise PermissionDenied("Only the tournament's organiser, or staff, may do that.")


def require_may_enter(viewer: Viewer, tournament: Tournament, bot: Bot) -> None:
    if not (owns(viewer, bot) or (bot.house and may_manage(viewer, tournament))):
        raise PermissionDenied("You can enter only your own bots. The organiser adds house bots.")


def require_may_withdraw(viewer: Viewer, tournament: Tournament, bot: Bot) -> None:
    if not (owns(viewer, bot) or may_manage(viewer, tournament)):
        raise PermissionDenied("Only the bot's owner or the organiser may withdraw it.")
