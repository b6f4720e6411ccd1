"""Works out which cards and zones to click for each legal move, from its verb's arguments.

A move is made by selecting its `cards`, in any order, and then pressing its button or clicking its
`target`. A move that needs no cards always has its button.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypedDict

from cardpit_engine.cards import HIDDEN, JOKER, TEXT
from cardpit_engine.game import Game
from cardpit_engine.moves import Verb


class Pick(TypedDict):
    """Something to click: a card by its index from the bottom of a zone, or with None the zone."""

    zone: str
    index: int | None


@dataclass
class LegalMove:
    move: str
    cards: list[list[Pick]] = field(default_factory=list)
    """For each card that the move needs, the picks that can supply it."""
    target: Pick | None = None
    confirm: bool = False
    """Whether it waits for its button even when the selected cards allow no other move."""


def legal_moves(game: Game, seat: int, verbs: dict[str, Verb]) -> list[LegalMove]:
    locator = _Locator(game.view(seat).zones, seat)
    return [locator.describe(move, verbs[move.split()[0]]) for move in game.moves(seat)]


@dataclass
class _Locator:
    """Finds the cards and zones that a move names, in one seat's view of the table."""

    zones: dict[str, list[str]]
    seat: int

    def describe(self, move: str, verb: Verb) -> LegalMove:
        labels, words = [argument.label for argument in verb.arguments], move.split()[1:]
        if labels == ["CARD..."]:
            legal = LegalMove(move, [self.find(face) for face in words], confirm=self.has_hand)
        else:
            arguments = dict(zip(labels, words, strict=False))
            legal = LegalMove(move, list(self.cards(arguments)), self.target(verb.name, arguments))
        # A card that the move names but the seat does not hold, such as one a joker stands for.
        if not all(legal.cards):
            return LegalMove(move)
        return legal

    def cards(self, arguments: dict[str, str]) -> Iterator[list[Pick]]:
        """Yields, for each card that the move's arguments name, the picks that can supply it."""
        if "CARD" in arguments:
            yield self.find(arguments["CARD"])
        elif "SOURCE" in arguments:
            yield [self.from_top(arguments["SOURCE"], int(arguments["COUNT"]))]
        elif "POSITION" in arguments:
            yield [self.from_top(f"position{arguments['POSITION']}")]
        elif "PILE" in arguments:
            yield [self.from_top(f"pile{self.seat}_{arguments['PILE']}")]
        # A rank by itself needs no card: it may be a bluff.
        elif "RANK" in arguments and len(arguments) > 1:
            wild = {"two": "2", "joker": TEXT[JOKER]}.get(arguments.get("KIND", ""))
            yield [pick for pick, face in self.held() if wild in (face, _rank(face))] or [
                pick for pick, face in self.held() if _rank(face) == arguments["RANK"]
            ]

    def target(self, verb: str, arguments: dict[str, str]) -> Pick | None:
        """The zone or card whose click completes the move, if there is one."""
        zone_patterns = {"TARGET": "{}", "MELD": "meld{}", "CENTRE": "centre{}", "SEAT": "hand{}"}
        for label, pattern in (zone_patterns | {"ROW": f"{{}}{self.seat}"}).items():
            if label in arguments:
                return self.whole_zone(pattern.format(arguments[label]))
        discards = self.zones.get("discards", [])
        match verb:
            case "draw" | "deal" if self.zones["stock"]:
                return self.whole_zone("stock")
            case "recycle":
                return self.whole_zone("stock")
            case "flip" if not arguments:
                return self.whole_zone(f"pile{self.seat}")
            case "take" | "take_pile" | "buy" if discards and discards[-1] != HIDDEN:
                return self.from_top("discards", int(arguments.get("COUNT", 1)))
        return None

    @property
    def has_hand(self) -> bool:
        return f"hand{self.seat}" in self.zones

    def find(self, wanted: str) -> list[Pick]:
        """Finds a face in the seat's cards, or else in dummy's. Without hands, in any zone."""
        own = [pick for pick, face in self.held() if face == wanted]
        others = [name for name in self.zones if name.startswith("hand") or not self.has_hand]
        return own or [pick for pick, face in self.picks_in(others) if face == wanted]

    def held(self) -> Iterator[tuple[Pick, str]]:
        return self.picks_in([f"hand{self.seat}", f"drawn{self.seat}"])

    def picks_in(self, names: list[str]) -> Iterator[tuple[Pick, str]]:
        for name in names:
            for index, face in enumerate(self.zones.get(name, ())):
                yield Pick(zone=name, index=index), face

    def from_top(self, name: str, count: int = 1) -> Pick:
        return Pick(zone=name, index=len(self.zones[name]) - count)

    def whole_zone(self, name: str) -> Pick | None:
        return Pick(zone=name, index=None) if name in self.zones else None


def _rank(face: str) -> str:
    return "" if face == TEXT[JOKER] else face[0]
