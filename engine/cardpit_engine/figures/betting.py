"""The figures of poker and of casino games."""

from cardpit_engine.figures.base import (
    Figure,
    events_a_deal,
    mean_amount,
    moves_a_deal,
    scores_above_zero,
    share_of_moves,
)
from cardpit_engine.figures.table_log import Side, TableLog


def _showdown_scores(log: TableLog, side: Side) -> list[int]:
    """What the seat won or lost in each hand that it showed down."""
    (seat,) = side
    return log.shown_scores[f"hand{seat}"]


def _folds(log: TableLog, side: Side) -> tuple[int, int]:
    return log.moves(side, "fold"), log.events(side, "score")


def _showdowns(log: TableLog, side: Side) -> tuple[int, int]:
    return len(_showdown_scores(log, side)), log.events(side, "score")


def _showdowns_won(log: TableLog, side: Side) -> tuple[int, int]:
    scores = _showdown_scores(log, side)
    return sum(score > 0 for score in scores), len(scores)


def _royalties(log: TableLog, side: Side) -> tuple[int, int]:
    return sum(log.amounts(side, "royalties")), log.deals


def _rounds_lost(log: TableLog, side: Side) -> tuple[int, int]:
    scores = log.amounts(side, "score")
    return len([score for score in scores if score < 0]), len(scores)


POKER = (
    Figure("hands_won", "Hands won", "hands", scores_above_zero),
    Figure("folds", "Folds", "hands", _folds, needs="fold"),
    Figure(
        "raises",
        "Bets or raises",
        "turns to bet",
        share_of_moves("raise", "fold check call bring_in"),
        needs="raise",
    ),
    Figure("showdowns", "Goes to showdown", "hands", _showdowns, needs="pot"),
    Figure("showdowns_won", "Showdowns won", "showdowns", _showdowns_won, needs="pot"),
    Figure("fouls", "Fouls", "hands", events_a_deal("foul"), needs="foul"),
    Figure("royalties", "Royalties a hand", "hands", _royalties, needs="royalties", average=True),
)

CASINO = (
    Figure("rounds_won", "Rounds won", "rounds", scores_above_zero),
    Figure("rounds_lost", "Rounds lost", "rounds", _rounds_lost),
    Figure("chips", "Chips won a round", "rounds", mean_amount("score"), average=True),
    Figure("hits", "Hits", "hits and stands", share_of_moves("hit", "stand"), needs="hit"),
    Figure("doubles", "Doubles", "rounds", moves_a_deal("double"), needs="double"),
    Figure("folds", "Folds", "rounds", _folds, needs="fold"),
    Figure("pulls", "Pulls a bet back", "choices", share_of_moves("pull", "ride"), needs="pull"),
    Figure("wars", "Goes to war", "ties", share_of_moves("war", "surrender"), needs="war"),
)
