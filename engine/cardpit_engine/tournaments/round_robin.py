"""Round robin: a league in which everyone meets everyone once."""

from collections.abc import Iterator, Sequence

from cardpit_engine.tournaments.base import Layout
from cardpit_engine.tournaments.leagues import League
from cardpit_engine.tournaments.pairings import BracketBuilder, Side


class RoundRobin(League):
    id = "round_robin"
    name = "Round robin"
    summary = "Everyone plays everyone."
    max_entries = 64  # 2,016 matches
    # Everyone has met the same opponents, so Buchholz would only repeat the points.
    tiebreaks = ("sonneborn_berger",)
    layout = Layout.CROSSTABLE

    def pair_league(self, builder: BracketBuilder, entrants: Sequence[int]) -> None:
        """Pairs all the rounds at once. A pairing waits only for its own two entrants."""
        for round_, pairs in enumerate(_circle_rounds(entrants), start=1):
            for position, pair in enumerate(pairs):
                builder.pair("league", round_, position, [*map(Side, pair)], allow_tie=True)
        busy: set[int] = set()
        unsettled = [pairing for pairing in builder.pairings if not pairing.settled]
        # Those in play come first, so that none of them is called off.
        for pairing in sorted(unsettled, key=lambda one: one.key not in builder.in_play):
            if busy.isdisjoint(pairing.playing):
                busy.update(pairing.playing)
            else:
                pairing.status, pairing.playing = "waiting", ()

    def league_match_count(self, entrants: int) -> int:
        return entrants * (entrants - 1) // 2


def _circle_rounds(entrants: Sequence[int]) -> Iterator[list[list[int]]]:
    """The pairs of each round, by the circle method. The top two seeds meet last.

    One entrant stays put and the others rotate round it.
    """
    seats: list[int | None] = [*entrants, None] if len(entrants) % 2 else [*entrants]
    first, *others = seats
    for _ in range(len(others)):
        ring = [first, *others]
        facing = [(ring[place], ring[-1 - place]) for place in range(len(ring) // 2)]
        yield [sorted([a, b]) for a, b in facing if a is not None and b is not None]
        others.insert(0, others.pop())
