"""`TableLog`: the finished deals in a table's log, and the ways in which figures count them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from operator import itemgetter, sub
from typing import Any, cast

from cardpit_engine.catalog import with_constants
from cardpit_engine.outcomes import Report
from cardpit_engine.rules import Rules

Side = tuple[int, ...]
"""One seat, or in a game of teams both partners."""

KIND, SEAT, MOVE, SOURCE, AMOUNT, REPORT = 0, 3, 4, 6, 8, 9
Entry = tuple[Any, ...]


class TableLog:
    """It leaves out a deal that has no outcome, as when the referee stopped the table."""

    def __init__(self, table: Rules) -> None:
        self.options, self.low_wins = with_constants(table.id, table.options), table.low_wins
        self._fact_names, self._seats = table.declared.facts, table.seats
        # Most entries move cards, and no figure reads those.
        self._entries: list[Entry] = [entry for entry in table.log if entry[0] != "cards"]
        while self._entries and self._entries[-1][KIND] != "outcome":
            self._entries.pop()
        by_kind: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries:
            by_kind[entry[0]].append(entry)
        self._by_kinds: dict[tuple[str, ...], list[Entry]] = {
            (kind,): entries for kind, entries in by_kind.items()
        }
        self._amounts: dict[tuple[Side, str], list[int]] = {}
        self.deals = len(self.entries("outcome"))

    def entries(self, *kinds: str) -> list[Entry]:
        """The entries of these kinds, in order."""
        if kinds not in self._by_kinds:
            self._by_kinds[kinds] = [entry for entry in self._entries if entry[0] in kinds]
        return self._by_kinds[kinds]

    def amounts(self, side: Side, kind: str) -> list[int]:
        """The amount of each event of this kind that names the side."""
        if (side, kind) not in self._amounts:
            entries = self.entries(kind)
            self._amounts[side, kind] = [entry[AMOUNT] for entry in entries if entry[SEAT] in side]
        return self._amounts[side, kind]

    def events(self, side: Side, *kinds: str) -> int:
        """How many events of these kinds name the side."""
        return sum(len(self.amounts(side, kind)) for kind in kinds)

    def moves(self, side: Side, *verbs: str) -> int:
        """How many moves with these verbs the side made."""
        return sum(self._verbs[seat, verb] for seat in side for verb in verbs)

    def followed(self, first: str, second: str) -> Iterator[tuple[Entry, Entry]]:
        """Each entry of the second kind, with the one of the first kind that came just before."""
        for before, after in pairwise(self.entries(first, second)):
            if before[KIND] == first and after[KIND] == second:
                yield before, after

    @cached_property
    def shown_scores(self) -> Mapping[str, list[int]]:
        """What each seat scored in the deals in which its hand was exposed, by the hand's name."""
        scores: defaultdict[str, list[int]] = defaultdict(list)
        shown = set()
        for entry in self.entries("expose", "score"):
            if entry[KIND] == "expose":
                shown.add(entry[SOURCE])
            elif shown and (hand := f"hand{entry[SEAT]}") in shown:
                scores[hand].append(entry[AMOUNT])
                shown.remove(hand)
        return scores

    @cached_property
    def facts(self) -> list[Mapping[str, Any]]:
        """The facts at the end of each deal."""
        return [dict(zip(self._fact_names, one.facts, strict=True)) for one in self._reports]

    @cached_property
    def gains(self) -> list[Sequence[int]]:
        """What each deal added to each seat's running total. With `low_wins`, less is better."""
        totals = [(0,) * self._seats, *(report.totals for report in self._reports)]
        return [list(map(sub, after, before)) for before, after in pairwise(totals)]

    @property
    def _reports(self) -> list[Report]:
        return [cast(Report, entry[REPORT]) for entry in self.entries("outcome")]

    @cached_property
    def _verbs(self) -> Mapping[tuple[int, str], int]:
        verbs: defaultdict[tuple[int, str], int] = defaultdict(int)
        moves = Counter(map(itemgetter(SEAT, MOVE), self.entries("move")))
        for (seat, move), times in moves.items():
            verbs[seat, move.partition(" ")[0]] += times
        return verbs
