"""How the Pai Gow dealer sets seven cards. The numbers are the lines on the rules page."""

from collections.abc import Sequence

from cardpit_engine.cards import ACE, JOKER, KING, RANK, TEN, Card
from cardpit_engine.games.casino.pai_gow_hands import RUNS_AND_FLUSHES, splits

Ranks = tuple[int, ...]


def house_way(seven: Sequence[Card], wheel_second: bool) -> tuple[Card, ...]:
    """The two cards for the low hand."""
    ranks = sorted((ACE if card == JOKER else RANK[card] for card in seven), reverse=True)
    groups = RankGroups(ranks)
    legal = list(splits(seven, wheel_second))
    low = groups.low_before_straights()
    if not low and (made := [split for split in legal if split.high.category in RUNS_AND_FLUSHES]):
        return max(made).low_cards  # 6
    low = low or groups.low_after_straights()
    # Where several cards could go low, those go that leave the best high hand.
    return max(split for split in legal if split.low.ranks == low).low_cards


class RankGroups:
    """Seven ranks, sorted by how many of each there are. Each list runs from high to low."""

    def __init__(self, ranks: list[int]) -> None:
        by_size: list[Ranks] = [()] * 6
        for rank in dict.fromkeys(ranks):
            by_size[ranks.count(rank)] += (rank,)
        _, self.singles, self.pairs, self.threes, self.fours, self.fives = by_size

    def low_before_straights(self) -> Ranks | None:
        """The low hand's ranks by lines 1 to 5, or None if none of them applies."""
        pairs, threes = self.pairs, self.threes
        if self.fives:  # 1
            return (KING, KING) if KING in pairs else (ACE, ACE)
        if self.fours:  # 2
            return (pairs or threes) * 2 or self.kept_or_split(self.fours)
        if len(threes) == 2:  # 3
            return threes[:1] * 2
        if (threes and pairs) or len(pairs) == 3:  # 4
            return pairs[:1] * 2
        if len(pairs) == 2:  # 5
            return self.kept_or_split(pairs)
        return None

    def kept_or_split(self, ranks: Ranks) -> Ranks:
        """The low hand's ranks with four of a kind or two pairs.

        Small ones stay together in the high hand, and a single ace lets larger ones stay too.
        """
        largest_kept = TEN if ACE in self.singles else 6
        return self.singles[:2] if ranks[0] <= largest_kept else ranks[-1:] * 2

    def low_after_straights(self) -> Ranks:
        """The low hand's ranks by lines 7 to 9."""
        if self.threes == (ACE,):  # 7
            return ACE, self.singles[0]
        if self.threes or self.pairs:  # 7 and 8
            return self.singles[:2]
        return self.singles[1:3]  # 9
