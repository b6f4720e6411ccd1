"""Reading a ladder's ledger in order, a batch at a time, however long it is."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import QuerySet

from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.matches.models import Entrant
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Ledger, LedgerLine

if TYPE_CHECKING:
    from cardpit_engine.stats.tallies import Tallies

BATCH_SIZE = 2000


class EntrantRow(NamedTuple):
    """One entrant's result in a rated match."""

    id: int
    version: int
    place: int
    elo_before: float
    elo_after: float


class LedgerRow(NamedTuple):
    """A LedgerLine as a tuple, which is quicker to load.

    A `version` line has a version and an elo. The other kinds have a match and its entrants.
    """

    sequence: int
    kind: str
    match: int
    version: int
    elo: float
    entrants: list[EntrantRow]

    @property
    def placings(self) -> list[tuple[int, int]]:
        return [(entrant.version, entrant.place) for entrant in self.entrants]

    @property
    def times(self) -> int:
        return -1 if self.kind == LedgerLine.Kind.VOID else 1

    def add_to(self, tallies: "Tallies") -> None:
        """Adds the match's result to the tallies, or subtracts it if this line voids it."""
        tallies.add(self.placings, self.times)


def length(ladder: Ladder) -> int:
    return max(_length().column(ladder=ladder.key), default=0)


def lines(ladder: Ladder, after: int, through: int) -> Iterator[LedgerRow]:
    """Yields the ladder's lines from `after + 1` to `through`, in order."""
    for start in range(after, through, BATCH_SIZE):
        span = {"ladder": ladder.key, "after": start, "through": min(start + BATCH_SIZE, through)}
        by_match: defaultdict[int, list[EntrantRow]] = defaultdict(list)
        for match, *entrant in _entrants().rows(**span):
            by_match[match].append(EntrantRow._make(entrant))
        for row in _lines().rows(**span):
            yield LedgerRow._make([*row, by_match[row[2]]])


@compiled
def _length() -> QuerySet[Any, Any]:
    return Ledger.objects.filter(ladder=Param("ladder")).values_list("length")


def _batch() -> QuerySet[LedgerLine]:
    return LedgerLine.objects.filter(
        ladder=Param("ladder"), sequence__gt=Param("after"), sequence__lte=Param("through")
    )


@compiled
def _lines() -> QuerySet[Any, Any]:
    return _batch().order_by("sequence").values_list(*LedgerRow._fields[:-1])


@compiled
def _entrants() -> QuerySet[Any, Any]:
    entrants = Entrant.objects.filter(match__in=_batch().values("match")).order_by()
    return entrants.values_list("match", "pk", *EntrantRow._fields[1:])
