"""Reading a game's ledger in order, a batch at a time, however long it is."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from cardpit_arena.matches.models import Entrant
from cardpit_arena.ratings.models import Ledger, LedgerLine

if TYPE_CHECKING:
    from cardpit_engine.stats.tallies import Tallies

BATCH = 2000


class Part(NamedTuple):
    """One entrant's part in a rated match."""

    entrant: int
    version: int
    place: int
    elo_before: float
    elo_after: float


class Line(NamedTuple):
    """A `version` line has a version and an elo. The other kinds have a match and its parts."""

    sequence: int
    kind: str
    match: int
    version: int
    elo: float
    parts: list[Part]

    @property
    def placings(self) -> list[tuple[int, int]]:
        return [(part.version, part.place) for part in self.parts]

    def count_in(self, tallies: "Tallies") -> None:
        tallies.add(self.placings, -1 if self.kind == LedgerLine.Kind.VOID else 1)


def length(game: str) -> int:
    return Ledger.objects.filter(game=game).values_list("length", flat=True).first() or 0


def lines(game: str, after: int, through: int) -> Iterator[Line]:
    for start in range(after, through, BATCH):
        span = start + 1, min(start + BATCH, through)
        batch = LedgerLine.objects.filter(game=game, sequence__range=span).order_by("sequence")
        entrants = Entrant.objects.filter(match__in=batch.values("match")).order_by()
        parts: defaultdict[int, list[Part]] = defaultdict(list)
        for match, *part in entrants.values_list("match", "pk", *Part._fields[1:]):
            parts[match].append(Part._make(part))
        for row in batch.values_list(*Line._fields[:-1]):
            yield Line._make([*row, parts[row[2]]])
