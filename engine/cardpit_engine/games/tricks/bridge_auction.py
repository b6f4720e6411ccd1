"""A bridge auction, as a pure function of the dealer and the calls so far.

>>> auction = Auction(0, ("1h", "pass", "4h", "double", "pass", "pass", "pass"))
>>> auction.over, str(auction.contract()), auction.contract().declarer
(True, '4HX', 0)
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cardpit_engine.cards import SUITS
from cardpit_engine.games.tricks.bridge_scoring import Contract
from cardpit_engine.games.tricks.strains import NO_TRUMP, level_of, strain_of

BIDS = tuple(f"{level}{strain}" for level in range(1, 8) for strain in (*SUITS, NO_TRUMP))
HEIGHT = {bid: height for height, bid in enumerate(BIDS)}
_LEVEL = {bid: level_of(bid) for bid in BIDS}
_STRAIN = {bid: strain_of(bid) for bid in BIDS}


def is_over(calls: Sequence[str]) -> bool:
    return len(calls) >= 4 and calls[-1] == calls[-2] == calls[-3] == "pass"


def first_of_strain(calls: Sequence[str]) -> int:
    """The index of the call at which the side that has just bid first named that strain."""
    strain, first = _STRAIN[calls[-1]], (len(calls) - 1) % 2
    while _STRAIN.get(calls[first]) != strain:
        first += 2
    return first


@dataclass(slots=True)
class Auction:
    """The calls so far, the dealer's first: each is `pass`, `double`, `redouble` or in BIDS."""

    dealer: int
    calls: Sequence[str]

    @property
    def over(self) -> bool:
        return is_over(self.calls)

    def caller(self, position: int) -> int:
        """The seat that makes the call at this index of `calls`."""
        return (self.dealer + position) % 4

    def contract(self) -> Contract | None:
        """The contract if everybody passes from here on. None if nobody has bid."""
        if (at := self._last_bid_index()) is None:
            return None
        bid, since = self.calls[at], self.calls[at:]
        strain, first = _STRAIN[bid], first_of_strain(self.calls[: at + 1])
        doubled = ("double" in since) + ("redouble" in since)
        return Contract(_LEVEL[bid], strain, self.caller(first), doubled)

    def _last_bid_index(self) -> int | None:
        at = len(self.calls) - 1
        while at >= 0 and self.calls[at] not in HEIGHT:
            at -= 1
        return at if at >= 0 else None
