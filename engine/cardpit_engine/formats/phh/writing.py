"""Writes the hands of one of our poker tables as PHH, from its stored events."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from cardpit_engine.formats.phh.history import HOUSE_RULES, VARIANTS, Variant, read_history
from cardpit_engine.formats.phh.house_rules import find_house_rules
from cardpit_engine.formats.played import split_deals
from cardpit_engine.formats.text import quoted
from cardpit_engine.games.poker.betting import FIXED_LIMIT
from cardpit_engine.games.poker.blinds import blind_sizes
from cardpit_engine.matches.records import RecordLine

CODES = {variant: code for code, variant in VARIANTS.items()}
VERBS = {"fold": "f", "check": "cc", "call": "cc", "raise": "cbr", "bring_in": "pb"}


def why_unsupported(game: str, options: Mapping[str, Any]) -> str | None:
    """Returns why PHH cannot hold a match of this game, or None if it can."""
    offered = [variant for variant in CODES if variant.game == game]
    if not offered:
        games = ", ".join(dict.fromkeys(variant.game for variant in CODES))
        return f"PHH has no variant for {quoted(game)}; it holds {games}"
    if (variant := _variant(game, options)) not in offered:
        kinds = " or ".join(map(_describe_variant, offered))
        return f"PHH has no variant for {game} with {_describe_variant(variant)}; it needs {kinds}"
    return "PHH has no variant with open_pair=true" if options.get("open_pair") else None


def hands(match: RecordLine, table: RecordLine, names: list[str]) -> Iterator[dict[str, Any]]:
    """The fields of each hand that was played to its end."""
    options = match["options"]
    variant, stacks = _variant(match["game"], options), [options["stack"]] * len(names)
    for events in split_deals(table["events"]):
        net = {event["seat"]: event["amount"] for event in events if event["kind"] == "score"}
        if not net:
            return
        writer = _ActionWriter(events)
        seats = writer.seats
        fields = {
            "variant": CODES[variant],
            **_stakes(variant, options, len(seats)),
            "starting_stacks": [stacks[seat] for seat in seats],
            "actions": writer.actions,
            "table": table["index"],
            "hand": events[0]["amount"],
            "seats": [seat + 1 for seat in seats],
            "seat_count": len(names),
            "players": [names[seat] for seat in seats],
            "finishing_stacks": [stacks[seat] + net[seat] for seat in seats],
        }
        yield _with_house_rules(fields)
        if not options["reset_stacks"]:
            stacks = [chips + net.get(seat, 0) for seat, chips in enumerate(stacks)]


def as_toml(number: int, fields: Mapping[str, Any]) -> str:
    # JSON's lists, numbers and strings are TOML too, once what cannot be printed is escaped.
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    return "\n".join([f"[{number}]", *map(_escaped, lines), "", ""])


def _escaped(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in line)


def _variant(game: str, options: Mapping[str, Any]) -> Variant:
    return Variant(game, options.get("betting", FIXED_LIMIT), options.get("hi_lo", False))


def _describe_variant(variant: Variant) -> str:
    hi_lo = f" and hi_lo={str(variant.hi_lo).lower()}" if variant.game == "omaha" else ""
    return f"betting={variant.betting}{hi_lo}"


def _stakes(variant: Variant, options: Mapping[str, Any], seats: int) -> dict[str, Any]:
    stakes = {"ante_trimming_status": True, "antes": [options["ante"]] * seats}
    sizes = dict(options)
    if not variant.is_stud:
        small, sizes["min_bet"] = blind_sizes(options["blinds"])
        stakes["blinds_or_straddles"] = [small, sizes["min_bet"], *[0] * (seats - 2)]
    return stakes | {name: sizes[name] for name in variant.stakes}


def _with_house_rules(fields: dict[str, Any]) -> dict[str, Any]:
    """Adds the house rules that a hand depends on, and rewrites uncallable raises as calls.

    A raise that nobody can call is refunded at once, so PHH knows it only as a call.
    """
    house_rules, uncallable_raises = find_house_rules(read_history(fields | {HOUSE_RULES: []}))
    actions = fields["actions"]
    raises = [at for at, action in enumerate(actions) if " cbr " in action]
    for at, uncallable in zip(raises, uncallable_raises, strict=True):
        if uncallable:
            actions[at] = f"{actions[at].split()[0]} cc"
    return fields | {HOUSE_RULES: house_rules} if house_rules else fields


class _ActionWriter:
    """Converts one hand's stored events to PHH `actions`.

    `seats` are in the order dealt, which is how PHH numbers players.
    """

    def __init__(self, events: list[RecordLine]) -> None:
        self.held: dict[int, list[str]] = {}
        self.actions: list[str] = []
        self.dealt: list[tuple[int | None, list[str]]] = []  # and not yet written
        self.drawn: set[int] = set()
        showing = []
        for event in events:
            if event["kind"] == "move":
                self.move(event["seat"], *event["move"].split())
            elif event["kind"] == "expose":
                showing.append(_owner(event["source"]))
            elif event.get("source") == "stock" and "target" in event:
                self.deal(event["target"], event["cards"].split())
        self.showdown(showing)

    @property
    def seats(self) -> list[int]:
        return list(self.held)

    def player(self, seat: int) -> str:
        return f"p{self.seats.index(seat) + 1}"

    def deal(self, zone: str, cards: list[str]) -> None:
        seat = None if zone == "board" else _owner(zone)
        if seat is not None:
            self.held.setdefault(seat, [])
        first = next((dealt for owner, dealt in self.dealt if owner == seat), [])
        if zone.startswith("upcards") and len(first) == 2:
            first += cards  # third street is one deal of three cards
        else:
            self.dealt.append((seat, cards))

    def write_deals(self, count: int | None = None) -> None:
        for seat, cards in self.dealt[:count]:
            if seat is not None:
                self.held[seat] += cards
            to = "db" if seat is None else f"dh {self.player(seat)}"
            self.actions.append(f"d {to} {''.join(cards)}")
        del self.dealt[:count]

    def move(self, seat: int, verb: str, *arguments: str) -> None:
        # We replace each seat's discards at once. In PHH, all discard before any is served.
        if verb != "discard" or seat in self.drawn or not self.drawn:
            self.write_deals()
            self.drawn.clear()
        if verb == "discard":
            self.drawn.add(seat)
            self.held[seat] = [card for card in self.held[seat] if card not in arguments]
        code = "sd" if verb == "discard" else VERBS[verb]
        self.actions.append(f"{self.player(seat)} {code} {''.join(arguments)}".strip())

    def showdown(self, seats: list[int]) -> None:
        """Writes the showdown. All-in hands show before the last cards, and again if they grow."""
        if not self.actions:
            self.write_deals(len(self.held))
        if self.drawn:
            self.write_deals()
        self.show(seats)
        growing = any(seat is not None for seat, _ in self.dealt)
        self.write_deals()
        if growing:
            self.show(seats)

    def show(self, seats: list[int]) -> None:
        self.actions += [f"{self.player(seat)} sm {''.join(self.held[seat])}" for seat in seats]


def _owner(zone: str) -> int:
    return int(zone.removeprefix("hand").removeprefix("upcards"))
