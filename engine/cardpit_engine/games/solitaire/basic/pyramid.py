"""Removes whatever does most to open the pyramid, and draws only when nothing can go."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.games.solitaire.basic.overlapping import uncover_value
from cardpit_engine.games.solitaire.pyramid import COVERS, REMOVE
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if removals := [move for move in turn.moves if move.startswith(REMOVE.name)]:
            return max(removals, key=lambda move: move_value(turn, move))
        return DRAW() if DRAW() in turn.moves else RECYCLE()


def move_value(turn: Turn, move: str) -> int:
    _, *removed = move.split()
    return sum(
        1 + uncover_value(turn, COVERS, name)
        for name, faces in turn.zones.items()
        if name.startswith("position") and faces and faces[0] in removed
    )
