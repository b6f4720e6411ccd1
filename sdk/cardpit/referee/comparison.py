"""Plays two bots on paired deals until it is clear which is better."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from cardpit.referee.match import Entrant, Outcome, Referee
from cardpit.referee.parallel import playing
from cardpit_engine.matches.setups import Setup
from cardpit_engine.stats.margins import Margin, unit_of
from cardpit_engine.stats.sequential import Evidence, Verdict

# A batch restarts the bots, so batches grow: to an eighth of what came before, within these
# numbers of ladder matches. They do not depend on the cores, so a seed repeats on any machine.
GROWTH, LARGEST_BATCH = 8, 8

# The top prizes, in stakes, that are too rare for a few tables to show.
TOP_PRIZES = {
    "caribbean_stud": 2 * 100,
    "let_it_ride": 3 * 1000,
    "three_card_poker": 5 + 40,
    "video_poker": 800,
}
CARIBBEAN_JACKPOT = 200_000


@dataclass(frozen=True)
class Finding:
    """What is known so far. `margin` is the first entrant's, and None before the first batch."""

    verdict: Verdict = "unclear"
    margin: Margin | None = None
    alike: bool = False
    """Whether the two have scored the same in every deal set."""
    faulty: tuple[Setup, Outcome] | None = None
    """The batch in which a bot faulted. Nothing of it is counted."""


class Comparison:
    """`setup.deals` is the most deal sets that it will play."""

    def __init__(self, setup: Setup, entrants: Sequence[Entrant]) -> None:
        self._setup, self._entrants = setup, entrants
        self.finding = Finding()

    def run(self, jobs: int, progress: Callable[[int], None] = lambda tables: None) -> None:
        """Plays until a verdict, a fault or the limit. `finding` stays true if it is interrupted.

        Batches count in the order they were dealt. Taken as they ended, the quick deals would
        come first, and those may well be the ones that a bot folds or wins outright.
        """
        setups = list(batches(self._setup))
        with playing(setups, self._entrants, jobs, progress) as outcomes:
            evidence, unit = Evidence(swing(self._setup)), unit_of(self._setup)
            for setup, outcome in zip(setups, outcomes, strict=True):
                if any(entrant.fault for entrant in outcome.result.entrants):
                    self.finding = replace(self.finding, faulty=(setup, outcome))
                    return
                evidence.add(leads(outcome))
                alike = not any(evidence.leads)
                self.finding = Finding(evidence.verdict, evidence.margin(unit), alike)
                if self.finding.verdict != "unclear":
                    return


def batches(setup: Setup) -> Iterator[Setup]:
    """Matches that add up to `setup.deals`, each with a seed of its own."""
    least, dealt = setup.rules.ladder.deals, 0
    while dealt < setup.deals:
        deals = min(max(least, dealt // GROWTH), least * LARGEST_BATCH, setup.deals - dealt)
        yield replace(setup, deals=deals, seed=f"{setup.seed}/{dealt}")
        dealt += deals


def swing(setup: Setup) -> int:
    """How far the choice of moves can swing one deal set, judged without looking at either bot.

    That is the widest gap between `basic` and `random` over a few fixed deal sets, or the game's
    top prize if that is more.
    """
    sample = replace(setup, deals=max(setup.rules.ladder.deals // 4, 4), seed="swing")
    outcome = Referee(sample, [Entrant(name, name) for name in ("basic", "random")]).play()
    prize = TOP_PRIZES.get(setup.game, 0) * int(setup.options.get("max_bet") or 0)
    if setup.options.get("jackpot"):
        prize += CARIBBEAN_JACKPOT
    return max(prize, *map(abs, leads(outcome)))


def leads(outcome: Outcome) -> list[int]:
    """The first entrant's lead over the second, in each deal set."""
    return [ours - theirs for ours, theirs in zip(*outcome.deal_scores, strict=True)]
