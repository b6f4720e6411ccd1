"""Whose ladder match comes next, over all games or in one contest. It reads no database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from cardpit_workers.scheduler.opponents import HOUSE_LEAD, Contender, GameLadder

HEAD_START = 3  # turns that an owner may take early, for versions that have not played yet

Owner = int | None  # the house bots take turns as one more owner, None
Waiting = tuple[GameLadder, Contender]


class LadderTurns:
    """Shares the ladder's matches between owners, however many bots and games each has.

    The owner in the fewest unfinished matches goes first, so that slow bots cannot take every slot.
    Between equals it is start-time fair queuing: a turn puts its owner one round later.
    """

    def __init__(self, rng: Random) -> None:
        self.rng, self._round = rng, 0
        self._next_round: dict[Owner, int] = {}

    def line_ups(self, ladders: Sequence[GameLadder]) -> Iterator[tuple[str, list[int]]]:
        """Yields each next match's game and versions, until nothing is left to settle."""
        for ladder, chosen in iter(Picker(self, ladders).pick, None):
            yield ladder.game, [one.version for one in chosen]

    def next_round(self, owner: Owner) -> int:
        return self._next_round.get(owner, 0)

    def due(self, owner: Owner, new: bool) -> int:
        """The round of its next turn, which is early if that is for a `new` version."""
        return max(self.next_round(owner), self._round) - HEAD_START * new

    def take(self, owner: Owner, new: bool) -> None:
        start = self.due(owner, new=False)
        self._round, self._next_round[owner] = max(self._round, self.due(owner, new)), start + 1


class _Place(NamedTuple):
    """An owner's place in line. Of those alike in `new`, the least is due first, in any round."""

    busy: int
    next_round: int
    number: int
    new: bool


class Picker:
    """Picks these ladders' matches, at a cost that does not grow with the number of owners."""

    def __init__(self, turns: LadderTurns, ladders: Sequence[GameLadder]) -> None:
        self._turns, self._ladders = turns, ladders
        self._entries: defaultdict[Owner, list[Waiting]] = defaultdict(list)
        for ladder in ladders:
            for one in ladder.users:
                self._entries[one.owner].append((ladder, one))
        # A hundred owners' game is connected before fifty games that one owner has entered.
        by_owners = sorted(ladders, key=lambda ladder: -len({one.owner for one in ladder.users}))
        self._entries[None] = [(ladder, ladder.hub) for ladder in by_owners if ladder.hub]
        self._owners = list(self._entries)
        self._numbers = {owner: number for number, owner in enumerate(self._owners)}
        self._wishes: dict[int, tuple[_Place, Waiting]] = {}
        self._heaps: dict[bool, list[_Place]] = {False: [], True: []}
        """By `new`. They also hold outdated places, which are dropped as they come up."""
        self.update(self._owners)

    def pick(self) -> tuple[GameLadder, list[Contender]] | None:
        """The next match's ladder and line-up, which now counts as under way. None at rest."""
        if not (firsts := [place for new in self._heaps if (place := self._first(new))]):
            return None
        place = min(firsts, key=self._order)
        owner, (_, (ladder, first)) = self._owners[place.number], self._wishes[place.number]
        self._turns.take(owner, place.new)
        rng = self._turns.rng
        chosen = ladder.house_line_up(rng) if owner is None else ladder.line_up(first, rng)
        self.update({None, *(one.owner for one in chosen)})
        return ladder, chosen

    def update(self, owners: Iterable[Owner]) -> None:
        """Call it with those whose contenders have changed, or whose ladder's ratings have."""
        for owner in owners:
            entries, number = self._entries[owner], self._numbers[owner]
            before = self._wishes.pop(number, (None,))[0]
            if wish := _most_wanted(entries):
                if owner is None:
                    busy = sum(ladder.house.under_way for ladder in self._ladders)
                else:
                    busy = sum(one.under_way for _, one in entries)
                place = _Place(busy, self._turns.next_round(owner), number, _is_new(*wish))
                self._wishes[number] = place, wish
                if place != before:
                    heappush(self._heaps[place.new], place)
        for new, heap in self._heaps.items():
            if len(heap) > 3 * len(self._owners):
                heap[:] = sorted(place for place, _ in self._wishes.values() if place.new == new)

    def _first(self, new: bool) -> _Place | None:
        heap = self._heaps[new]
        while heap and heap[0] != self._wishes.get(heap[0].number, (None,))[0]:
            heappop(heap)
        return heap[0] if heap else None

    def _order(self, place: _Place) -> tuple[int, ...]:
        due = self._turns.due(self._owners[place.number], place.new)
        return place.busy, due, place.next_round, place.number


def _most_wanted(entries: Sequence[Waiting]) -> Waiting | None:
    """The entry that gets its owner's turn: one that has not played, or else the least certain."""
    if entries and entries[0][1].owner is None:
        return next((entry for entry in entries if entry[0].needs_house_match()), None)
    unsettled = ((ladder, one) for ladder, one in entries if ladder.needs_match(one))
    return max(unsettled, key=_urgency, default=None)


def _urgency(entry: Waiting) -> tuple[bool, float, int]:
    _, one = entry
    return not one.matches, one.variance_left, one.version


def _is_new(ladder: GameLadder, one: Contender) -> bool:
    return ladder.house.matches < HOUSE_LEAD if one.owner is None else not one.matches
