"""A scene as a family declares it, and how it is completed from the game's own declarations."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal

from cardpit_engine.rules import Rules
from cardpit_engine.scenes.pieces import group, piece
from cardpit_engine.scenes.readouts import Hint, figure, hint

Rows = Sequence[Sequence[Hint]]

MANY_ZONES = 10  # more in one group than fit in a row
LONG_HAND = 6


@dataclass(frozen=True)
class Scene:
    """Where things go. Any zone that it leaves out is drawn as its declared layout suggests."""

    middle: Rows = ()
    seat: Rows = ()  # before every seat
    away: Sequence[str] = ()  # declared zones that are not drawn, such as a stock all dealt out
    notes: Sequence[Hint] = ()  # along the top
    figures: Sequence[Hint] = ()  # under each seat's name
    badges: Sequence[Hint] = ()  # on each seat's plate
    stakes: Sequence[Hint] = ()  # as chips before each seat
    out: Sequence[Hint] = ()  # conditions, any of which dims a seat
    # `across` keeps the sides clear for a wide middle, `abreast` is one line, `solo` has no seat.
    seating: Literal["round", "across", "abreast", "solo"] = "round"
    cloth: Literal["baize", "oval", "casino", "screen"] = "baize"
    beside: bool = False  # a lone seat's plate goes beside its cards, to save height
    button: bool = True  # whether the dealer is marked
    titles: Sequence[str] = ()  # of the seats, such as North
    home: int = 0  # the seat at the bottom for a spectator
    depth: float = 1  # the height of a seat's cards, in hands
    narrow_middle: int = 150  # the middle's height on a phone 400 wide


def plain(table: Rules) -> Scene:
    """For a game that declares no scene: every seat's numbers, and the zones by default."""
    facts = table.declared.facts.items()
    numbers = [(name, fact) for name, fact in facts if type(fact.initial) is int]
    shown = [(figure(name, _words(name).capitalize()), fact.per_seat) for name, fact in numbers]
    return Scene(
        notes=[one for one, per_seat in shown if not per_seat and one["fact"] != "dealer"],
        figures=[one for one, per_seat in shown if per_seat][:3],
        seating="across",
        narrow_middle=260,
    )


def staged(scene: Scene, table: Rules) -> dict[str, Any]:
    """The scene as the table's renderer reads it."""
    middle, seat = _with_defaults(scene, table)
    zones = dict(_zones(table))
    places = [
        hint(rows=_for_seat(seat, number), title=scene.titles[number] if scene.titles else None)
        for number in range(table.seats)
    ]
    hands = [sum(one.get("room", 1) for one in line) for line in seat]
    made = vars(scene) | {
        "game": table.id,
        "name": table.name,
        "seats": table.seats,
        "teams": table.teams,
        "zones": zones,
        "middle": middle,
        "places": places,
        "away": [zone for name in scene.away for zone in group(table, name)],
        "broad": max(hands, default=0) >= LONG_HAND or scene.depth > 1,
        "button": scene.button and table.seats > 1,
    }
    del made["seat"], made["titles"]
    # By way of JSON, which also gives the caller a copy of its own to change.
    ready: dict[str, Any] = json.loads(json.dumps(made))
    for mention in mentions(ready):
        fact = table.declared.facts.get(mention["fact"])
        if fact is None:
            raise ValueError(f"{table.id} has no fact {mention['fact']!r} for its scene to show")
        if fact.per_seat or "index" in mention:
            mention.setdefault("of", "seat")
    return ready


def mentions(hints: object) -> Iterator[Hint]:
    """Every readout and condition, however deep."""
    if isinstance(hints, dict):
        if "fact" in hints:
            yield hints
        hints = list(hints.values())
    if isinstance(hints, list):
        for inner in hints:
            yield from mentions(inner)


def _for_seat(rows: Rows, seat: int) -> Rows:
    def own(one: Hint) -> Hint:
        return one | {"zones": [zone.replace("#", str(seat)) for zone in one.get("zones", ())]}

    return [[own(one) for one in line] for line in rows]


def _is_per_seat(table: Rules, name: str) -> bool:
    """Whether the group follows the count of seats, and does not just happen to equal it."""
    suffixes = table.declared.zones[name].suffixes
    if suffixes is None or list(suffixes(table)) != list(range(table.seats)):
        return False
    larger = copy(table)
    larger.seats += 1
    return list(suffixes(larger)) == list(range(larger.seats))


def _with_defaults(scene: Scene, table: Rules) -> tuple[Rows, Rows]:
    rows = [*scene.middle, *(line for n in range(table.seats) for line in _for_seat(scene.seat, n))]
    placed = {zone for line in rows for one in line for zone in one.get("zones", ())}
    lone: list[Hint] = []
    groups: list[list[Hint]] = []
    held: list[Hint] = []
    for name, spec in table.declared.zones.items():
        zones = [zone for zone in group(table, name) if zone not in placed]
        label = _words(name).capitalize()
        if name in scene.away or not zones:
            continue
        if _is_per_seat(table, name):
            room = {"fan": 10, "row": 4}.get(spec.layout)
            held.append(piece(spec.layout, f"{name}#", room=room, quiet=name != "hand"))
        elif not spec.suffixes:
            lone.append(piece(spec.layout, *zones, label=label))
        elif len(zones) <= MANY_ZONES:
            groups.append([piece(spec.layout, zone) for zone in zones])
        else:
            groups.append([piece("grid" if spec.layout == "pile" else "melds", *zones)])
    middle, seat = [*scene.middle, lone, *groups], [*scene.seat, held]
    return [line for line in middle if line], [line for line in seat if line]


def _zones(table: Rules) -> Iterator[tuple[str, Hint]]:
    """What to call each zone, and whose it is."""
    yield "picked", {"label": "picked cards"}
    for name in table.declared.zones:
        per_seat = _is_per_seat(table, name)
        for index, zone in enumerate(group(table, name)):
            if per_seat:
                yield zone, {"label": _words(name), "seat": index}
            else:
                yield zone, {"label": _words(f"{name} {zone.removeprefix(name)}").strip()}


def _words(name: str) -> str:
    return name.replace("_", " ")
