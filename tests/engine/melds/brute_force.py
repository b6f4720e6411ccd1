"""The solver's questions answered slowly: every subset of a hand is tried as a meld.

It works on card text and shares no code with the solver. `rules` are `Solver`'s arguments.
"""

from collections import Counter
from functools import cache
from itertools import combinations

RUN_ORDER = "A23456789TJQKA"


class BruteForce:
    def __init__(self, **rules):
        self.sets = rules.get("sets", "distinct")
        self.run_order = RUN_ORDER if rules.get("ace_high") else RUN_ORDER[:-1]
        self.wild_rank = rules.get("wild_rank")
        self.ace_value, self.wild_value = rules.get("ace_value", 1), rules.get("wild_value", 0)
        self.pure_run, self.min_runs = rules.get("pure_run", False), rules.get("min_runs", 0)
        self.patterns = [Counter(lengths) for lengths in rules.get("patterns", ())]

    def naturals(self, cards):
        return [card for card in cards if card != "Jk" and card[0] != self.wild_rank]

    def value(self, cards):
        naturals = self.naturals(cards)
        worth = {"A": self.ace_value, **dict.fromkeys("TJQK", 10)}
        wilds = (len(cards) - len(naturals)) * self.wild_value
        return wilds + sum(worth.get(card[0]) or int(card[0]) for card in naturals)

    def windows(self, length):
        """The ranks of every run of this length."""
        starts = range(len(self.run_order) - length + 1) if 3 <= length <= 13 else ()
        return [self.run_order[start : start + length] for start in starts]

    def fit_a_run(self, cards, length):
        ranks = {card[0] for card in cards}
        if len({card[1] for card in cards}) != 1 or len(ranks) != len(cards):
            return False
        return any(ranks <= set(window) for window in self.windows(length))

    def is_pure(self, cards):
        return "Jk" not in cards and self.fit_a_run(cards, len(cards))

    def is_run(self, cards):
        return self.fit_a_run(self.naturals(cards), len(cards))

    def is_set(self, cards):
        naturals = self.naturals(cards)
        if self.sets == "none" or len(cards) < 3 or len({card[0] for card in naturals}) != 1:
            return False
        return self.sets == "any" or (len(cards) <= 4 and len(set(naturals)) == len(naturals))

    def groups(self, hand):
        """Every choice of cards whose naturals share a suit or a rank, as any meld's do."""
        wilds = [card for card in hand if not self.naturals([card])]
        families = {
            tuple(sorted([card for card in self.naturals(hand) if card[part] == one[part]] + wilds))
            for one in self.naturals(hand)
            for part in (0, 1)
        }
        return {group for family in families for group in subsets(family)}

    def outcomes(self, hand):
        """The least deadwood for each (runs, has a pure run, lengths) that melds can give."""
        melds = [
            (Counter(group), self.is_run(group), self.is_pure(group), len(group))
            for group in self.groups(hand)
            if self.is_run(group) or self.is_set(group)
        ]

        @cache
        def best(cards):
            if not cards:
                return {(0, False, ()): 0}
            first, held = cards[0], Counter(cards)
            found = {key: cost + self.value([first]) for key, cost in best(cards[1:]).items()}
            for meld, run, pure, length in melds:
                if first in meld and meld <= held:
                    rest = tuple(sorted((held - meld).elements()))
                    for (runs, has_pure, lengths), cost in best(rest).items():
                        sizes = tuple(sorted((*lengths, length))) if self.patterns else ()
                        key = runs + run, has_pure or pure, sizes
                        found[key] = min(cost, found.get(key, cost))
            return found

        return best(tuple(sorted(hand)))

    def allows(self, lengths):
        return not self.patterns or any(Counter(lengths) <= pattern for pattern in self.patterns)

    def qualified(self, hand):
        """The least deadwood among arrangements with the required runs; None if there are none."""
        costs = [
            cost
            for (runs, pure, lengths), cost in self.outcomes(hand).items()
            if runs >= self.min_runs and (pure or not self.pure_run) and self.allows(lengths)
        ]
        return min(costs, default=None)

    def deadwood(self, hand):
        costs = [self.value(hand), self.qualified(hand)]
        if self.pure_run:
            pure = [run for run in self.groups(hand) if self.is_pure(run)]
            costs += [self.value(hand) - self.value(run) for run in pure if self.allows([len(run)])]
        return min(cost for cost in costs if cost is not None)

    def finishing_discards(self, hand, limit):
        costs = {card: self.qualified(without(hand, [card])) for card in set(hand)}
        return {card for card, cost in costs.items() if cost is not None and cost <= limit}

    def extends(self, meld, added):
        """Whether the cards can be added to the meld.

        `meld` has natural cards at both ends, so that it can be read in only one way.
        """
        if meld[0][0] == meld[-1][0]:
            return self.is_set([*meld, *added])
        taken = self.run_order[self.run_order.index(meld[0][0]) :][: len(meld)]
        whole = [rank + meld[0][1] for rank in taken] + self.naturals(added)
        ranks = {card[0] for card in whole}
        windows = self.windows(len(meld) + len(added))
        fits = any(taken in window and ranks <= set(window) for window in windows)
        return fits and self.fit_a_run(whole, len(meld) + len(added))

    def deadwood_onto(self, hand, melds):
        if not melds:
            return self.deadwood(hand)
        return min(
            self.deadwood_onto(without(hand, added), melds[1:])
            for added in subsets(sorted(hand))
            if self.extends(melds[0], added)
        )


def subsets(cards):
    return {some for size in range(len(cards) + 1) for some in combinations(cards, size)}


def without(hand, cards):
    return list((Counter(hand) - Counter(cards)).elements())
