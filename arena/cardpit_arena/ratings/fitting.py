"""Keeping `fitted`, `low` and `high` up to date, away from requests and from results.

Recording a result only appends to the ledger. A refit takes the saved tallies, adds the lines since
then, and fits them with no lock held. The scheduler has that done in `fit_process`.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from hashlib import sha256
from time import monotonic
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.ratings import fit_history, ledger
from cardpit_arena.ratings.fit_process import FitRequest, Fitter, Result, fit_here
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit, Ledger, Rating
from cardpit_arena.ratings.queries import live_ledgers, ranked, ranked_on_live_ladders
from cardpit_arena.ratings.services import PINNED_HOUSE_BOT

if TYPE_CHECKING:
    from cardpit_engine.stats.fits import FittedRating
    from cardpit_engine.stats.tallies import Tallies

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)  # after which another scheduler may take over a refit
COOLDOWN_FACTOR = 4  # a ladder is not refitted for this many times as long as its refit took
SAVE_EVERY = 1000  # lines. The tallies may be megabytes, and reading a few lines again is cheaper


def refit_stale(fitter: Fitter = fit_here) -> list[str]:
    """Refits each ladder whose ledger or ranked versions have changed, and returns their keys.

    It leaves final ladders alone, and those of contests' earlier set-ups. Several schedulers may
    call this at once: a conditional update gives each ladder to one of them.
    """
    versions: defaultdict[str, list[int]] = defaultdict(list)
    for key, version in ranked_on_live_ladders().values_list("ladder", "version"):
        versions[key].append(version)
    known = (
        live_ledgers()
        .filter(length__gt=0)
        .values_list("ladder", "length", "fit__sequence", "fit__field")
    )
    stale = [
        Ladder.from_key(key)
        for key, length, *fit in known
        if fit != [length, ranked_digest(versions[key])]
    ]
    return [one.key for one in stale if _claim(one) and _refit_with_cooldown(one, fitter)]


def is_fitted(ladder: Ladder, length: int) -> bool:
    """Whether the stored fit is that of a ledger of this length, and of today's leaderboard."""
    field = ranked_digest(ranked(ladder).values_list("version", flat=True))
    return (
        not length or Fit.objects.filter(ledger=ladder.key, sequence=length, field=field).exists()
    )


def refit(ladder: Ladder, fitter: Fitter = fit_here) -> None:
    """Brings one ladder's fitted ratings up to date now."""
    if not (through := ledger.length(ladder)):
        return
    saved, _ = Fit.objects.get_or_create(ledger_id=ladder.key)
    through = max(through, saved.tallied)  # another scheduler may have saved them just now
    results = ((one.placings, one.times) for one in ledger.lines(ladder, saved.tallied, through))
    save = through - saved.tallied >= SAVE_EVERY
    _fit_and_store(ladder, bytes(saved.tallies), results, through, save, fitter)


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
    _fit_and_store(ladder, tallies.save(), (), through, save, fit_here)


def _anchor() -> int | None:
    anchors = BotVersion.objects.filter(bot__house=PINNED_HOUSE_BOT)
    return anchors.values_list("pk", flat=True).first()


def _fit_and_store(
    ladder: Ladder,
    tallies: bytes,
    results: Iterable[Result],
    through: int,
    save: bool,
    fitter: Fitter,
) -> None:
    versions = list(ranked(ladder).values_list("version", flat=True))
    fits, serialized = fitter(FitRequest(tallies, versions, _anchor(), save), results)
    with transaction.atomic():
        # A result locks its ratings in another order, so wait for the ladder's one writer.
        Ledger.objects.select_for_update().get(ladder=ladder.key)
        state = Fit.objects.filter(ledger=ladder.key)
        if serialized is not None:
            state.update(tallies=serialized, tallied=through)
        if state.filter(sequence__lte=through).update(
            sequence=through, field=ranked_digest(versions)
        ):
            _store(ladder, fits, through)


def ranked_digest(versions: Collection[int]) -> str:
    """A hash of the ranked versions' ids, which tells whether they have changed since a fit."""
    return sha256(str(sorted(versions)).encode()).hexdigest()


def _store(ladder: Ladder, fits: Mapping[int, tuple[float, ...]], through: int) -> None:
    rows = Rating.objects.filter(
        Q(fitted__isnull=False) | Q(pk__in=ranked(ladder)), ladder=ladder.key
    )
    ratings = list(rows.annotate(last_matches=fit_history.at_last_point("matches")))
    for rating in ratings:
        rating.fitted, rating.low, rating.high = fits.get(rating.version_id, (None, None, None))
    # An upsert, because `bulk_update` takes seconds over thousands of rows.
    Rating.objects.bulk_create(
        ratings,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["fitted", "low", "high"],
    )
    fit_history.add_points(ladder, ratings, through)


def _claim(ladder: Ladder) -> bool:
    """Takes the lease on a ladder's refit. False if it is held, or during its cooldown."""
    state, _ = Fit.objects.defer("tallies").get_or_create(ledger_id=ladder.key)
    now = timezone.now()
    due = Fit.objects.filter(ledger=ladder.key, not_before__lte=now)
    return state.not_before <= now and bool(due.update(not_before=now + LEASE))


def _refit_with_cooldown(ladder: Ladder, fitter: Fitter) -> bool:
    try:
        fitter(FitRequest(), ())  # its first call is slow, and must not be timed
        began = monotonic()
        refit(ladder, fitter)
    except Exception:
        log.exception("Could not refit %s. If this lasts, run `manage.py rebuild_ratings`.", ladder)
        return False
    cooldown = min(timedelta(seconds=COOLDOWN_FACTOR * (monotonic() - began)), LEASE)
    Fit.objects.filter(ledger=ladder.key).update(not_before=timezone.now() + cooldown)
    return True
