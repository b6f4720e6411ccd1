"""Spider: build down in any suit, move only in one, and clear each suit from king to ace."""

from collections.abc import Iterator, Sequence

from cardpit_engine.cards import CLUBS, DIAMONDS, HEARTS, PACK, SPADES, SUIT, Card
from cardpit_engine.games.solitaire.base import RESIGN, max_moves_option
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.foundations import WHOLE_SUIT, WithFoundations
from cardpit_engine.games.solitaire.piles import ANY_CARD, DOWN_IN_SUIT, PileKind, build, run
from cardpit_engine.moves import Move, Verb
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone

DEAL = Verb("deal", doc="Put one card from the stock face up on every column.")

COLUMN = PileKind(
    movable=run(DOWN_IN_SUIT), starts_with=ANY_CARD, builds_with=build(-1), takes_groups=True
)

SUITS_USED = SPADES, HEARTS, DIAMONDS, CLUBS
PACKS = {
    suits: tuple(card for card in PACK if SUIT[card] in SUITS_USED[:suits]) * (8 // suits)
    for suits in (1, 2, 4)
}


class Spider(WithFoundations):
    id = "spider"
    name = "Spider"
    summary = "Assemble eight suits from king down to ace within ten columns."
    ladder = Ladder(seats=1, deals=24)
    verbs = (MOVE, DEAL, RESIGN)
    columns = 10

    max_moves = max_moves_option(2000)
    suits = option(1, "Suits among the 104 cards: spades, then hearts, then all.", tuple(PACKS))
    deal_on_empty = option(False, "`deal` is allowed while a column is empty.")

    def pack(self) -> Sequence[Card]:
        return PACKS[self.suits]

    def lay_out(self) -> None:
        self.deal_rows(self.column, down=[5] * 4 + [4] * 6, up=[1] * 10)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        return {COLUMN: self.column}

    def play_moves(self) -> Iterator[str]:
        if self.stock and (self.deal_on_empty or not self.must_fill_a_gap()):
            yield DEAL()
        yield from super().play_moves()

    def must_fill_a_gap(self) -> bool:
        """Whether a column is empty although there are enough cards to fill them all."""
        return not all(self.column) and sum(map(len, self.column)) >= self.columns

    def on_deal(self, seat: int) -> None:
        for column in self.column:
            self.deal(column)
        for column in self.column:
            self.after_cards_arrive(column)
        self.end_turn()

    def after_cards_arrive(self, pile: Zone) -> None:
        if COLUMN.movable(pile) == WHOLE_SUIT:
            self.shift(pile, next(home for home in self.foundation if not home), WHOLE_SUIT)
            self.after_cards_leave(pile)

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is DEAL:
            return "fill every empty column first" if self.stock else "the stock is empty"
        return super().why_not(seat, move)
