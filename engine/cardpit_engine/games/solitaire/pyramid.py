"""Pyramid: take the cards away in pairs that make thirteen."""

from collections.abc import Iterator
from itertools import combinations

from cardpit_engine.cards import RANK_ACE_LOW, TEXT, Card, text
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.overlapping import Covers, OverlappingSolitaire
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE, WithWaste
from cardpit_engine.moves import SOME_CARDS, Move, Verb
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone, zone

REMOVE = Verb("remove", SOME_CARDS, doc="Take away a king, or two cards that make 13.")

TOTAL = 13
ROW = [row for row in range(1, 8) for _ in range(row)]  # each position's row, of as many cards
COVERS: Covers = tuple(
    (position + row, position + row + 1) if row < 7 else () for position, row in enumerate(ROW)
)


class Pyramid(OverlappingSolitaire, WithWaste):
    id = "pyramid"
    name = "Pyramid"
    summary = "Take a pyramid apart in pairs that add up to thirteen."
    ladder = Ladder(seats=1, deals=128)
    verbs = (REMOVE, DRAW, RECYCLE, RESIGN)
    covers = COVERS

    passes = option(3, "Trips allowed through the stock.", (1, 2, 3))
    all_face_up = option(False, "The whole pyramid shows from the start.")

    discards = zone("The cards taken away.", seen_by="everybody")

    def available(self) -> dict[Card, Zone]:
        """The free cards of the pyramid and the top of the waste, each with where it lies."""
        found = {
            position[-1]: position
            for number, position in enumerate(self.position)
            if position and not position.down and self.is_free(number)
        }
        if self.waste:
            found[self.waste[-1]] = self.waste
        return found

    def play_moves(self) -> Iterator[str]:
        yield from super().play_moves()
        available = self.available()
        for card in available:
            if RANK_ACE_LOW[card] == TOTAL:
                yield REMOVE((card,))
        for one, other in combinations(available, 2):
            if RANK_ACE_LOW[one] + RANK_ACE_LOW[other] == TOTAL:
                yield REMOVE((one, other))

    def on_remove(self, seat: int, cards: tuple[Card, ...]) -> None:
        available = self.available()
        for card in cards:
            self.move(available[card], self.discards, card)
        self.turn_up_free_cards()
        self.end_turn()

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is not REMOVE:
            return super().why_not(seat, move)
        (cards,) = move.args
        if len(cards) not in (1, 2):
            return "remove one king, or two cards"
        available = self.available()
        for card in cards:
            if card not in available:
                return f"{TEXT[card]} is not available; these are: {text(available)}"
        return f"the total is {sum(RANK_ACE_LOW[card] for card in cards)}, not {TOTAL}"
