"""Swiss: a league of a few rounds, each drawn from the standings so far."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations

from cardpit_engine.errors import BadSetup
from cardpit_engine.tournaments.base import Layout
from cardpit_engine.tournaments.leagues import League
from cardpit_engine.tournaments.pairings import BracketBuilder, Pairing, Side
from cardpit_engine.tournaments.settings import setting
from cardpit_engine.tournaments.tiebreaks import league_scores

MAX_ROUNDS = 32
# What a pairing costs. Each outweighs any sum of those after it.
REMATCH, SECOND_BYE, POINTS_APART = 2**80, 2**60, 2**30


class Swiss(League):
    id = "swiss"
    name = "Swiss"
    summary = "A few rounds, each between bots on equal points."
    tiebreaks = ("buchholz", "sonneborn_berger")
    layout = Layout.ONE_ROUND
    round_heading = "Swiss round"

    rounds: int | None = setting(
        int,
        None,
        "Rounds",
        "If empty, as many as a knockout of the field would take.",
        nullable=True,
    )

    def check_settings(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise BadSetup(f"a Swiss has 1 to {MAX_ROUNDS} rounds, not {self.rounds}")
        super().check_settings()

    def pair_league(self, builder: BracketBuilder, entrants: Sequence[int]) -> None:
        """Draws each round once the one before it is settled."""
        for round_ in range(1, self._round_count(len(entrants)) + 1):
            make = partial(_draw_round, entrants, builder.present(entrants), builder.pairings)
            drawn = builder.draw(f"league-{round_}", make)
            for position, first in enumerate(range(0, len(drawn), 2)):
                sides = [*map(Side, drawn[first : first + 2])]
                builder.pair("league", round_, position, sides, allow_tie=True)
            if not all(pairing.settled for pairing in builder.pairings):
                return

    def league_match_count(self, entrants: int) -> int:
        return entrants // 2 * self._round_count(entrants)

    def describe(self) -> str:
        rounds = f" of {self.rounds} round{'s' * (self.rounds != 1)}" if self.rounds else ""
        return self.name + rounds + self.describe_knockout()

    def _round_count(self, entrants: int) -> int:
        """The rounds to play, which are never more than it takes for everyone to meet."""
        return min(self.rounds or (entrants - 1).bit_length(), entrants - 1 + entrants % 2)


def _draw_round(
    entrants: Sequence[int], present: Sequence[int], past: Sequence[Pairing]
) -> list[int]:
    """The entrants in pairs, best first, and last whoever has the bye.

    It is the cheapest of all pairings: first by rematches, then by repeated byes, then by how far
    apart in points. Among equals in points, the top half meets the bottom half.
    """
    import rustworkx  # loads numpy, which nothing else in a bracket needs

    if len(present) < 2:
        return []
    half_points = {
        one: round(2 * score.points) for one, score in league_scores(entrants, past).items()
    }
    ranked = sorted(present, key=lambda one: (-half_points[one], one))
    group_sizes = Counter(half_points[one] for one in ranked)
    met = Counter(frozenset(pairing.order) for pairing in past)

    costs = {}
    for (upper, a), (lower, b) in combinations(enumerate(ranked), 2):
        apart = half_points[a] - half_points[b]
        ideal_gap = 1 if apart else group_sizes[half_points[a]] // 2
        costs[upper, lower] = (
            REMATCH * met[frozenset((a, b))]
            + POINTS_APART * apart**2
            + (lower - upper - ideal_gap) ** 2
        )
    bye = len(ranked)
    for place, one in enumerate(ranked if bye % 2 else ()):
        above_last = half_points[one] - half_points[ranked[-1]]
        costs[place, bye] = (
            SECOND_BYE * met[frozenset((one,))]
            + POINTS_APART * (above_last + 1) ** 2
            + bye * (bye - place)
        )

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(bye + bye % 2))
    ceiling = max(costs.values()) + 1
    graph.add_edges_from([(*pair, ceiling - cost) for pair, cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = sorted(map(sorted, matching), key=lambda pair: (bye in pair, pair))
    return [ranked[place] for pair in pairs for place in pair if place != bye]
