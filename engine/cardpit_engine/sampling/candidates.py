"""Which cards may lie at each position of each zone, as far as one seat can tell.

Every card in play has a tag, which is one bit, and every position has a mask of the tags that it
may hold. A card that comes into view gets a new tag. Its old tag is no longer `live`, which removes
it from every mask at once.

Where the seat cannot tell two histories apart, the masks widen to allow both. So the real cards
always fit the masks, though an arrangement that fits may be one that a longer argument rules out.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from cardpit_engine.cards import TEXT, Card
from cardpit_engine.zones import Zone


def bits(mask: int) -> Iterator[int]:
    """Yields each set bit of the mask, lowest first."""
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class Candidates:
    """A table's zones, holding a mask at each position instead of a card.

    In the methods, `among` is the positions in a zone that the card could be at.
    """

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
        """The mask of every live tag of these cards."""
        return union([self._tags[card] for card in cards])

    def pin(self, zone: Zone, among: Iterable[int], card: Card) -> int | None:
        """Fixes a card at one of these positions, and returns which. None if none allows it."""
        copies = self._tags[card]
        if not (possible := [at for at in among if zone[at] & copies]):
            return None
        at = self._narrowest(zone, possible)
        tag = zone[at] & self.live
        if tag.bit_count() > 1:
            tag = self._choose_copy(union([zone[other] for other in possible]) & copies)
            self._widen(zone, at, possible)
        self.live ^= tag
        self._tags[card] ^= tag
        zone[at] = self._new_tag(card)
        return at

    def narrow(self, zone: Zone, cards: Iterable[Card]) -> None:
        """Records that some card in the zone is one of these."""
        wanted = self.tags(cards)
        possible = [at for at, mask in enumerate(zone) if mask & wanted]
        if all(zone[at] & self.live & ~wanted for at in possible):
            at = self._narrowest(zone, possible)
            self._widen(zone, at, possible)
            zone[at] = union([zone[other] for other in possible]) & wanted

    def remove_unseen(self, zone: Zone, among: Sequence[int]) -> int:
        """Removes an unseen card from one of these positions, and returns its mask."""
        drawn = union([zone[at] for at in among])
        at = self._narrowest(zone, among)
        self._widen(zone, at, among)
        del zone[at]
        return drawn

    def _narrowest(self, zone: Zone, among: Sequence[int]) -> int:
        return min(among, key=lambda at: (zone[at] & self.live).bit_count())

    def _widen(self, zone: Zone, at: int, among: Iterable[int]) -> None:
        """Lets the other positions hold whatever `at` may hold.

        The card may really have been at one of them, which then stands for the card that was at
        `at`.
        """
        for other in among:
            zone[other] |= zone[at]

    def _choose_copy(self, copies: int) -> int:
        """Chooses which copy of a card has been seen, and returns its tag.

        The other copies may then be wherever that one might have been.
        """
        if copies.bit_count() == 1 or not copies & ~self._unseen:
            return copies & -copies  # copies that were never seen have the same places already
        masks = [mask for zone in self.zones.values() for mask in zone if mask & copies]
        chosen = min(bits(copies), key=lambda tag: sum([1 for mask in masks if mask & tag]))
        for zone in self.zones.values():
            zone[:] = [mask | copies if mask & chosen else mask for mask in zone]
        return chosen

    def _new_tag(self, card: Card) -> int:
        tag = 1 << len(self._cards)
        self._cards.append(card)
        self._tags[card] |= tag
        self.live |= tag
        return tag
