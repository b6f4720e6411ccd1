"""What it gains to take a card from an overlapping layout."""

from cardpit_engine.bots import Turn
from cardpit_engine.games.solitaire.overlapping import Covers

FREES_A_CARD, HALF_FREES_A_CARD = 3, 1


def uncovering(turn: Turn, layout: Covers, position: str) -> int:
    """The worth of emptying a position, to the cards that it lies on."""
    number = int(position.removeprefix("position"))
    return sum(
        HALF_FREES_A_CARD
        if all(turn.zones[f"position{cover}"] for cover in covers)
        else FREES_A_CARD
        for covers in layout
        if number in covers
    )
