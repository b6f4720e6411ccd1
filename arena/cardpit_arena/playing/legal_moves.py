"""Says how each legal move is made by pointing, from its verb's arguments alone.

A move is made by selecting its `cards`, in any order, and then pressing its button or pointing
at its `target`. A move that needs no cards always has its button.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypedDict

from cardpit_engine.cards import HIDDEN, JOKER, TEXT
from cardpit_engine.game import Game
from cardpit_engine.moves import Verb


class Spot(TypedDict):
    """A card by its place from the bottom, or with no index the zone itself."""

    zone: str
    index: int | None


@dataclass
class Offer:
    move: str
    cards: list[list[Spot]] = field(default_factory=list)
    """For each card that the move needs, the spots that will do for it."""
    target: Spot | None = None
    confirm: bool = False
    """A handful of cards is looked over before it is played."""


def offers(game: Game, seat: int, verbs: dict[str, Verb]) -> list[Offer]:
    table = _Table(game.view(seat).zones, seat)
    return [table.offer(move, verbs[move.split()[0]]) for move in game.moves(seat)]


@dataclass
class _Table:
    zones: dict[str, list[str]]
    seat: int

    def offer(self, move: str, verb: Verb) -> Offer:
        labels, words = [argument.label for argument in verb.arguments], move.split()[1:]
        if labels == ["CARD..."]:
            offer = Offer(move, [self.find(face) for face in words], confirm=self.has_hand)
        else:
            named = dict(zip(labels, words, strict=False))
            offer = Offer(move, list(self.cards(named)), self.target(verb.name, named))
        # A card that the move names but the seat does not hold, such as one a joker stands for.
        if not all(offer.cards):
            return Offer(move)
        return offer

    def cards(self, named: dict[str, str]) -> Iterator[list[Spot]]:
        if "CARD" in named:
            yield self.find(named["CARD"])
        elif "SOURCE" in named:
            yield [self.from_top(named["SOURCE"], int(named["COUNT"]))]
        elif "POSITION" in named:
            yield [self.from_top(f"position{named['POSITION']}")]
        elif "PILE" in named:
            yield [self.from_top(f"pile{self.seat}_{named['PILE']}")]
        # A rank by itself is only spoken: it may be a bluff.
        elif "RANK" in named and len(named) > 1:
            wild = {"two": "2", "joker": TEXT[JOKER]}.get(named.get("KIND", ""))
            yield [spot for spot, face in self.held() if wild in (face, _rank(face))] or [
                spot for spot, face in self.held() if _rank(face) == named["RANK"]
            ]

    def target(self, verb: str, named: dict[str, str]) -> Spot | None:
        forms = {"TARGET": "{}", "MELD": "meld{}", "CENTRE": "centre{}", "SEAT": "hand{}"}
        for label, form in (forms | {"ROW": f"{{}}{self.seat}"}).items():
            if label in named:
                return self.whole(form.format(named[label]))
        discards = self.zones.get("discards", [])
        match verb:
            case "draw" | "deal" if self.zones["stock"]:
                return self.whole("stock")
            case "recycle":
                return self.whole("stock")
            case "flip" if not named:
                return self.whole(f"pile{self.seat}")
            case "take" | "take_pile" | "buy" if discards and discards[-1] != HIDDEN:
                return self.from_top("discards", int(named.get("COUNT", 1)))
        return None

    @property
    def has_hand(self) -> bool:
        return f"hand{self.seat}" in self.zones

    def find(self, wanted: str) -> list[Spot]:
        """In the seat's own cards, or else in dummy's; in a game without hands, anywhere."""
        own = [spot for spot, face in self.held() if face == wanted]
        others = [name for name in self.zones if name.startswith("hand") or not self.has_hand]
        return own or [spot for spot, face in self.spots(others) if face == wanted]

    def held(self) -> Iterator[tuple[Spot, str]]:
        return self.spots([f"hand{self.seat}", f"drawn{self.seat}"])

    def spots(self, names: list[str]) -> Iterator[tuple[Spot, str]]:
        for name in names:
            for index, face in enumerate(self.zones.get(name, ())):
                yield Spot(zone=name, index=index), face

    def from_top(self, name: str, count: int = 1) -> Spot:
        return Spot(zone=name, index=len(self.zones[name]) - count)

    def whole(self, name: str) -> Spot | None:
        return Spot(zone=name, index=None) if name in self.zones else None


def _rank(face: str) -> str:
    return "" if face == TEXT[JOKER] else face[0]
