"""The points that each player has taken from each other: all that a fit needs of the matches.

This imports numpy and scipy, so nothing that a bot or a runner loads may import it.
"""

from collections import Counter
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from scipy import sparse

from cardpit_engine.stats.elo import outcome

# Points are kept as whole numbers, so that their order cannot matter and a void undoes a match
# exactly. A win in a match between two is worth this many.
WIN = 55_440
_MAX_UNMERGED_PAIRS = 500_000


class Tallies:
    """A sparse matrix of the points that each player has taken from each other player.

    Players are small non-negative integers, such as rows' ids. `saved` is what `save` returned.
    """

    def __init__(self, saved: bytes = b"") -> None:
        empty = sparse.csr_array((1, 1), dtype=np.int64)
        self._merged = sparse.load_npz(BytesIO(saved)) if saved else empty
        self._recent: Counter[tuple[int, int]] = Counter()

    def add(self, placings: Sequence[tuple[int, int]], times: int = 1) -> None:
        """Counts a match, given each entrant as (player, place). `times=-1` undoes it.

        One lucky match beats every opponent at once, so its comparisons are not independent. Among
        n equals, the points that one takes vary (n + 1) / 3 times as much as those of n - 1
        separate matches would. Each comparison is worth that much less.
        """
        weight = 3 * WIN / (len(placings) + 1)
        for player, place in placings:
            for opponent, their_place in placings:
                if player != opponent and place <= their_place:
                    points = round(weight * outcome(place, their_place))
                    self._recent[player, opponent] += times * points
        if len(self._recent) > _MAX_UNMERGED_PAIRS:
            self._merge()

    def points(self) -> Any:
        """A square sparse array of what the row's player took from the column's."""
        self._merge()
        return self._merged

    def save(self) -> bytes:
        file = BytesIO()
        sparse.save_npz(file, self.points(), compressed=False)
        return file.getvalue()

    def same_as(self, other: "Tallies") -> bool:
        """Whether both hold the same points, whatever the sizes of their matrices."""
        ours, theirs = self.points().tocoo(), other.points().tocoo()
        return all(map(np.array_equal, (*ours.coords, ours.data), (*theirs.coords, theirs.data)))

    def _merge(self) -> None:
        if not self._recent:
            return
        pairs = np.array(list(self._recent), dtype=np.int32)
        size = max(self._merged.shape[0], int(pairs.max()) + 1)
        points = np.fromiter(self._recent.values(), dtype=np.int64)
        self._merged.resize((size, size))
        self._merged = self._merged + sparse.csr_array((points, pairs.T), shape=(size, size))
        self._recent.clear()
