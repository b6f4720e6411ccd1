"""Shares cards out at random among places that each allow only some of them."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import combinations
from random import Random

from cardpit_engine.sampling.candidates import bits, union

MOST_REMIXES, ROTATIONS = 12, 16


class CardAssigner:
    """Places with the same mask form a group, and tags with the same groups form a class.

    Classes choose in turn, those with least room first. That is exactly uniform if any two have
    nested or separate groups. Otherwise it is not, and stirring the groups brings it close.
    """

    def __init__(self, masks: Sequence[int]) -> None:
        sizes = Counter(masks)
        self._masks, self._sizes = list(sizes), list(sizes.values())
        number = {mask: group for group, mask in enumerate(sizes)}
        self._group_of = [number[mask] for mask in masks]
        classes: dict[tuple[int, ...], list[int]] = {}
        for tag in bits(union(sizes)):
            classes.setdefault(self._groups(tag), []).append(tag)
        if sum(map(len, classes.values())) != len(masks):
            raise ValueError("there are not as many hidden cards as places for them")
        self._classes = sorted(classes.items(), key=lambda one: sum(self._sizes[g] for g in one[0]))
        self._overlaps = self._overlapping_groups() if _cross(list(map(set, classes))) else []

    def draw(self, rng: Random) -> list[int]:
        """A tag for each place."""
        held: list[list[int]] = [[] for _ in self._masks]
        for groups, tags in self._classes:
            room = [g for g in groups for _ in range(self._sizes[g] - len(held[g]))]
            if len(groups) == 1 and len(room) >= len(tags):
                held[groups[0]] += tags
                continue
            tags = rng.sample(tags, len(tags)) if len(room) < len(tags) else tags
            for tag, group in zip(tags, rng.sample(room, min(len(room), len(tags))), strict=False):
                held[group].append(tag)
            for tag in tags[len(room) :]:
                self._make_room(tag, held, rng)
        if self._overlaps:
            self._stir(held, rng)
        for tags in held:
            rng.shuffle(tags)
        return [held[group].pop() for group in self._group_of]

    def _groups(self, tag: int) -> tuple[int, ...]:
        return tuple([group for group, mask in enumerate(self._masks) if mask & tag])

    def _overlapping_groups(self) -> list[tuple[int, int]]:
        pairs = combinations(range(len(self._masks)), 2)
        return [(a, b) for a, b in pairs if (self._masks[a] & self._masks[b]).bit_count() > 1]

    def _make_room(self, tag: int, held: list[list[int]], rng: Random) -> None:
        """Seat a tag whose groups are full, by the shortest chain of tags that each move on."""
        # For each group reached: the tag that would enter it, and the group which that would leave.
        entering: dict[int, tuple[int, int | None]] = dict.fromkeys(self._groups(tag), (tag, None))
        queue = deque(entering)
        while queue and len(held[queue[0]]) == self._sizes[queue[0]]:
            full = queue.popleft()
            for tenant in rng.sample(held[full], len(held[full])):
                for group in self._groups(tenant):
                    if group not in entering:
                        entering[group] = tenant, full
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

    def _stir(self, held: list[list[int]], rng: Random) -> None:
        remixes = self._overlaps * 2
        for one, other in rng.sample(remixes, min(len(remixes), MOST_REMIXES)):
            self._remix(one, other, held, rng)
        # Three hands that are each out of a different suit can change only all together.
        for _ in range(ROTATIONS):
            ring = rng.sample(range(len(held)), 3)
            spots = [rng.randrange(len(held[group])) for group in ring]
            tags = [held[ring[n - 1]][spots[n - 1]] for n in range(3)]
            if all(tag & self._masks[group] for tag, group in zip(tags, ring, strict=True)):
                for group, spot, tag in zip(ring, spots, tags, strict=True):
                    held[group][spot] = tag

    def _remix(self, one: int, other: int, held: list[list[int]], rng: Random) -> None:
        """Deal again the tags that could be in either group."""
        either = self._masks[one] & self._masks[other]
        loose = [tag for tag in held[one] + held[other] if tag & either]
        rng.shuffle(loose)
        for group in (one, other):
            held[group] = [loose.pop() if tag & either else tag for tag in held[group]]


def _cross(sets: Sequence[set[int]]) -> bool:
    """Whether any two overlap without one holding the other."""
    return any(a & b and a - b and b - a for a, b in combinations(sets, 2))
