"""Bets the minimum, never insures, and plays basic strategy for four or more packs."""

from collections.abc import Iterator

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD, Card
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.blackjack import DOUBLE, HIT, PASS, SPLIT, STAND, SURRENDER
from cardpit_engine.games.casino.blackjack_hands import POINTS, total_and_soft

# A chart gives the dealer's up-cards against which a play is right. Aces are worth 1 in its keys.
UP_CARDS = "A23456789T"
Chart = dict[int, str]

# By the value of the paired card, without and with doubling after a split.
SPLITS = {1: UP_CARDS, 2: "4567", 3: "4567", 6: "3456", 7: "234567", 8: UP_CARDS, 9: "2345689"}
SPLITS_WITH_DOUBLING = SPLITS | {2: "234567", 3: "234567", 4: "56", 6: "23456"}

# By the hand's total.
HARD_STANDS = {12: "456"} | dict.fromkeys(range(13, 17), "23456")
HARD_STANDS |= dict.fromkeys(range(17, 21), UP_CARDS)
SOFT_STANDS = {18: "2345678", 19: UP_CARDS, 20: UP_CARDS}

# By the hand's total, where the dealer stands on a soft 17 and where it hits.
HARD_DOUBLES = {9: "3456", 10: "23456789", 11: "23456789T"}
HARD_DOUBLES_H17 = HARD_DOUBLES | {11: UP_CARDS}
SOFT_DOUBLES = {13: "56", 14: "56", 15: "456", 16: "456", 17: "3456", 18: "3456"}
SOFT_DOUBLES_H17 = SOFT_DOUBLES | {18: "23456", 19: "6"}
SURRENDERS = {15: "T", 16: "9TA"}
SURRENDERS_H17 = SURRENDERS | {15: "TA", 17: "A"}


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        if turn.facts["phase"] == "insurance":
            return PASS()
        up = UP_CARDS[POINTS[CARD[turn.zones["house"][0]]] - 1]
        h17, das = (bool(turn.options[name]) for name in ("hit_soft_17", "double_after_split"))
        return next(move for move in good_plays(hand, up, h17, das) if move in turn.moves)


def good_plays(hand: list[Card], up: str, h17: bool, doubles_after_split: bool) -> Iterator[str]:
    """Yields the best play, and then the next best for when that is not allowed."""
    points, soft = total_and_soft(hand)
    values = [POINTS[card] for card in hand]

    def chart_applies(chart: Chart, key: int = points) -> bool:
        return up in chart.get(key, "")

    if values == [8, 8] and up == "A" and h17:
        yield SURRENDER()
    if chart_applies(SPLITS_WITH_DOUBLING if doubles_after_split else SPLITS, values[0]):
        yield SPLIT()
    if soft:
        doubles = SOFT_DOUBLES_H17 if h17 else SOFT_DOUBLES
    else:
        doubles = HARD_DOUBLES_H17 if h17 else HARD_DOUBLES
        if chart_applies(SURRENDERS_H17 if h17 else SURRENDERS):
            yield SURRENDER()
    if chart_applies(doubles):
        yield DOUBLE()
    yield STAND() if chart_applies(SOFT_STANDS if soft else HARD_STANDS) else HIT()
