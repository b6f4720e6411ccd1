"""Solitaires played by moving cards from pile to pile. A game only says what its piles are."""

from collections.abc import Iterator, Sequence

from cardpit_engine.cards import TEXT, Card, text
from cardpit_engine.games.solitaire.base import Solitaire
from cardpit_engine.games.solitaire.piles import ANY_CARD, Pile
from cardpit_engine.moves import Move, Verb, number, word
from cardpit_engine.zones import Zone

MOVE = Verb(
    "move",
    word("SOURCE"),
    number("COUNT"),
    word("TARGET"),
    doc="Move the top cards of one zone onto another, as in `move column3 2 column5`.",
)

Places = tuple[tuple[Pile, Zone], ...]


class Building(Solitaire):
    def piles(self) -> dict[Pile, Sequence[Zone]]:
        """Each kind of pile, with the zones of that kind."""
        raise NotImplementedError

    def room(self, kind: Pile, target: Zone) -> int:
        """The most cards that may arrive together; at least one."""
        return len(self.pack()) if kind.takes_groups else 1

    def uncovered(self, pile: Zone) -> None:
        """Called when cards have left a pile."""
        if pile and pile.down == len(pile):
            self.flip(pile)

    def landed(self, pile: Zone) -> None:
        """Called when cards have arrived on a pile."""

    def deal_rows(self, columns: Sequence[Zone], down: Sequence[int], up: Sequence[int]) -> None:
        """Deal across in rows, until each column has so many cards face down and so many up."""
        for row in range(max(down) + max(up)):
            for column, hidden, shown in zip(columns, down, up, strict=True):
                if row < hidden + shown:
                    self.deal(column, down=row < hidden)

    def plays(self) -> Iterator[str]:
        yield from super().plays()
        for source, count, target in self.transfers():
            yield MOVE(source.name, count, target.name)

    def transfers(self) -> Iterator[tuple[Zone, int, Zone]]:
        """Every legal `move`, as its source, count and target."""
        openings, anywhere = self.openings()
        for kind, sources in self.piles().items():
            for source in sources:
                for count in range(1, kind.gives(source) + 1) if source else ():
                    for target_kind, target in openings.get(source[-count], anywhere):
                        renames = target_kind is kind and not target and count == len(source)
                        if renames or target is source:
                            continue
                        if count == 1 or count <= self.room(target_kind, target):
                            yield source, count, target

    def openings(self) -> tuple[dict[Card, Places], Places]:
        """Where some cards could go, and where any other. Of equivalent places, only the first."""
        found: dict[Card, Places] = {}
        anywhere: Places = ()
        for kind, piles in self.piles().items():
            listed = set()
            for pile in piles:
                top = pile[-1] if pile else None
                if top in listed:
                    continue
                if kind.alike or top is None:
                    listed.add(top)
                wanted, here = kind.starts if top is None else kind.builds[top], ((kind, pile),)
                if wanted is ANY_CARD:
                    found = {card: places + here for card, places in found.items()}
                    anywhere += here
                    continue
                for card in wanted:
                    found[card] = found.get(card, anywhere) + here
        return found, anywhere

    def on_move(self, seat: int, source: str, count: int, target: str) -> None:
        named = {pile.name: pile for pile in self.zones}
        self.shift(named[source], named[target], count)
        self.uncovered(named[source])
        self.landed(named[target])
        self.end_turn()

    def why_not(self, seat: int, move: Move) -> str | None:
        if move.verb is not MOVE:
            return super().why_not(seat, move)
        named = {pile.name: (kind, pile) for kind, piles in self.piles().items() for pile in piles}
        source, count, target = move.args
        if source not in named or target not in named or source == target:
            return f"cards move between two of {', '.join(named)}"
        kind, pile = named[source]
        if not (most := kind.gives(pile)):
            return f"no card can leave {source}"
        if not 1 <= count <= most:
            return f"{source} can give {'only 1 card' if most == 1 else f'1 to {most} cards'}"
        target_kind, onto = named[target]
        if target_kind is kind and not onto and count == len(pile):
            return "moving a whole pile to an empty place of its own kind changes nothing"
        return self.why_not_onto(target_kind, onto, pile[-count], count)

    def why_not_onto(self, kind: Pile, target: Zone, card: Card, count: int) -> str:
        if card not in (wanted := kind.wants(target)):
            takes = f"only {text(wanted)}" if wanted else "nothing"
            return f"{TEXT[card]} does not fit on {target.name}, which takes {takes}"
        if count > (room := self.room(kind, target)):
            return f"{target.name} takes only {room} at a time"
        openings, anywhere = self.openings()
        offered = [pile for its_kind, pile in openings.get(card, anywhere) if its_kind is kind]
        first = next(pile for pile in offered if pile[-1:] == target[-1:])
        return f"equivalent places count as one: use {first.name}"
