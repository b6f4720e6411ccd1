"""What games with melds on the table share: where the melds lie, and laying off on them."""

from collections.abc import Iterator, Sequence

from cardpit_engine.cards import JOKER, TEXT, Card
from cardpit_engine.facts import fact
from cardpit_engine.games.rummy.base import UpcardRummy
from cardpit_engine.games.rummy.meld_shapes import HIGH, LOW, NO_END, Meld, Shape, read_shape
from cardpit_engine.moves import A_CARD, Argument, Move, Verb, number
from cardpit_engine.zones import zones


def _read_end(typed: str) -> str:
    if typed not in (LOW, HIGH, NO_END):
        raise ValueError(f"{typed!r} is not an end; write low or high, or nothing for a set")
    return typed


A_MELD = number("MELD")
LAY_OFF = Verb(
    "lay_off",
    A_CARD,
    A_MELD,
    Argument("[END]", _read_end, many=True),
    doc="Add a card to the meld with that number: to a set, or to a run's `low` or `high` end.",
)


class TabledRummy(UpcardRummy):
    meld = zones(
        lambda table: range(table.most_melds()),
        "The melds, numbered in the order in which they were tabled. A run lies lowest card first.",
        seen_by="everybody",
        layout="column",
    )

    shapes: tuple[str, ...] = fact((), "Each meld's shape: a set's rank, or a run's lowest card.")
    owners: tuple[int, ...] = fact((), "The seat that began each meld.")
    owed: str | None = fact(None, "A card that the very next step must put on the table.")

    def most_melds(self) -> int:
        """How many melds one deal can put on the table."""
        raise NotImplementedError

    def misfit(self, meld: Meld, card: Card, end: str) -> str | None:
        """A rule of this game's own against a lay-off that the meld's shape would allow."""
        return None

    def deal_hands(self, each: int) -> None:
        super().deal_hands(each)
        self.shapes, self.owners = (), ()

    def melds(self) -> list[Meld]:
        tabled = zip(self.shapes, self.meld, strict=False)
        return [Meld(read_shape(shape), tuple(cards)) for shape, cards in tabled]

    def begin_meld(self, seat: int, shape: Shape) -> None:
        self.shapes += (shape.text,)
        self.owners += (seat,)

    def lay_offs(self, cards: Sequence[Card]) -> Iterator[tuple[Card, int, str]]:
        """Each way to lay off one of these cards: the card, a meld's number and an end."""
        for index, meld in enumerate(self.melds()):
            fitting = [opening for opening in meld.openings() if opening[0] in cards]
            if JOKER in cards:
                fitting += [(JOKER, end) for end in meld.open_ends()]
            for card, end in fitting:
                if not self.misfit(meld, card, end):
                    yield card, index, end

    def throws(self, seat: int) -> Sequence[Card]:
        return () if self.owed else super().throws(seat)

    def on_lay_off(self, seat: int, card: Card, index: int, end: str) -> None:
        extended = self.melds()[index].extended(card, end)
        self.move(self.hand[seat], self.meld[index], card)
        self.arrange(index, extended)
        self.after_tabling(seat)

    def arrange(self, index: int, meld: Meld) -> None:
        """Put a zone's cards in the meld's order, since a new card always arrives on top."""
        zone = self.meld[index]
        if tuple(zone) != meld.cards:
            self.move(zone, zone, *meld.cards)
        self.shapes = (*self.shapes[:index], meld.shape.text, *self.shapes[index + 1 :])

    def after_tabling(self, seat: int) -> None:
        self.owed = None
        if not self.hand[seat]:
            self.go_out(seat)

    def why_not(self, seat: int, move: Move) -> str | None:
        if self.owed:
            return f"this step must put {self.owed} on the table, in a place where it fits"
        if move.verb is not LAY_OFF:
            return super().why_not(seat, move)
        card, index, end = move.args
        if reason := self.why_not_add(seat, card, index):
            return reason
        meld = self.melds()[index]
        if bool(end) != bool(meld.shape.suit):
            return "a set has no ends" if end else "name the run's end, low or high"
        if end not in meld.open_ends():
            return "the run cannot grow at that end"
        if card != JOKER and (card, end) not in meld.openings():
            return f"{TEXT[card]} does not fit there"
        return self.misfit(meld, card, end)

    def why_not_add(self, seat: int, card: Card, index: int) -> str | None:
        """Why the seat cannot bring this card to that meld, whether or not it fits."""
        if self.phase == "draw":
            return "a turn begins with the stock or the pile"
        if card not in self.hand[seat]:
            return f"you do not hold {TEXT[card]}"
        if index >= len(self.shapes):
            return f"there is no meld {index} on the table"
        return None
