"""Says when a scheduler reads again who is on the ladders, which no ledger tells it."""

from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Any

from django.db.models import Func, QuerySet, Subquery

from cardpit_arena.bots.models import Bot, BotGame, Trial
from cardpit_arena.common.compiled import compiled
from cardpit_arena.contests import queries as contests
from cardpit_arena.matches.models import Match

# The pause between readings grows with their rows, and so bounds their cost.
SECONDS_A_ROW, MIN_SECONDS, MAX_SECONDS = 0.003, 1, 60
FEW_ROWS, AFTER_A_CHANGE = 300, 0.1  # beyond so many, a change shortens the pause to this part


class Rereads:
    """A timer. While its pause is long, a checksum of the entries is compared each second."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._rows = clock, 0
        self._read_at = self._summed_at = -inf
        self._checksum: object = None
        self._seen: object = None
        self._read_for: object = None

    def due(self, mark: object = None) -> bool:
        """`mark` is any other value whose change calls for a reading."""
        now, pause = self._clock(), min(max(self._rows * SECONDS_A_ROW, MIN_SECONDS), MAX_SECONDS)
        if pause > MIN_SECONDS and now >= self._summed_at + MIN_SECONDS:
            self._checksum, self._summed_at = (_sums().rows(), trials_mark()), now
        self._seen = self._checksum, mark
        if self._seen != self._read_for:
            pause *= AFTER_A_CHANGE if self._rows > FEW_ROWS else 0
        return now >= self._read_at + pause

    def note_read(self, rows: int) -> None:
        """Call it after a reading that began since the last `due`."""
        self._rows, self._read_at, self._read_for = rows, self._clock(), self._seen


def trials_mark() -> object:
    """A value that changes when a trial is queued or ends, which is how most entries come."""
    return _trials().rows()


@compiled
def _trials() -> QuerySet[Any, Any]:
    unfinished = Match.objects.unfinished().filter(kind=Match.Kind.TRIAL)
    count = Subquery(unfinished.values_list(Func("pk", function="COUNT")))
    return Trial.objects.order_by("-pk").values_list("pk", count)[:1]


@compiled
def _sums() -> QuerySet[Any, Any]:
    """Changes may cancel out in these, and the timer then finds them."""
    return _sum(Bot.objects.filter(retired=False, owner__is_active=True), "active_version").union(
        _sum(BotGame.objects.all(), "pk"),
        _sum(BotGame.objects.exclude(paused_reason=""), "pk"),
        _sum(contests.standing_entries(), "version"),
        _sum(contests.ladder_entries(), "version"),
        all=True,
    )


def _sum(rows: QuerySet[Any], field: str) -> QuerySet[Any, Any]:
    return rows.order_by().values_list(Func("pk", function="COUNT"), Func(field, function="SUM"))
