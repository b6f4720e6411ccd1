"""Says when each ladder is fitted again: promptly, but within a small share of a core."""

import logging
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from time import monotonic, thread_time
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.ratings.fit_process import KEEP_SECONDS, Fitter, fit_here
from cardpit_arena.ratings.fitting import RunningFit, ranked_digest
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit
from cardpit_arena.ratings.queries import live_ledgers, ranked_on_live_ladders
from cardpit_arena.ratings.rereads import Rereads

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)  # after which another scheduler may take over a refit
# A ladder then waits so many times its fit's CPU time, for each ladder that wants a fit.
COOLDOWN_FACTOR = 19
KEEP_FOR = timedelta(seconds=KEEP_SECONDS)


class _Kept(NamedTuple):
    fit: RunningFit
    not_before: datetime
    """As it was left. Any other value means another's refit, a rebuild or another database."""


class Refitter:
    def __init__(self, fitter: Fitter = fit_here, clock: Callable[[], float] = monotonic) -> None:
        self.fitter, self._rereads = fitter, Rereads(clock)
        self._kept: dict[str, _Kept] = {}
        self._new_fields: set[str] = set()

    def refit_stale(self) -> list[str]:
        """Refits each ladder whose ledger or ranked versions have changed. Returns their keys.

        It leaves final ladders alone, and those of contests' earlier set-ups. Several schedulers
        may call this at once: a conditional update gives each ladder to one of them.
        """
        if self._rereads.due():
            self._compare_fields()
        stale, now = _stale().rows(new_fields=self._new_fields), timezone.now()
        self._kept = {
            key: one for key, one in self._kept.items() if now < one.not_before + KEEP_FOR
        }
        return [key for key, not_before in stale if self._refit(key, not_before, len(stale))]

    def _compare_fields(self) -> None:
        fitted = _fitted_fields().rows()
        versions: defaultdict[str, list[int]] = defaultdict(list)
        for key, version in (rows := _ranked().rows() if fitted else []):
            versions[key].append(version)
        self._new_fields = {key for key, field in fitted if field != ranked_digest(versions[key])}
        self._rereads.note_read(len(rows))

    def _refit(self, key: str, not_before: datetime | None, sharing: int) -> bool:
        """False if another scheduler has the ladder, during its cooldown, or after an error."""
        if not_before is None:
            not_before = Fit.objects.defer("tallies").get_or_create(ledger_id=key)[0].not_before
        now = timezone.now()
        if not_before > now or not _move_on(key, not_before, lease := now + LEASE):
            return False
        kept, ladder = self._kept.pop(key, None), Ladder.from_key(key)
        if kept and kept.not_before == not_before:
            fit = kept.fit
        else:
            fit = RunningFit(ladder, self.fitter)
        try:
            began = thread_time()
            seconds = fit.refit() + thread_time() - began
        except SchedulerStopped as error:
            log.info("The refit of %s was cut short, and will be done again. %s", ladder, error)
            return False
        except Exception:
            message = "Could not refit %s. If this lasts, run `manage.py rebuild_ratings`."
            log.exception(message, ladder)
            return False
        cooldown = timedelta(seconds=COOLDOWN_FACTOR * sharing * seconds)
        if _move_on(key, lease, until := timezone.now() + min(cooldown, LEASE)):
            self._kept[key] = _Kept(fit, until)
        self._new_fields.discard(key)
        return True


def refit_stale() -> list[str]:
    """One pass of a refitter that remembers nothing."""
    return Refitter().refit_stale()


def _move_on(key: str, was: datetime, to: datetime) -> bool:
    return bool(Fit.objects.filter(ledger=key, not_before=was).update(not_before=to))


@compiled
def _stale() -> QuerySet[Any, Any]:
    behind = Q(fit__isnull=True) | Q(length__gt=F("fit__sequence"))
    stale = live_ledgers().filter(behind | Q(OneOf("ladder", "new_fields")), length__gt=0)
    return stale.values_list("ladder", "fit__not_before")


@compiled
def _fitted_fields() -> QuerySet[Any, Any]:
    """Those whose ledgers are ahead will be fitted anyway."""
    return live_ledgers().filter(length=F("fit__sequence")).values_list("ladder", "fit__field")


@compiled
def _ranked() -> QuerySet[Any, Any]:
    return ranked_on_live_ladders().values_list("ladder", "version")
