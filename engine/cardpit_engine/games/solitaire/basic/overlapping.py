"""What the Pyramid and TriPeaks bots share: the value of taking a card from the layout."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.overlapping import Covers

FREES_A_CARD, HALF_FREES_A_CARD = 3, 1


def uncover_value(turn: Turn, layout: Covers, position: str) -> int:
    """The value of emptying a position, by how far it frees the cards that it covers."""
    number = int(position.removeprefix("position"))
    return sum(
        HALF_FREES_A_CARD
        if all(turn.zones[f"position{cover}"] for cover in covers)
        else FREES_A_CARD
        for covers in layout
        if number in covers
    )
