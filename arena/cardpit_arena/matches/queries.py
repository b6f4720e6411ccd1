"""Reading matches. For a page of them, `lists` says where to look."""

from datetime import datetime

from django.db.models import (
    BooleanField,
    Exists,
    ExpressionWrapper,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
)

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.contests.bot_access import own_entries
from cardpit_arena.contests.models import EntryChoice
from cardpit_arena.contests.permissions import visible_contests
from cardpit_arena.matches import access
from cardpit_arena.matches.models import SUMMARY_ANNOTATIONS, Entrant, Match
from cardpit_arena.matches.planning import unindexed


def matches(viewer: Viewer | None = None) -> QuerySet[Match]:
    """Matches, newest first, with their entrants' versions, bots and owners loaded.

    A gauntlet's are among them only if a viewer is given who may open them.
    """
    entrants = Entrant.objects.select_related("version__bot__owner")
    found = _newest_first().filter(access.openable_by(viewer))
    if viewer is not None:
        readable = ExpressionWrapper(access.play_readable_by(viewer), BooleanField())
        found = found.annotate(play_readable=readable)
    return found.prefetch_related(Prefetch("entrants", entrants))


def public_matches() -> QuerySet[Match]:
    """Every match but trials and those of private tournaments and of contests, newest first.

    Each has its `line_up` loaded, and each entrant its `summary`.
    """
    line_up = Prefetch(
        "entrants", Entrant.objects.annotate(**SUMMARY_ANNOTATIONS), to_attr="line_up"
    )
    listed = _newest_first().exclude(kind=Match.Kind.TRIAL).filter(private=False, contest=None)
    return listed.prefetch_related(line_up)  # type: ignore[no-redef]


def trials_listed_for(viewer: Viewer) -> QuerySet[Match]:
    """A user's own trials and their teams', but for contests that they left. Staff get all."""
    trials = matches(viewer).filter(kind=Match.Kind.TRIAL)
    if not viewer.is_authenticated:
        return trials.none()
    if viewer.is_staff:
        return trials
    own = Entrant.objects.filter(own_entrants(viewer), match=OuterRef("pk"))
    return trials.filter(Q(contest=None) | Q(contest__in=visible_contests(viewer)), Exists(own))


def own_entrants(viewer: Viewer) -> Q:
    """A filter for the entrants of a user's bots, and of their teams' in their contests."""
    chosen = EntryChoice.objects.filter(entry__in=own_entries(viewer))
    of_team = chosen.filter(version=OuterRef("version"), entry__contest=OuterRef("match__contest"))
    return Q(version__bot__owner=viewer.pk) | Q(Exists(of_team))


def played_by(bot_id: int) -> Q:
    """A filter for a bot's entrants, to go with a condition on their matches."""
    return unindexed(Q(bot=bot_id))


def with_entrant(entrants: Q) -> Q:
    """A filter for the matches that have such an entrant. Each comes once, however many it has."""
    return Q(Exists(Entrant.objects.filter(entrants, match=OuterRef("pk"))))


def met(ours: Q, opponent_id: int) -> Q:
    """A filter for the matches in which one of `ours` entrants and another of this bot played."""
    beside = Entrant.objects.filter(ours, match=OuterRef("match")).exclude(pk=OuterRef("pk"))
    theirs = Entrant.objects.filter(played_by(opponent_id), match=OuterRef("pk"))
    return Q(Exists(theirs.filter(Exists(beside))))


def lost(ours: Q, opponent_id: int | None = None) -> Q:
    """A filter for the finished matches in which a bot, or this one, placed above all of `ours`."""
    as_good = Entrant.objects.filter(ours, match=OuterRef("match"), place__lte=OuterRef("place"))
    above = Entrant.objects.filter(~Exists(as_good), match=OuterRef("pk"))
    if opponent_id:
        above = above.filter(played_by(opponent_id))
    return Q(Exists(above)) & unindexed(Q(status=Match.Status.FINISHED))


def ended_between(since: datetime | None, until: datetime | None) -> Q:
    """A filter for the matches that ended at `since` or later, and before `until`."""
    return (Q(ended_at__gte=since) if since else Q()) & (Q(ended_at__lt=until) if until else Q())


def _newest_first() -> QuerySet[Match]:
    return Match.objects.select_related("fixture").order_by("-id")
