"""Solitaires in which cards go to the waste in chains, each one rank up or down from the last."""

from functools import cache

from cardpit_engine.cards import PACK
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.building import MOVE, BuildingSolitaire
from cardpit_engine.games.solitaire.piles import KINGS, PileKind, build
from cardpit_engine.games.solitaire.waste import DRAW, WithWaste
from cardpit_engine.moves import Move
from cardpit_engine.options import option


@cache
def chain_waste(wrap: bool, king_stops: bool = False) -> PileKind:
    """The kind of waste that accepts a card one rank from its top, and gives nothing back."""
    neighbours = build(1, -1, 12, -12) if wrap else build(1, -1)
    stops = KINGS if king_stops else ()
    return PileKind(builds_with=tuple(() if top in stops else neighbours[top] for top in PACK))


class ChainSolitaire(BuildingSolitaire, WithWaste):
    verbs = (MOVE, DRAW, RESIGN)
    pass_count = 1  # the stock is used once, so this is a constant and not a fact

    must_play = option(False, "`draw` is not allowed while a card fits on the waste.")

    def may_draw(self) -> bool:
        return super().may_draw() and not (self.must_play and any(self.transfers()))

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is DRAW and self.stock:
            return "a card fits on the waste, and must_play is on"
        return super().why_not(seat, move)
