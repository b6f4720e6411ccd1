"""Gauntlet: every entrant plays one match against each of the same opponents, for grading."""

from collections.abc import Sequence

from cardpit_engine.errors import BadSetting
from cardpit_engine.tournaments.base import EntrantRanking, Layout, TournamentFormat
from cardpit_engine.tournaments.pairings import BracketBuilder
from cardpit_engine.tournaments.settings import setting

MAX_OPPONENTS = 10


class Gauntlet(TournamentFormat):
    """A pairing's round is its opponent, from 1, and its one side is the entrant.

    Entrants never meet and get no places, so one may be added after the start.
    """

    id = "gauntlet"
    name = "Gauntlet"
    summary = "For grading: everyone plays the same deals against the same opponents."
    min_entries = 0
    max_entries = 2000
    sections_paired_by_round = ("gauntlet",)
    layout = Layout.MARGINS
    round_heading = "Opponent"

    opponents: list[int] = setting(
        list,
        [],
        "Opponents",
        "Every entrant plays one match against each.",
        api_help_text="A gauntlet's opponents, as bot ids.",
    )

    def check_settings(self) -> None:
        if not 1 <= len(self.opponents) <= MAX_OPPONENTS:
            raise BadSetting("opponents", f"a gauntlet needs 1 to {MAX_OPPONENTS} opponents")
        if len(set(self.opponents)) < len(self.opponents):
            raise BadSetting("opponents", "list each opponent once")

    @property
    def replays_ties(self) -> bool:
        return False

    def pair_and_rank(self, builder: BracketBuilder, entrants: Sequence[int]) -> EntrantRanking:
        for entrant in entrants:
            for round_ in range(1, len(self.opponents) + 1):
                builder.single("gauntlet", round_, entrant)
        return EntrantRanking(dict.fromkeys(entrants, ()), gives_places=False)

    def match_count(self, entrants: int) -> int:
        return entrants * len(self.opponents)

    def describe(self) -> str:
        count = len(self.opponents)
        return f"{self.name} of {count} opponent{'' if count == 1 else 's'}"
