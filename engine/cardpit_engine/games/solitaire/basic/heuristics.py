"""Heuristics that measure how far a column is from being in order."""

from itertools import pairwise

from cardpit_engine.cards import RANK_ACE_LOW, SUIT
from cardpit_engine.games.solitaire.basic.lookahead import UNSEEN
from cardpit_engine.games.solitaire.piles import Build, Cards


def face_up_cards(column: Cards) -> Cards:
    return column[column.count(UNSEEN) :]


def covers_unseen(column: Cards) -> bool:
    """Whether face-up cards still lie on a face-down one."""
    return UNSEEN in column and column[-1] != UNSEEN


def breaks(column: Cards, order: Build) -> int:
    """How many face-up cards lie on a face-up card that they do not follow in `order`."""
    return sum(card not in order[under] for under, card in pairwise(face_up_cards(column)))


def blockers(column: Cards) -> int:
    """How many face-up cards lie somewhere above a lower one."""
    ranks = [RANK_ACE_LOW[card] for card in face_up_cards(column)]
    return sum(rank > min(ranks[:height]) for height, rank in enumerate(ranks) if height)


def blockers_in_suit(column: Cards) -> int:
    """How many face-up cards lie above a lower one of their own suit.

    Such a card has to move to another column before it can go to a foundation.
    """
    suits = {SUIT[card] for card in column}
    return sum(blockers(tuple(card for card in column if SUIT[card] == suit)) for suit in suits)
