"""What a bridge contract scores, as pure functions.

>>> duplicate_score(Contract(4, "s", declarer=0), tricks=10, vulnerable=True)
620
"""

from typing import NamedTuple

from cardpit_engine.games.tricks.strains import NO_TRUMP

BOOK = 6
GAME = 100
TRICK_VALUE = {"c": 20, "d": 20, "h": 30, "s": 30, NO_TRUMP: 30}
SLAM_BONUS = {6: (500, 750), 7: (1000, 1500)}  # not vulnerable, vulnerable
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


def below_the_line(contract: Contract, tricks: int) -> int:
    """Contract points, which alone count towards game. `tricks` are those of declarer's side."""
    if tricks < contract.tricks_needed:
        return 0
    points = contract.level * TRICK_VALUE[contract.strain] + 10 * (contract.strain == NO_TRUMP)
    return points * (1, 2, 4)[contract.doubled]


def above_the_line(contract: Contract, tricks: int, vulnerable: bool) -> int:
    """Declarer's premiums, or minus the penalty for undertricks."""
    over = tricks - contract.tricks_needed
    if over < 0:
        return -_penalty(contract, -over, vulnerable)
    slam = SLAM_BONUS.get(contract.level, (0, 0))[vulnerable]
    if not contract.doubled:
        return slam + over * TRICK_VALUE[contract.strain]
    return slam + contract.doubled * (50 + over * (200 if vulnerable else 100))


def duplicate_score(contract: Contract, tricks: int, vulnerable: bool) -> int:
    """A board's score for declarer's side, which is negative if the contract fails."""
    below = below_the_line(contract, tricks)
    score = below + above_the_line(contract, tricks, vulnerable)
    if below >= GAME:
        return score + (500 if vulnerable else 300)
    return score + 50 if below else score


def honours_bonus(strain: str, held: int) -> int:
    """The bonus for one hand that held `held` of the top five trumps, or aces at no-trump."""
    return ({4: 150} if strain == NO_TRUMP else {4: 100, 5: 150}).get(held, 0)


def _penalty(contract: Contract, under: int, vulnerable: bool) -> int:
    if not contract.doubled:
        return under * (100 if vulnerable else 50)
    return contract.doubled * sum(DOUBLED_UNDERTRICKS[vulnerable][:under])
