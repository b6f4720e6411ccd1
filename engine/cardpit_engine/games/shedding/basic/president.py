"""Sheds its lowest cards first, and splits a set only when it is a high one."""

from collections import Counter

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import KING, RANK_OF_TEXT
from cardpit_engine.games.shedding.president import PASS, height


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        held = Counter(face[0] for face in turn.hand)
        heights = {
            rank: height(RANK_OF_TEXT[rank], bool(turn.options["two_high"])) for rank in held
        }

        def loss(gift: str) -> int:
            """The cost of giving these cards away. Low, lone cards are the cheapest."""
            return sum(heights[face[0]] + 3 * held[face[0]] for face in gift.split()[1:])

        if turn.facts["phase"] == "give":
            return min(turn.moves, key=loss)
        for rank in sorted(held, key=heights.__getitem__):
            count = turn.facts["count"] or held[rank]
            move = f"play {rank} {count}"
            if move in turn.moves and (count == held[rank] or heights[rank] >= KING):
                return move
        return PASS()
