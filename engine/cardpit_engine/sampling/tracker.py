"""Follows the cards of one deal through the events that one seat saw."""

from collections.abc import Iterable, Sequence

from cardpit_engine.cards import CARD, HIDDEN, Card
from cardpit_engine.events import Event
from cardpit_engine.sampling.candidates import Places, union
from cardpit_engine.zones import EVERYBODY, Zone, viewer


class Tracker:
    """A game's `deduce` adds what its rules give away, with `holds`, `holds_any` and `lacks`."""

    def __init__(self, empty: Iterable[Zone], pack: Sequence[Card], seat: int) -> None:
        self.places = Places(empty, pack)
        self.step: list[Event] = []
        """The latest move and the events since. Before any move, the deal and the events since."""
        self._viewer = viewer(seat)
        # The size of each hand when its seat named hidden cards. In a tick, others may arrive
        # before those leave, and a seat cannot have passed on what it had not yet been given.
        self._chose_from: dict[str, int] = {}

    # What a game calls

    def seen(self, zone: str) -> list[Card]:
        """The cards that the seat could see in a zone at this point."""
        masks = self.places.zones[zone]
        return [self.places.card(tag) for tag in masks[self.hidden(masks) :]]

    def holds(self, zone: str, *cards: Card) -> None:
        masks, wanted = self.places.zones[zone], self.places.tags(cards)
        able = [at for at in range(self.hidden(masks)) if masks[at] & wanted]
        self._pin(masks, able, cards)
        if not masks.sorted:  # in a pile, it is still not known which of those places it has
            either = union([masks[at] for at in able])
            for at in able:
                masks[at] = either

    def holds_any(self, zone: str, cards: Iterable[Card]) -> None:
        self.places.narrow(self.places.zones[zone], cards)

    def lacks(self, zone: str, cards: Iterable[Card]) -> None:
        masks, allowed = self.places.zones[zone], ~self.places.tags(cards)
        masks[:] = [mask & allowed for mask in masks]

    # Events

    def hidden(self, zone: Zone) -> int:
        """How many cards, from the bottom, the seat cannot see."""
        return zone.down if zone.audience & self._viewer else len(zone)

    def follow(self, event: Event) -> None:
        if event.kind == "move":
            self.step = []
            if HIDDEN in (event.move or "") and (hand := f"hand{event.seat}") in self.places.zones:
                self._chose_from[hand] = len(self.places.zones[hand])
        self.step.append(event)
        if not event.source:
            return
        zone = self.places.zones[event.source]
        cards = [CARD[face] for face in event.cards if face != HIDDEN]
        match event.kind:
            case "cards":
                self._move(zone, cards, event)
            case "flip":
                zone.down -= len(event.cards)
                for at, card in enumerate(cards, zone.down):
                    self.places.pin(zone, [at], card)
            case "cover":
                zone.down = len(zone)
            case "expose":
                if self.hidden(zone):
                    zone[:] = [zone[at] for at in self._pin(zone, range(len(zone)), cards)]
                zone.audience, zone.down = EVERYBODY, 0
            case "show":
                self.holds(zone.name, *cards)
            case "shuffle":
                zone[:] = _mixed(zone)

    def _move(self, source: Zone, cards: Sequence[Card], event: Event) -> None:
        target = self.places.zones[event.target or ""]
        if cards:
            moved = self._take_seen(source, cards)
        else:
            moved = self._take_unseen(source, len(event.cards))
            # Dealing reverses cards and shifting does not. Only a shift goes under a pile.
            if not target.sorted and (source.sorted or event.how != "under"):
                moved = _mixed(moved)
        at = 0 if event.how == "under" else len(target)
        target[at:at] = moved
        if event.how == "down":
            target.down += len(moved)

    def _take_seen(self, zone: Zone, cards: Sequence[Card]) -> list[int]:
        hidden = self.hidden(zone)
        if hidden < len(zone):
            return [self._take_open(zone, card) for card in cards]
        positions = self._pin(zone, self._reach(zone, len(cards)), cards)
        moved = [zone[at] for at in positions]
        for at in sorted(positions, reverse=True):
            del zone[at]
        zone.down = min(zone.down, len(zone))
        return moved

    def _take_open(self, zone: Zone, card: Card) -> int:
        twins = self.places.tags([card])
        return zone.pop(next(at for at in reversed(range(len(zone))) if zone[at] & twins))

    def _take_unseen(self, zone: Zone, count: int) -> list[int]:
        reach = self._reach(zone, count)
        if len(reach) > count:
            return [self.places.draw_blind(zone, reach[: len(reach) - n]) for n in range(count)]
        moved = zone[reach.start : reach.stop]
        del zone[reach.start : reach.stop]
        zone.down = min(zone.down, reach.start)
        return moved

    def _reach(self, zone: Zone, count: int) -> range:
        """Where so many hidden cards can have come from: anywhere in a fan, or a pile's top."""
        hidden = self.hidden(zone)
        if zone.sorted:
            return range(self._chose_from.pop(zone.name, hidden))
        return range(hidden - count, hidden)

    def _pin(self, zone: Zone, among: Iterable[int], cards: Iterable[Card]) -> list[int]:
        """A position for each card. Belote also shows cards that have left, and those get none."""
        free, positions = list(among), []
        for card in cards:
            if (at := self.places.pin(zone, free, card)) is not None:
                free.remove(at)
                positions.append(at)
        return positions


def _mixed(masks: Sequence[int]) -> list[int]:
    return [union(masks)] * len(masks)
