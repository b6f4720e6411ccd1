"""Who sits where: the legs of a match, arranged so that neither cards nor seats favour anyone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from cardpit_engine import chance
from cardpit_engine.errors import BadSetup
from cardpit_engine.rules import Rules


@dataclass(frozen=True)
class Seating:
    """One table of a match. `entrants` gives the entrant in each seat."""

    leg: int
    deal_set: int
    seed: str
    entrants: tuple[int, ...]


def check_entrants(rules: type[Rules], seats: int, entrants: int) -> None:
    """Raise BadSetup, naming the valid counts, unless so many entrants can meet fairly."""
    if seats == 1:
        if entrants < 1:
            raise BadSetup(f"{rules.id} needs at least one entrant")
    elif rules.teams or seats == 2:
        if entrants != 2:
            raise BadSetup(f"{rules.id} at {seats} seats takes 2 entrants, not {entrants}")
    elif entrants not in (2, seats):
        raise BadSetup(f"{rules.id} at {seats} seats takes 2 or {seats} entrants, not {entrants}")


def leg_tables(
    rules: type[Rules], seats: int, entrants: int, deals: int, seed: str, leg: int
) -> Iterator[Seating]:
    """The tables of one leg. A match has as many legs as entrants."""
    for deal_set, order in enumerate(islice(_orders(seats, entrants, seed), deals)):
        # Where no choice matters, mirrored legs would always tie.
        label = f"set/{deal_set}/leg/{leg}" if rules.luck else f"set/{deal_set}"
        seated = tuple(order[(seat + leg) % entrants] for seat in range(seats))
        yield Seating(leg, deal_set, chance.derive(seed, label), seated)


def entrant_scores(
    rules: type[Rules], seated: Sequence[int], scores: Sequence[int]
) -> dict[int, int]:
    """What one table adds to each entrant's total. Partners score alike and count once."""
    totals = dict.fromkeys(seated, 0)
    for entrant, score in zip(seated[:2] if rules.teams else seated, scores, strict=False):
        totals[entrant] += score
    return totals


def _orders(seats: int, entrants: int, seed: str) -> Iterator[Sequence[int]]:
    """Each deal set's order round the table, in which the legs rotate.

    With more than two entrants, neighbours matter: it pays to sit after a weak player. Orders come
    in blocks in which everyone follows everyone else equally often. Each block assigns the
    entrants at random, so that a match which ends in mid-block favours nobody either.
    """
    for block in count():
        if seats == 1 or entrants == 2:
            yield range(entrants)
            continue
        who = chance.shuffled(seed, f"seating/{block}", range(entrants))
        for circle in _zigzags(entrants):
            yield [who[position] for position in circle]
            yield [who[position] for position in reversed(circle)]


def _zigzags(size: int) -> Iterator[list[int]]:
    """Walecki's circles: one position stays; the others go 0, 1, -1, 2, -2, … from each start."""
    ring = size - 1
    steps = [(step + 1) // 2 if step % 2 else -step // 2 for step in range(ring)]
    for start in range(ring):
        yield [ring, *((start + step) % ring for step in steps)]
