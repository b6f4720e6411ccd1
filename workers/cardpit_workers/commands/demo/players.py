"""The demo's hold'em bots: one file, uploaded with a different entry for each class."""

from cardpit import Bot, Turn

RANKS = "23456789TJQKA"


def check_or_call(turn: Turn) -> str:
    return "check" if "check" in turn.moves else "call"


def check_or_fold(turn: Turn) -> str:
    return "check" if "check" in turn.moves else "fold"


def bet(turn: Turn, chips: int) -> str:
    """Raises to as near this total as the rules allow."""
    if totals := turn.ranges.get("raise"):
        return f"raise {min(max(chips, totals[0]), totals[-1])}"
    return check_or_call(turn)


def is_good(turn: Turn) -> bool:
    """Whether we have paired one of our own cards or, before the flop, hold two high ones."""
    ours, board = [card[0] for card in turn.hand], [card[0] for card in turn.zones["board"]]
    paired = any((ours + board).count(rank) > 1 for rank in ours)
    return paired or (not board and sum(map(RANKS.index, ours)) >= 17)


class Caller(Bot):
    def act(self, turn: Turn) -> str:
        return check_or_call(turn)


class Maniac(Bot):
    def act(self, turn: Turn) -> str:
        return bet(turn, 2 * turn.facts["pot"])


class Rock(Bot):
    def act(self, turn: Turn) -> str:
        return bet(turn, turn.facts["pot"]) if is_good(turn) else check_or_fold(turn)


class Bluffer(Bot):
    def act(self, turn: Turn) -> str:
        bluffing = turn.facts["current_bet"] <= 10 and self.rng.random() < 0.5
        return bet(turn, turn.facts["pot"]) if is_good(turn) or bluffing else check_or_fold(turn)


class Trapper(Bot):
    def act(self, turn: Turn) -> str:
        if not is_good(turn):
            return check_or_call(turn) if turn.facts["current_bet"] <= 20 else check_or_fold(turn)
        return (
            bet(turn, 3 * turn.facts["pot"])
            if turn.facts["phase"] == "river"
            else check_or_call(turn)
        )


class Shover(Bot):
    def act(self, turn: Turn) -> str:
        return (
            bet(turn, sum(turn.facts["stacks"]) + turn.facts["pot"])
            if is_good(turn)
            else check_or_fold(turn)
        )
