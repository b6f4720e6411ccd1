"""Assigns cards at random to positions that each allow only some of them."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import combinations
from random import Random

from cardpit_engine.sampling.candidates import bits, union

# How much `_mix` does for one draw.
MAX_PAIR_RESHUFFLES = 12
ROTATIONS = 16


class CardAssigner:
    """Draws random assignments of tags to positions, given each position's mask of allowed tags.

    Positions with the same mask form a group, and tags that are allowed in the same groups form a
    class. Classes are placed in turn, starting with those that have the fewest positions. That is
    exactly uniform if any two classes have nested or disjoint groups. Otherwise it is not, and
    `_mix` brings it close.
    """

    def __init__(self, masks: Sequence[int]) -> None:
        sizes = Counter(masks)
        self._masks, self._sizes = list(sizes), list(sizes.values())
        number = {mask: group for group, mask in enumerate(sizes)}
        self._group_of = [number[mask] for mask in masks]
        classes: dict[tuple[int, ...], list[int]] = {}
        for tag in bits(union(sizes)):
            classes.setdefault(self._groups_allowing(tag), []).append(tag)
        if sum(map(len, classes.values())) != len(masks):
            raise ValueError("there are not as many hidden cards as places for them")
        self._classes = sorted(classes.items(), key=lambda one: sum(self._sizes[g] for g in one[0]))
        needs_mixing = _any_partial_overlap(list(map(set, classes)))
        self._overlaps = self._overlapping_groups() if needs_mixing else []

    def draw(self, rng: Random) -> list[int]:
        """Returns a tag for each position. Raises ValueError if no assignment fits the masks."""
        held: list[list[int]] = [[] for _ in self._masks]
        for groups, tags in self._classes:
            vacancies = [g for g in groups for _ in range(self._sizes[g] - len(held[g]))]
            if len(groups) == 1 and len(vacancies) >= len(tags):
                held[groups[0]] += tags
                continue
            tags = rng.sample(tags, len(tags)) if len(vacancies) < len(tags) else tags
            chosen = rng.sample(vacancies, min(len(vacancies), len(tags)))
            for tag, group in zip(tags, chosen, strict=False):
                held[group].append(tag)
            for tag in tags[len(vacancies) :]:
                self._make_room(tag, held, rng)
        if self._overlaps:
            self._mix(held, rng)
        for tags in held:
            rng.shuffle(tags)
        return [held[group].pop() for group in self._group_of]

    def _groups_allowing(self, tag: int) -> tuple[int, ...]:
        return tuple([group for group, mask in enumerate(self._masks) if mask & tag])

    def _overlapping_groups(self) -> list[tuple[int, int]]:
        """The pairs of groups that could swap tags."""
        pairs = combinations(range(len(self._masks)), 2)
        return [(a, b) for a, b in pairs if (self._masks[a] & self._masks[b]).bit_count() > 1]

    def _make_room(self, tag: int, held: list[list[int]], rng: Random) -> None:
        """Places a tag whose groups are full, moving others along the shortest augmenting path."""
        # For each group reached: the tag that would enter it, and the group which that would leave.
        entering: dict[int, tuple[int, int | None]]
        entering = dict.fromkeys(self._groups_allowing(tag), (tag, None))
        queue = deque(entering)
        while queue and len(held[queue[0]]) == self._sizes[queue[0]]:
            full = queue.popleft()
            for occupant in rng.sample(held[full], len(held[full])):
                for group in self._groups_allowing(occupant):
                    if group not in entering:
                        entering[group] = occupant, full
                        queue.append(group)
        if not queue:
            raise ValueError("no arrangement of the hidden cards fits what the seat has seen")
        target: int | None = queue[0]
        while target is not None:
            mover, source = entering[target]
            held[target].append(mover)
            if source is not None:
                held[source].remove(mover)
            target = source

    def _mix(self, held: list[list[int]], rng: Random) -> None:
        """Makes an assignment more uniform, by random changes that keep it valid."""
        pairs = self._overlaps * 2
        for one, other in rng.sample(pairs, min(len(pairs), MAX_PAIR_RESHUFFLES)):
            self._reshuffle_pair(one, other, held, rng)
        # Three hands that are each out of a different suit can change only all together.
        for _ in range(ROTATIONS):
            cycle = rng.sample(range(len(held)), 3)
            indexes = [rng.randrange(len(held[group])) for group in cycle]
            tags = [held[cycle[n - 1]][indexes[n - 1]] for n in range(3)]
            if all(tag & self._masks[group] for tag, group in zip(tags, cycle, strict=True)):
                for group, index, tag in zip(cycle, indexes, tags, strict=True):
                    held[group][index] = tag

    def _reshuffle_pair(self, one: int, other: int, held: list[list[int]], rng: Random) -> None:
        """Shuffles between two groups the tags that both of them allow."""
        either = self._masks[one] & self._masks[other]
        movable = [tag for tag in held[one] + held[other] if tag & either]
        rng.shuffle(movable)
        for group in (one, other):
            held[group] = [movable.pop() if tag & either else tag for tag in held[group]]


def _any_partial_overlap(sets: Sequence[set[int]]) -> bool:
    """Whether any two of the sets overlap without one containing the other."""
    return any(a & b and a - b and b - a for a, b in combinations(sets, 2))
