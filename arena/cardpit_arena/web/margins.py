"""How far each entrant of a match finished ahead of the next, and how much of that may be luck."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.web import games
from cardpit_arena.web.charts import Interval, Scale
from cardpit_engine.matches.setups import Setup
from cardpit_engine.stats.margins import Margin, margin


class Lead(NamedTuple):
    ahead: Entrant
    behind: Entrant
    margin: Margin


@dataclass(frozen=True)
class Leads:
    """All on one axis. It takes in zero, since the question is whether each interval does."""

    leads: list[Lead]

    @cached_property
    def scale(self) -> Scale | None:
        ends = [end for *_, one in self.leads for end in (one.low, one.high) if end]
        return Scale.over([0, *ends], least_span=0) if ends else None

    @property
    def rows(self) -> list[tuple[Lead, Interval | None]]:
        return [(lead, self._interval(lead.margin)) for lead in self.leads]

    def _interval(self, margin: Margin) -> Interval | None:
        if self.scale is None or margin.low is None or margin.high is None:
            return None
        return self.scale.interval(margin.low, margin.value, margin.high)


def leads_in(match: Match) -> list[Lead]:
    """An entrant that faulted has no scores to compare, and is left out."""
    if match.status != Match.Status.FINISHED or not games.find(match.game):
        return []
    setup = Setup(match.game, match.seats, match.options, match.deals, match.seed)
    entrants = sorted(match.entrants.all(), key=lambda entrant: entrant.place or 0)
    return [
        Lead(ahead, behind, lead)
        for ahead, behind in pairwise(one for one in entrants if one.score is not None)
        if (lead := margin(setup, ahead.deal_scores, behind.deal_scores, len(entrants)))
    ]
