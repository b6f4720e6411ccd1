"""Fits one ladder, and stores its `fitted`, `low` and `high`. `refitter` says when.

Recording a result only appends to the ledger. A refit takes the tallies so far, adds the lines
since then, and fits them with no lock held. The scheduler has that done in `fit_process`.
"""

from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.ratings import fit_history, ledger
from cardpit_arena.ratings.fit_process import FitReply, FitRequest, Fitter, fit_here
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit, Ledger, Rating
from cardpit_arena.ratings.queries import ranked
from cardpit_arena.ratings.services import PINNED_HOUSE_BOT

if TYPE_CHECKING:
    from cardpit_engine.stats.fits import FittedRating
    from cardpit_engine.stats.tallies import Tallies

# The tallies may be many megabytes, so they are saved only after so many lines, and such a part of
# the ledger. A scheduler that starts reads those lines again.
SAVE_EVERY, SAVE_SHARE = 1000, 0.02


class RunningFit:
    """A ladder's tallies in a fitter's memory. They start as saved, and follow the ledger."""

    def __init__(self, ladder: Ladder, fitter: Fitter = fit_here) -> None:
        self._ladder, self._fitter, self._name = ladder, fitter, token_hex(8)
        self._through: int | None = None
        self._saved_through = 0

    def refit(self) -> float:
        """Brings the fitted ratings up to date, and returns the fitter's CPU time."""
        ladder, tallies = self._ladder, None
        after, self._through = self._through, None  # so that after an error it starts again
        if after is None:
            saved, _ = Fit.objects.get_or_create(ledger_id=ladder.key)
            tallies, after, self._saved_through = bytes(saved.tallies), saved.tallied, saved.tallied
        through = ledger.length(ladder)
        save = through - self._saved_through >= max(SAVE_EVERY, SAVE_SHARE * through)
        versions = _ranked_versions(ladder).column()
        # Any fit of a contest's may be its final one, which must follow from the ledger alone.
        warm = ladder.contest_id is None
        request = FitRequest(tallies, versions, _anchor(), save, (ladder.key, self._name), warm)
        lines = ledger.lines(ladder, after, through)
        reply = self._fitter(request, ((line.placings, line.times) for line in lines))
        if reply.lost:
            return self.refit()
        _publish(ladder, versions, reply, through)
        self._through, self._saved_through = through, through if save else self._saved_through
        return reply.seconds


def is_fitted(ladder: Ladder, length: int) -> bool:
    """Whether the stored fit is that of a ledger of this length, and of today's leaderboard."""
    field = ranked_digest(_ranked_versions(ladder).column())
    return (
        not length or Fit.objects.filter(ledger=ladder.key, sequence=length, field=field).exists()
    )


def refit(ladder: Ladder, fitter: Fitter = fit_here) -> None:
    """Brings one ladder's fitted ratings up to date now."""
    if ledger.length(ladder):
        RunningFit(ladder, fitter).refit()


def fit_versions(tallies: "Tallies", versions: Collection[int]) -> dict[int, "FittedRating"]:
    """Fits a rating and an interval for each of these versions, anchored on `random`.

    Where `random` has not played, as in a contest that has not entered it, the mean is 1000.
    """
    from cardpit_engine.stats.fits import fit

    return fit(tallies, versions, _anchor())


def publish(ladder: Ladder, tallies: "Tallies", through: int, *, save: bool) -> None:
    """Fits the tallies of the ledger's first `through` lines, and stores the ratings.

    A later fit is never overwritten. With `save`, the tallies are stored too.
    """
    versions = _ranked_versions(ladder).column()
    reply = fit_here(FitRequest(tallies.save(), versions, _anchor(), save), ())
    _publish(ladder, versions, reply, through)


def _anchor() -> int | None:
    return min(_anchors().column(), default=None)


def _publish(ladder: Ladder, versions: Collection[int], reply: FitReply, through: int) -> None:
    with transaction.atomic():
        # A result locks its ratings in another order, so wait for the ladder's one writer.
        Ledger.objects.select_for_update().get(ladder=ladder.key)
        state = Fit.objects.filter(ledger=ladder.key)
        if reply.tallies is not None:
            state.update(tallies=reply.tallies, tallied=through)
        if state.filter(sequence__lte=through).update(
            sequence=through, field=ranked_digest(versions)
        ):
            _store(ladder, reply.fits, through)


def ranked_digest(versions: Collection[int]) -> str:
    """A hash of the ranked versions' ids, which tells whether they have changed since a fit."""
    return sha256(str(sorted(versions)).encode()).hexdigest()


def _store(ladder: Ladder, fits: Mapping[int, tuple[float, float, float]], through: int) -> None:
    """Writes the ratings that have moved. Those that have no fit now lose their figures."""
    moved, shown = [], []
    for pk, version, matches, last_matches, *stored in _stored().rows(ladder=ladder.key, fits=fits):
        one = fits.get(version)
        figures = list(one or (None, None, None))
        if figures != stored:
            moved.append((pk, *figures))
        if one:
            shown.append(fit_history.Shown(pk, version, matches, last_matches, *one))
    _update_figures(moved)
    fit_history.add_points(ladder, shown, through)


def _update_figures(rows: Sequence[tuple[Any, ...]]) -> None:
    """In SQL, since `bulk_update` takes seconds over thousands of rows."""
    table = Rating._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            statement = f"UPDATE {table} SET fitted = %s, low = %s, high = %s WHERE id = %s"
            cursor.executemany(statement, [(*figures, pk) for pk, *figures in rows])
        elif rows:
            cursor.execute(
                f"UPDATE {table} SET fitted = new.fitted, low = new.low, high = new.high "
                "FROM unnest(%s::bigint[], %s::float8[], %s::float8[], %s::float8[]) "
                f"AS new (id, fitted, low, high) WHERE {table}.id = new.id",
                list(map(list, zip(*rows, strict=True))),
            )


@compiled
def _stored() -> QuerySet[Any, Any]:
    rows = Rating.objects.filter(
        Q(fitted__isnull=False) | Q(OneOf("version", "fits")), ladder=Param("ladder")
    )
    last_matches = fit_history.at_last_point("matches")
    return rows.values_list("pk", "version", "matches", last_matches, "fitted", "low", "high")


@compiled
def _ranked_versions(ladder: Ladder) -> QuerySet[Any, Any]:
    return ranked(ladder).values_list("version")


@compiled
def _anchors() -> QuerySet[Any, Any]:
    return BotVersion.objects.filter(bot__house=PINNED_HOUSE_BOT).values_list("pk")
