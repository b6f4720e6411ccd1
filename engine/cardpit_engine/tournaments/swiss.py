"""Swiss: a league of a few rounds, each drawn from the standings so far."""

from collections.abc import Sequence
from functools import partial

from cardpit_engine.errors import BadSetting
from cardpit_engine.tournaments.base import Layout
from cardpit_engine.tournaments.leagues import League
from cardpit_engine.tournaments.pairings import BracketBuilder, Side
from cardpit_engine.tournaments.settings import setting
from cardpit_engine.tournaments.swiss_draws import draw_round
from cardpit_engine.tournaments.tiebreaks import LeagueScore, swiss_scores

MAX_ROUNDS = 32


class Swiss(League):
    id = "swiss"
    name = "Swiss"
    summary = "A few rounds, each between bots on equal points."
    tiebreaks = ("buchholz", "sonneborn_berger")
    sections_paired_by_round = ("league",)
    layout = Layout.ONE_ROUND
    round_heading = "Swiss round"

    rounds: int | None = setting(
        int,
        None,
        "Rounds",
        "If empty, as many as a knockout of the field would take.",
        nullable=True,
    )

    def check_settings(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise BadSetting("rounds", f"a Swiss has 1 to {MAX_ROUNDS} rounds, not {self.rounds}")
        super().check_settings()

    def pair_league(self, builder: BracketBuilder, entrants: Sequence[int]) -> None:
        """Draws each round once the one before it is settled."""
        rounds, present = self._round_count(len(entrants)), builder.present(entrants)
        for round_ in range(1, rounds + 1):
            make = partial(draw_round, entrants, present, builder.pairings, round_, rounds)
            drawn = builder.draw(f"league-{round_}", make)
            for position, first in enumerate(range(0, len(drawn), 2)):
                sides = [*map(Side, drawn[first : first + 2])]
                builder.pair("league", round_, position, sides, allow_tie=True)
            if not all(pairing.settled for pairing in builder.pairings):
                return

    def score_league(
        self, builder: BracketBuilder, entrants: Sequence[int]
    ) -> dict[int, LeagueScore]:
        if builder.history.fide_tiebreaks:
            return swiss_scores(entrants, builder.pairings)
        return super().score_league(builder, entrants)

    def league_match_count(self, entrants: int) -> int:
        return entrants // 2 * self._round_count(entrants)

    def describe(self) -> str:
        rounds = f" of {self.rounds} round{'s' * (self.rounds != 1)}" if self.rounds else ""
        return self.name + rounds + self.describe_knockout()

    def _round_count(self, entrants: int) -> int:
        """The rounds to play, which are never more than it takes for everyone to meet."""
        return min(self.rounds or (entrants - 1).bit_length(), entrants - 1 + entrants % 2)
