"""`Table`: the operations that move, show and shuffle cards.

Each method logs what it did and who saw it, so a game never builds a view or redacts an event.
"""

from collections.abc import Sequence
from typing import TypeVar

from cardpit_engine import chance
from cardpit_engine.cards import JOKER, Card
from cardpit_engine.events import LogEntry
from cardpit_engine.zones import EVERYBODY, NOBODY, Zone

T = TypeVar("T")
Cards = tuple[Card, ...]

_ONE_CARD = [(card,) for card in range(JOKER + 1)]  # made once, since a log keeps them all

# What a table holds besides its options, zones and facts.
CORE_STATE = frozenset(
    {"seats", "seed", "options", "log", "zones", "draws", "stacked", "picked", "capped"}
    | {"keep_facts", "shuffled_pack", "_audiences", "_groups"}
)


class Table:
    """A game's zones and log, with the only methods by which rules may change a zone.

    `Rules` subclasses it, and creates the zones from a game's declarations.
    """

    # CPython reads attributes and finds methods fastest while an object has under 30 attributes
    # outside its slots, and nobody asks for its `__dict__`. So what every game has goes here.
    __slots__ = (*CORE_STATE, "asked", "deal_count", "dealer", "stock", "tick")

    seed: str
    log: list[LogEntry]
    zones: list[Zone]
    stock: Zone
    deal_count: int
    draws: int  # random choices made in this deal, which gives each its own label

    # Moving cards

    def move(self, source: Zone, target: Zone, *cards: Card) -> None:
        """Moves the given cards, none of them face down, onto `target`."""
        for card in cards:
            if source[-1] == card:
                source.pop()
            else:
                del source[source.index(card, source.down)]
        self._put(cards, source, target, source.audience)

    def move_one(self, hand: Zone, target: Zone, card: Card) -> None:
        """A faster `move` of one card, from a fan with nothing face down to an unsorted zone."""
        hand.remove(card)
        target.append(card)
        seen = hand.audience | target.audience
        self.log.append(
            ("cards", EVERYBODY, seen, None, "", _ONE_CARD[card], hand.name, target.name, None, "")
        )

    def deal(
        self, target: Zone, count: int = 1, *, source: Zone | None = None, down: bool = False
    ) -> None:
        """Deals up to `count` cards one at a time, from the stock or from `source`."""
        source = self.stock if source is None else source
        if source.down:
            for cards, seen in reversed(self._take_top(source, count)):
                (self._put_face_down if down else self._put)(cards[::-1], source, target, seen)
        elif count > 0 and (cards := tuple(source[: -count - 1 : -1])):
            del source[-count:]
            if down:
                self._put_face_down(cards, source, target, source.audience)
            else:
                self._put(cards, source, target, source.audience)

    def deal_round(self, targets: Sequence[Zone], each: int | None = None) -> None:
        """Deals one card at a time in rotation: `each` to every target, or else the whole stock."""
        stock, step = self.stock, len(targets)
        cards = tuple(stock[: None if each is None else -each * step - 1 : -1])
        del stock[len(stock) - len(cards) :]
        for position, target in enumerate(targets):
            if dealt := cards[position::step]:
                self._put(dealt, stock, target, NOBODY)

    def shift(
        self, source: Zone, target: Zone, count: int | None = None, *, under: bool = False
    ) -> None:
        """Moves the top `count` cards, or all of them, as a block that keeps its order."""
        if count is not None or source.down or under:
            parts = self._take_top(source, len(source) if count is None else count)
            for cards, seen in reversed(parts) if under else parts:
                (self._put_under if under else self._put)(cards, source, target, seen)
        elif cards := tuple(source):
            source.clear()
            self._put(cards, source, target, source.audience)

    # Showing and hiding

    def flip(self, zone: Zone, count: int = 1) -> None:
        """Turns up the highest `count` face-down cards."""
        zone.down -= count
        self._log_zone_event("flip", zone, zone[zone.down : zone.down + count], zone.audience)

    def cover(self, zone: Zone) -> None:
        """Turns every card in the zone face down."""
        zone.down = len(zone)
        self._log_zone_event("cover", zone, (), EVERYBODY)

    def expose(self, zone: Zone) -> None:
        """Opens a zone to everybody until the next deal, as at a showdown."""
        zone.audience, zone.down = EVERYBODY, 0
        self._log_zone_event("expose", zone, zone, EVERYBODY)

    def show(self, zone: Zone, *cards: Card) -> None:
        """Lets everybody see some cards once, without moving them."""
        self._log_zone_event("show", zone, cards, EVERYBODY)

    def announce(self, kind: str, seat: int | None = None, amount: int | None = None) -> None:
        """Logs a public event, such as a trick won. `kind` is one of the game's `announcements`."""
        self.log.append((kind, EVERYBODY, EVERYBODY, seat, "", (), "", "", amount, ""))

    # Chance

    def shuffle(self, zone: Zone) -> None:
        """Shuffles a zone that nobody sees."""
        zone[:] = self.race(zone)
        self._log_zone_event("shuffle", zone, (), EVERYBODY)

    def race(self, items: Sequence[T]) -> list[T]:
        """Returns the items in uniformly random order, as when seats race to be first."""
        self.draws += 1
        return chance.shuffled(self.seed, f"deal/{self.deal_count}/{self.draws}", items)

    def _take_top(self, source: Zone, count: int) -> list[tuple[Cards, int]]:
        """Removes cards from the top, and returns them in parts, each with who could see it.

        The face-down part, if there is one, comes before the face-up part.
        """
        bottom = len(source) - count if count < len(source) else 0
        cards, covered = tuple(source[bottom:]), source.down - bottom
        del source[bottom:]
        if covered <= 0:
            return [(cards, source.audience)] if cards else []
        source.down = bottom
        parts = [(cards[:covered], NOBODY), (cards[covered:], source.audience)]
        return parts if covered < len(cards) else parts[:1]

    def _put(self, cards: Cards, source: Zone, target: Zone, seen: int) -> None:
        target += cards
        if target.sorted:
            target.sort()
        seen |= target.audience
        self.log.append(
            ("cards", EVERYBODY, seen, None, "", cards, source.name, target.name, None, "")
        )

    def _put_face_down(self, cards: Cards, source: Zone, target: Zone, seen: int) -> None:
        assert target.down == len(target), "face-down cards lie below all face-up ones"
        target.down += len(cards)
        target.extend(cards)
        self._sort_and_log(cards, source, target, seen, "down")

    def _put_under(self, cards: Cards, source: Zone, target: Zone, seen: int) -> None:
        assert not target.down, "face-down cards lie below all face-up ones"
        target[:0] = cards
        self._sort_and_log(cards, source, target, seen | target.audience, "under")

    def _sort_and_log(self, cards: Cards, source: Zone, target: Zone, seen: int, how: str) -> None:
        if target.sorted:
            target.sort()
        self.log.append(
            ("cards", EVERYBODY, seen, None, "", cards, source.name, target.name, None, how)
        )

    def _log_zone_event(self, kind: str, zone: Zone, cards: Sequence[Card], seen: int) -> None:
        self.log.append((kind, EVERYBODY, seen, None, "", tuple(cards), zone.name, "", None, ""))
