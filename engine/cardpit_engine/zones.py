"""Zones: the places where cards lie, and who may see them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, cast

from cardpit_engine.cards import HIDDEN, TEXT, Card

# An audience is a bit mask: one bit a seat, and one for spectators.
NOBODY = 0
EVERYBODY = -1
MOST_SEATS = 15
SPECTATOR = 1 << MOST_SEATS

SeenBy = Literal["nobody", "owner", "everybody"]
Layout = Literal["pile", "fan", "row", "column"]


def viewer(seat: int | None) -> int:
    """The audience bit of a seat, or of spectators."""
    return SPECTATOR if seat is None else 1 << seat


class Zone(list[Card]):
    """Cards, bottom first. Rules read a zone as a list and change it only through the table.

    The lowest `down` cards lie face down; `audience` sees the others.
    """

    __slots__ = ("audience", "down", "name", "sorted")
    name: str
    audience: int
    down: int
    sorted: bool

    def faces(self, viewer: int) -> list[str]:
        """The cards as one viewer sees them."""
        down = self.down if self.audience & viewer else len(self)
        faces = [HIDDEN] * down
        for card in self[down:]:
            faces.append(TEXT[card])
        return faces

    def copy(self) -> "Zone":
        return copy_zones([self])[0]


def copy_zones(places: Iterable[Zone]) -> list[Zone]:
    """An independent copy of each."""
    copies = []
    for place in places:
        other = Zone(place)
        other.name, other.audience = place.name, place.audience
        other.down, other.sorted = place.down, place.sorted
        copies.append(other)
    return copies


@dataclass(frozen=True)
class ZoneSpec:
    """One zone, or a group of like ones if `suffixes` gives the endings of their names."""

    doc: str
    seen_by: SeenBy
    layout: Layout
    suffixes: Callable[[Any], Iterable[object]] | None = None

    def make(self, name: str, index: int = 0) -> Zone:
        made = Zone()
        made.name, made.audience, made.down = name, self.audience(index), 0
        # A fan is kept sorted, so that its order betrays nothing.
        made.sorted = self.layout == "fan"
        return made

    def audience(self, index: int) -> int:
        if self.seen_by == "owner":
            return viewer(index)
        return EVERYBODY if self.seen_by == "everybody" else NOBODY


def zone(doc: str, *, seen_by: SeenBy = "nobody", layout: Layout = "pile") -> Zone:
    """Declare one zone, named after its attribute."""
    return cast(Zone, ZoneSpec(doc, seen_by, layout))


def zones(
    suffixes: Callable[[Any], Iterable[object]],
    doc: str,
    *,
    seen_by: SeenBy = "nobody",
    layout: Layout = "pile",
) -> list[Zone]:
    """Declare a group: `column = zones(lambda table: range(7), ...)` is `column0` to `column6`."""
    return cast(list[Zone], ZoneSpec(doc, seen_by, layout, suffixes))


def seat_zones(doc: str, *, seen_by: SeenBy = "nobody", layout: Layout = "pile") -> list[Zone]:
    """Declare one zone a seat. The group called `hand` is what bots get as `turn.hand`."""
    return zones(lambda table: range(table.seats), doc, seen_by=seen_by, layout=layout)
