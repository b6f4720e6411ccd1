"""Casino games dealt from a shoe: several packs that last for many rounds."""

from collections.abc import Sequence

from cardpit_engine.cards import PACK, Card
from cardpit_engine.games.casino.base import Casino
from cardpit_engine.options import option
from cardpit_engine.zones import Zone, zone


class ShoeGame(Casino):
    packs = option(6, "Packs in the shoe.", range(4, 9))
    fresh_shoe = option(False, "Shuffle before every round, not only when under a quarter is left.")

    stock = zone("The shoe.")
    discards = zone("The cards of earlier rounds, since the last shuffle.", seen_by="everybody")

    def pack(self) -> Sequence[Card]:
        return PACK * self.packs

    def clear_table(self) -> None:
        if self.fresh_shoe or 4 * len(self.stock) < len(PACK) * self.packs:
            self.new_deal()
            return
        # Only open cards are discarded, so burnt ones stay unseen until the shuffle.
        for place in self.zones:
            if place and place.audience and place is not self.discards:
                self.shift(place, self.discards)

    def draw(self, target: Zone) -> None:
        """Deals one card. An empty shoe is first refilled with the cards of earlier rounds."""
        if not self.stock:
            self.shift(self.discards, self.stock)
            self.shuffle(self.stock)
        self.deal(target)
