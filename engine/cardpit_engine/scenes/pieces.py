"""Pieces: the piles, fans and other things that a scene's rows hold.

In a seat's rows, `#` in a zone's name stands for the seat's number.
"""

from typing import Any, Literal

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.readouts import Readout, json_object

Piece = dict[str, Any]  # a JSON object, which the viewer's table/rows.js reads

ACE_LOW = "A23456789TJQK"


def piece(layout: str, *zones: str, **options: object) -> Piece:
    """A piece that draws `zones` in one of the `LAYOUTS` of the viewer's table/rows.js.

    Every piece takes the options `label` (text below it), `heading` (text above it), `scale`,
    `when` (conditions for being drawn at all) and `hide_empty` (take no room while empty).
    """
    return json_object(layout=layout, zones=zones, **options)


def pile(zone: str, label: str | None = None, **options: object) -> Piece:
    """A squared-up pile. Its top `spread` cards show, unless it is always `face_down`.

    `slot` is the text on its outline while it is empty. `show_count=False` hides its size.
    """
    return piece("pile", zone, label=label, **options)


def fan(*zones: str, room: int, **options: object) -> Piece:
    """Overlapping cards, with space for `room`. Centred, unless `align` is "left" or "right"."""
    return piece("fan", *zones, room=room, **options)


def row(*zones: str, room: int, **options: object) -> Piece:
    """Cards side by side, with space for `room`. With `slots`, the empty places are outlined."""
    return piece("row", *zones, room=room, **options)


def column(zone: str, room: int = 10) -> Piece:
    """Cards that overlap downwards, as in a solitaire's tableau."""
    return piece("column", zone, room=room)


def gap(cards: float = 1) -> Piece:
    """Empty space, as wide as this many cards."""
    return piece("gap", room=cards)


def hand(room: int, order: Literal["suit", "rank"] | None = None, **options: object) -> Piece:
    """A seat's hand as a fan, sorted by `order`. The option `ranks` lists ranks from the lowest."""
    return fan("hand#", room=room, order=order, **options)


def sign(*readouts: Readout) -> Piece:
    """Readouts in large type, for the middle of the table."""
    return piece("sign", readouts=readouts)


def felt_text(*lines: str) -> Piece:
    """Text printed on the felt. The first line is the heading."""
    return piece("felt_text", lines=lines)


def zone_names(table: Rules, name: str) -> list[str]:
    """The names of the zones declared as `name`: `hand0`, `hand1` and so on for `hand`."""
    declared = getattr(table, name)
    return [zone.name for zone in (declared if table.declared.zones[name].suffixes else [declared])]


STOCK = pile("stock", "Stock")
DISCARDS = pile("discards", "Discards")
