"""Which cards may lie in each place, as far as one seat can tell.

Every card in play has a tag, which is one bit, and a place is the mask of the tags that it may
hold. A card that comes into view gets a new tag, which strikes its old one from every mask at once.

Where the seat cannot tell two histories apart, masks widen to allow both. So the true position
always fits them, though a position that fits them may be one that a longer argument rules out.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from cardpit_engine.cards import TEXT, Card
from cardpit_engine.zones import Zone


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class Places:
    """Zones of masks. `among` is the positions in a zone that a card could have come from."""

    def __init__(self, empty: Iterable[Zone], pack: Sequence[Card]) -> None:
        self.zones = {zone.name: zone.copy() for zone in empty}
        self.live = 0  # the tags in use
        self._cards: list[Card] = []  # by the tag's position
        self._tags = [0] * len(TEXT)  # by card
        self._unseen = union([self._new_tag(card) for card in pack])
        self.zones["stock"] += [self._unseen] * len(pack)

    def card(self, tag: int) -> Card:
        return self._cards[tag.bit_length() - 1]

    def tags(self, cards: Iterable[Card]) -> int:
        return union([self._tags[card] for card in cards])

    def pin(self, zone: Zone, among: Iterable[int], card: Card) -> int | None:
        """The card is at one of these positions: settle which. None if it can be at none."""
        twins = self._tags[card]
        if not (able := [at for at in among if zone[at] & twins]):
            return None
        at = self._narrowest(zone, able)
        tag = zone[at] & self.live
        if tag.bit_count() > 1:
            tag = self._choose_twin(union([zone[other] for other in able]) & twins)
            self._trade(zone, at, able)
        self.live ^= tag
        self._tags[card] ^= tag
        zone[at] = self._new_tag(card)
        return at

    def narrow(self, zone: Zone, cards: Iterable[Card]) -> None:
        """Some card in the zone is one of these."""
        wanted = self.tags(cards)
        able = [at for at, mask in enumerate(zone) if mask & wanted]
        if all(zone[at] & self.live & ~wanted for at in able):
            at = self._narrowest(zone, able)
            self._trade(zone, at, able)
            zone[at] = union([zone[other] for other in able]) & wanted

    def draw_blind(self, zone: Zone, among: Sequence[int]) -> int:
        """Remove the card at one of these positions, unseen, and return what it may be."""
        drawn = union([zone[at] for at in among])
        at = self._narrowest(zone, among)
        self._trade(zone, at, among)
        del zone[at]
        return drawn

    def _narrowest(self, zone: Zone, among: Sequence[int]) -> int:
        return min(among, key=lambda at: (zone[at] & self.live).bit_count())

    def _trade(self, zone: Zone, at: int, among: Iterable[int]) -> None:
        """If the card meant was at another position, that one now stands for the card `at`."""
        for other in among:
            zone[other] |= zone[at]

    def _choose_twin(self, twins: int) -> int:
        """One of these like cards has been seen. The others may be wherever it might have been."""
        if twins.bit_count() == 1 or not twins & ~self._unseen:
            return twins & -twins  # twins that were never seen have the same places already
        masks = [mask for zone in self.zones.values() for mask in zone if mask & twins]
        chosen = min(bits(twins), key=lambda tag: sum([1 for mask in masks if mask & tag]))
        for zone in self.zones.values():
            zone[:] = [mask | twins if mask & chosen else mask for mask in zone]
        return chosen

    def _new_tag(self, card: Card) -> int:
        tag = 1 << len(self._cards)
        self._cards.append(card)
        self._tags[card] |= tag
        self.live |= tag
        return tag
