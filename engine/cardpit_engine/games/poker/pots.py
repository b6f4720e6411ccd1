"""The arithmetic of pots: who can win which chips, and how a tie divides them."""

from collections.abc import Sequence
from typing import NamedTuple

HIGH, LOW, NO_LOW = "high", "low", "no low"


class Pot(NamedTuple):
    chips: int
    contenders: list[int]


# A pot, or half of one: its winners, what each took, and in hi-lo HIGH, LOW or NO_LOW. A plain
# tuple, since every hand makes one.
Share = tuple[Sequence[int], Sequence[int], str]


def build_pots(chips: int, paid: Sequence[int], live: Sequence[int]) -> list[Pot]:
    """The main pot and then the side pots, one for each different total paid by a live seat.

    Chips that count towards nobody's total are dead money, which belongs to the main pot.
    """
    for seat in live:
        if paid[seat] != paid[live[0]]:
            break
    else:
        return [Pot(chips, [*live])]
    floor, *levels = sorted({*map(paid.__getitem__, live)})
    side_pots = []
    for level in levels:
        layer = sum([min(total, level) - floor for total in paid if total > floor])
        side_pots.append(Pot(layer, [seat for seat in live if paid[seat] >= level]))
        floor = level
    return [Pot(chips - sum([pot.chips for pot in side_pots]), list(live)), *side_pots]


def pot_winners(pots: Sequence[Sequence[Share]], live: Sequence[int]) -> list[int]:
    """The live seats that have a share of any pot."""
    if len(pots) == len(pots[0]) == len(winners := pots[0][0][0]) == 1:
        return [*winners]
    paid = {seat for pot in pots for seats, _, _ in pot for seat in seats}
    return [seat for seat in live if seat in paid]


def split_chips(chips: int, winners: int) -> list[int]:
    """Equal shares, with the odd chips going singly to the first winners."""
    each, odd = divmod(chips, winners)
    return [each + (position < odd) for position in range(winners)]
