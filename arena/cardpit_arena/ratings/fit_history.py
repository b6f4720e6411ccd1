"""The history of fitted ratings: a point whenever a version has played some more matches.

A fit is not a function of one bot's matches, so its past cannot be looked up in the ledger. The
history is what the leaderboard showed, and a later void does not rewrite it.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from cardpit_arena.bots.models import Bot
from cardpit_arena.ratings import ledger
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import FitPoint, LedgerLine, Rating

# A version's points are at least this share of its matches apart: some 550 for a million matches.
MIN_STEP = 0.02


class Shown(NamedTuple):
    """A rating, as a new fit has it."""

    rating: int
    version: int
    matches: int
    last_matches: int | None
    """At its latest point."""
    fitted: float
    low: float
    high: float


def history_of(bot: Bot, ladder: Ladder) -> QuerySet[FitPoint]:
    """The points of all the bot's versions, oldest first."""
    ratings = Rating.objects.filter(version__bot=bot, ladder=ladder.key)
    return FitPoint.objects.filter(rating__in=ratings).order_by("id")


def at_last_point(field: str) -> Any:
    """For a queryset of ratings: a field of each one's latest point."""
    points = FitPoint.objects.filter(rating=OuterRef("pk")).order_by("-id")
    return Subquery(points.values(field)[:1])


def add_points(ladder: Ladder, ratings: Iterable[Shown], through: int) -> None:
    """Notes a fit of the ledger's first `through` lines. The caller holds the ledger's lock."""
    unfitted = _matches_after(ladder, through)
    points = []
    for rating, version, played, last, fitted, low, high in ratings:
        matches = played - unfitted[version]
        if last is None or abs(matches - last) >= max(1, MIN_STEP * last):
            values = {"fitted": fitted, "low": low, "high": high}
            points.append(FitPoint(rating_id=rating, sequence=through, matches=matches, **values))
    FitPoint.objects.bulk_create(points)


def _matches_after(ladder: Ladder, through: int) -> Counter[int]:
    """How each version's count of matches changed while the fit was being made."""
    changes: Counter[int] = Counter()
    if (length := ledger.length(ladder)) == through:
        return changes
    for line in ledger.lines(ladder, through, length):
        for version in {entrant.version for entrant in line.entrants}:
            changes[version] += -1 if line.kind == LedgerLine.Kind.VOID else 1
    return changes
