"""The numbered FreeCell deals that Microsoft's game made standard."""

from cardpit_engine.cards import PACK, RANK_ACE_LOW, Card

DEAL_NUMBERS = range(1, 2**31)


def microsoft_deal(number: int) -> tuple[Card, ...]:
    """The cards of a numbered deal, in the order in which they are dealt across the columns."""
    left = sorted(PACK, key=RANK_ACE_LOW.__getitem__)
    state, dealt = number, []
    while left:
        state = (state * 214013 + 2531011) % 2**31  # rand() of Microsoft's C library
        chosen = (state >> 16) % len(left)
        left[chosen], left[-1] = left[-1], left[chosen]
        dealt.append(left.pop())
    return tuple(dealt)
