"""Which matches a viewer may open, and of which they may read the play.

A match's play is all that can give its cards away: its record, replay, seed and live view, its
bots' logs, a fault's detail, table and turn, and the scores of its deal sets. Whatever shows one of
those asks `may_read_play`. Being able to see the match's tournament and contest is a further
condition, which `tournaments.queries.visible_matches` adds.
"""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.contests.models import Contest, EntryChoice
from cardpit_arena.contests.permissions import managed_contests, memberships
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.planning import unindexed

OUTSIDE_GAUNTLETS = Q(fixed_seed="")


def openable_by(viewer: Viewer | None) -> Q:
    """A filter that leaves out the gauntlets' matches that the viewer may not open.

    Those who run a gauntlet may open all its matches. An entrant may open only its own, and not
    while they are sealed: a bot can spell out cards even with its total, or by how long it takes.
    """
    if viewer is None or not viewer.is_authenticated:
        return OUTSIDE_GAUNTLETS
    if viewer.is_staff:
        return Q(pk__isnull=False)
    runs_it = Q(contest__in=managed_contests(viewer)) | Q(contest=None, requested_by=viewer.pk)
    graded = Entrant.objects.filter(match=OuterRef("pk"), position=0)
    owns_entrant = Q(
        Exists(graded.filter(unindexed(Q(version__bot__owner=viewer.pk)))), contest=None
    )
    in_team = Q(team__in=memberships(viewer).values("team"))
    return OUTSIDE_GAUNTLETS | runs_it | Q(in_team | owns_entrant, sealed=False)


def play_readable_by(viewer: Viewer | None) -> Q:
    """A filter for the matches whose play the viewer may read, once there is any to read.

    A contest with `private_records` keeps it to its organisers and the teams that played.
    """
    if viewer is not None and viewer.is_staff:
        return openable_by(viewer)
    allowed = Q(contest=None) | Q(contest__in=Contest.objects.filter(private_records=False))
    if viewer is not None and viewer.is_authenticated:
        # From the match to its entrants. In one subquery, PostgreSQL would list all the team's.
        chosen = EntryChoice.objects.filter(
            entry__team__in=memberships(viewer).values("team"),
            entry__contest=OuterRef(OuterRef("contest")),
            version=OuterRef("version"),
        )
        played = Entrant.objects.filter(Exists(chosen), match=OuterRef("pk"))
        allowed |= Q(contest__in=managed_contests(viewer)) | Q(Exists(played))
    return openable_by(viewer) & allowed


def may_read_play(viewer: Viewer, match: Match) -> bool:
    """Applies `play_readable_by` to one match.

    It makes no query for a match that is not restricted, or that `queries.matches(viewer)` loaded.
    """
    if not _is_restricted(match):
        return True
    if "play_readable" in vars(match):
        return bool(vars(match)["play_readable"])
    return Match.objects.filter(play_readable_by(viewer), pk=match.pk).exists()


def require_may_read_play(viewer: Viewer, match: Match) -> None:
    if not may_read_play(viewer, match):
        raise PermissionDenied("This match's record is kept to those who played it.")


def visible_seed(viewer: Viewer, match: Match) -> str | None:
    return match.released_seed if may_read_play(viewer, match) else None


def _is_restricted(match: Match) -> bool:
    """Whether `play_readable_by` could leave the match out for anybody."""
    return bool(match.fixed_seed or match.contest_id)
