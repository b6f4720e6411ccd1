"""Reading a ladder's ledger in order, a batch at a time, however long it is."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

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
    return Ledger.objects.filter(ladder=ladder.key).values_list("length", flat=True).first() or 0


def lines(ladder: Ladder, after: int, through: int) -> Iterator[LedgerRow]:
    """Yields the ladder's lines from `after + 1` to `through`, in order."""
    for start in range(after, through, BATCH_SIZE):
        span = start + 1, min(start + BATCH_SIZE, through)
        batch = LedgerLine.objects.filter(ladder=ladder.key, sequence__range=span).order_by(
            "sequence"
        )
        entrants = Entrant.objects.filter(match__in=batch.values("match")).order_by()
        by_match: defaultdict[int, list[EntrantRow]] = defaultdict(list)
        for match, *entrant in entrants.values_list("match", "pk", *EntrantRow._fields[1:]):
            by_match[match].append(EntrantRow._make(entrant))
        for row in batch.values_list(*LedgerRow._fields[:-1]):
            yield LedgerRow._make([*row, by_match[row[2]]])
