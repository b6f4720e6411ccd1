"""`Shuffles`: one match's shuffled packs, since each leg deals the same cards again."""

from collections.abc import Sequence

from cardpit_engine import chance
from cardpit_engine.cards import PACK, Card

MAX_BYTES = 4 * 2**20
FIRST_KEPT = 2  # a table's first deal is made before anybody can ask for it to be kept


class Shuffles:
    """It knows every card, so it belongs to a referee, and lasts for one match."""

    def __init__(self) -> None:
        self._by_seed: dict[str, bytearray] = {}  # a table's deals, one after another
        self._size = 0

    def shuffled_pack(self, seed: str, deal: int, pack: Sequence[Card]) -> Sequence[Card]:
        """What `chance.shuffled_pack` returns."""
        if pack is not PACK or deal < FIRST_KEPT:
            return chance.shuffled_pack(seed, deal, pack)
        kept, start = self._by_seed.get(seed, b""), (deal - FIRST_KEPT) * len(PACK)
        if start < len(kept):
            return kept[start : start + len(PACK)]
        cards = chance.shuffled_pack(seed, deal, pack)
        if start == len(kept) and self._size < MAX_BYTES:
            self._by_seed.setdefault(seed, bytearray()).extend(cards)
            self._size += len(PACK)
        return cards
