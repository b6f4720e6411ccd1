"""Counts every hand that a pack can deal."""

from collections import Counter
from itertools import combinations

from cardpit_engine.cards import PACK


def count_by_category(evaluator, size):
    """Returns the number of hands, and of different strengths, in each category, worst first."""
    found = Counter(map(evaluator.strength, combinations(PACK, size)))
    counts = {}
    for strength in sorted(found):
        counts.setdefault(evaluator.category(strength), []).append(found[strength])
    return [sum(each) for each in counts.values()], [len(each) for each in counts.values()]
