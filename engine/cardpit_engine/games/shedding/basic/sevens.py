"""Plays towards its own outlying cards, and holds back those that would free only the others'."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, RANK, RANK_ACE_LOW


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if len(turn.moves) == 1:
            return turn.moves[0]
        return max(turn.moves, key=lambda move: play_value(turn, move[-2:]))


def play_value(turn: Turn, face: str) -> int:
    """How far our own cards lie beyond this one, less the others' cards that it lets through."""
    heights = RANK if turn.options["ace_high"] else RANK_ACE_LOW
    lowest, played = min(heights[:-1]), heights[CARD[face]]
    down = range(lowest, played) if played <= 7 else ()
    up = range(played + 1, lowest + 13) if played >= 7 else ()
    ours = {heights[CARD[held]] for held in turn.hand if held[1] == face[1]}
    return sum(abs(height - played) if height in ours else -1 for height in (*down, *up))
