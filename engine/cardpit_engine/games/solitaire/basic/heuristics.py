"""Ways to say how untidy a column is."""

from itertools import pairwise

from cardpit_engine.cards import RANK_ACE_LOW, SUIT
from cardpit_engine.games.solitaire.basic.lookahead import UNSEEN
from cardpit_engine.games.solitaire.piles import Build, Cards


def in_sight(column: Cards) -> Cards:
    return column[column.count(UNSEEN) :]


def covers_unseen(column: Cards) -> bool:
    """False once the face-up cards have left, and a face-down one is about to turn."""
    return UNSEEN in column and column[-1] != UNSEEN


def breaks(column: Cards, order: Build) -> int:
    """The face-up cards that lie on a face-up card which they do not follow."""
    return sum(card not in order[under] for under, card in pairwise(in_sight(column)))


def blockers(column: Cards) -> int:
    """The face-up cards that lie somewhere above a lower one."""
    ranks = [RANK_ACE_LOW[card] for card in in_sight(column)]
    return sum(rank > min(ranks[:height]) for height, rank in enumerate(ranks) if height)


def blockers_in_suit(column: Cards) -> int:
    """Those above a lower card of their own suit, which cannot go home without moving first."""
    suits = {SUIT[card] for card in column}
    return sum(blockers(tuple(card for card in column if SUIT[card] == suit)) for suit in suits)
