"""What a bridge contract scores, as pure functions.

>>> duplicate_score(Contract(4, "s", declarer=0), tricks=10, vulnerable=True)
620
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cardpit_engine.games.tricks.strains import NO_TRUMP
from cardpit_engine.games.tricks.wording import (
    NUMBERS,
    Entry,
    Scored,
    bid_name,
    counted,
    score_sheet,
    scoring,
    total,
)
from cardpit_engine.outcomes import Explanation, who

SIDES = ("North\N{EN DASH}South", "East\N{EN DASH}West")
CONTRACT = "Contract, "  # begins the label of the only entry that goes below the line
BOOK = 6
GAME = 100
TRICK_VALUE = {"c": 20, "d": 20, "h": 30, "s": 30, NO_TRUMP: 30}
SLAM_BONUS = {6: (500, 750), 7: (1000, 1500)}  # not vulnerable, vulnerable
DOUBLED = ("", ", doubled", ", redoubled")
DOUBLED_UNDERTRICKS = ((100, 200, 200, *[300] * 10), (200, *[300] * 12))


class Contract(NamedTuple):
    level: int
    strain: str
    declarer: int
    doubled: int = 0  # 1 if doubled, 2 if redoubled

    def __str__(self) -> str:
        """The contract as written on a score sheet: `3NT`, `4SX`."""
        return f"{self.level}{self.strain.upper()}{'X' * self.doubled}"

    @property
    def tricks_needed(self) -> int:
        return BOOK + self.level

    def scorer(self, tricks: int) -> int:
        """A seat of the side that scores when declarer's takes this many tricks."""
        return self.declarer if tricks >= self.tricks_needed else (self.declarer + 1) % 4


def below_the_line(contract: Contract, tricks: int) -> int:
    """Contract points, which alone count towards game. `tricks` are those of declarer's side."""
    if tricks < contract.tricks_needed:
        return 0
    points = contract.level * TRICK_VALUE[contract.strain] + 10 * (contract.strain == NO_TRUMP)
    return points * (1, 2, 4)[contract.doubled]


def rubber_entries(contract: Contract, tricks: int, vulnerable: bool) -> list[Entry]:
    """What the play scores for declarer's side, or for the defenders if the contract fails."""
    over, doubled = tricks - contract.tricks_needed, contract.doubled
    if over < 0:
        label = counted(-over, "undertrick").capitalize() + DOUBLED[doubled]
        return [Entry(label + ", vulnerable" * vulnerable, _penalty(contract, -over, vulnerable))]
    overtrick = doubled * (200 if vulnerable else 100) or TRICK_VALUE[contract.strain]
    slam = SLAM_BONUS.get(contract.level, (0, 0))[vulnerable]
    return scoring(
        Entry(f"{CONTRACT}{_name(contract)}{DOUBLED[doubled]}", below_the_line(contract, tricks)),
        Entry(counted(over, "overtrick").capitalize(), over * overtrick),
        Entry("For the insult", 50 * doubled),
        Entry("Grand slam" if contract.level == 7 else "Small slam", slam),
    )


def duplicate_entries(contract: Contract, tricks: int, vulnerable: bool) -> list[Entry]:
    """The same for a board that is scored alone."""
    entries, below = rubber_entries(contract, tricks, vulnerable), below_the_line(contract, tricks)
    if below >= GAME:
        entries.append(Entry("Game, vulnerable", 500) if vulnerable else Entry("Game", 300))
    elif below:
        entries.append(Entry("Part-score", 50))
    return entries


@lru_cache(2048)
def contract_entries(
    contract: Contract, tricks: int, vulnerable: bool, *, duplicate: bool
) -> tuple[Entry, ...]:
    """The entries for a contract's result, under either scoring."""
    return tuple((duplicate_entries if duplicate else rubber_entries)(contract, tricks, vulnerable))


def duplicate_score(contract: Contract, tricks: int, vulnerable: bool) -> int:
    """A board's score for declarer's side, which is negative if the contract fails."""
    points = total(*duplicate_entries(contract, tricks, vulnerable))
    return points if tricks >= contract.tricks_needed else -points


@lru_cache(2048)
def result_text(contract: Contract, tricks: int) -> str:
    """The result as players say it."""
    over = tricks - contract.tricks_needed
    result = f"down {NUMBERS[-over]}" if over < 0 else "made"
    if over > 0:
        result += f" with {counted(over, 'overtrick')}"
    return f"{_name(contract)} by {who(contract.declarer)}{DOUBLED[contract.doubled]}, {result}"


def explain_deal(text: str, scored: Sequence[Scored], *, rubber: bool) -> Explanation:
    """Ends the text with all that each side scored, and places a rubber's entries by the line."""
    points = [0, 0]
    for side, entries in scored:
        points[side[0]] += total(*entries)
    if gains := [f"{gain} to {name}" for name, gain in zip(SIDES, points, strict=True) if gain]:
        text += f": {', '.join(gains)}"
    if rubber:
        scored = [(side, [*map(_placed, entries)]) for side, entries in scored]
    return score_sheet(text, scored)


def _placed(entry: Entry) -> Entry:
    # The viewer's rubber-sheet.js reads these endings.
    place = "below" if entry.label.startswith(CONTRACT) else "above"
    return entry._replace(label=f"{entry.label} ({place} the line)")


def honours_bonus(strain: str, held: int) -> int:
    """The bonus for one hand that held `held` of the top five trumps, or aces at no-trump."""
    return ({4: 150} if strain == NO_TRUMP else {4: 100, 5: 150}).get(held, 0)


def _name(contract: Contract) -> str:
    return bid_name(f"{contract.level}{contract.strain}")


def _penalty(contract: Contract, under: int, vulnerable: bool) -> int:
    if not contract.doubled:
        return under * (100 if vulnerable else 50)
    return contract.doubled * sum(DOUBLED_UNDERTRICKS[vulnerable][:under])
