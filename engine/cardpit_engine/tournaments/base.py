"""The base class of the tournament formats."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from typing import Any, ClassVar, Self

from cardpit_engine.rules import Rules
from cardpit_engine.tournaments.pairings import BracketBuilder
from cardpit_engine.tournaments.settings import Setting
from cardpit_engine.tournaments.tiebreaks import LeagueScore

MAX_ENTRIES = 256
STILL_IN = inf  # how far an entrant has got that is not eliminated
LAST_ROUND_NAMES = ("Final", "Semi-finals", "Quarter-finals")


class Layout(Enum):
    """How a tournament's page shows its pairings. Knockout pairings are always a bracket."""

    BRACKET = auto()
    """There are only knockout pairings."""
    CROSSTABLE = auto()
    """A grid with a row and a column for each entrant."""
    ONE_ROUND = auto()
    """The tables of one round, with links to the other rounds."""
    ALL_ROUNDS = auto()
    """The tables of every round, latest first."""
    MARGINS = auto()
    """No pairings, but a row for each entrant with its margin over each opponent."""


SortKeys = Mapping[int, tuple[float, ...]]


@dataclass(frozen=True)
class EntrantRanking:
    keys: SortKeys
    """Each entrant's sort key so far. Greater is better, and equal keys share a place."""
    league_scores: Mapping[int, LeagueScore] = field(default_factory=dict)
    placed: Collection[int] = ()
    """Before the end: the entrants whose places no match to come can change."""
    final_keys: SortKeys = field(default_factory=dict)
    """The keys after one possible ending, where `keys` would give those entrants wrong places."""
    gives_places: bool = True

    @classmethod
    def by_elimination(cls, entrants: Sequence[int], reached: Mapping[int, float]) -> Self:
        """Ranks by how far each got before it was eliminated. Those still in come first."""
        return cls({entrant: (reached.get(entrant, STILL_IN),) for entrant in entrants})


class TournamentFormat(ABC):
    """A way to run a tournament. An instance holds the settings that an organiser chose.

    A subclass sets `id`, `name` and `summary`, declares its settings with `setting()`, and
    implements `pair_and_rank` and `match_count`. Make instances with `registry.create_format`.
    """

    id: ClassVar[str]
    """As it is stored, and as the API spells it."""
    name: ClassVar[str]
    summary: ClassVar[str]
    min_entries: ClassVar[int] = 2
    max_entries: ClassVar[int] = MAX_ENTRIES
    house_bots_fill_tables: ClassVar[bool] = False
    """Whether house bots take the spare seats when a match has fewer entrants than seats."""
    tiebreaks: ClassVar[tuple[str, ...]] = ()
    """The fields of `LeagueScore` that order entrants on equal points, first to last."""
    sections_paired_by_round: ClassVar[tuple[str, ...]] = ()
    """The sections in which a result makes no pairing ready while another has yet to be played."""
    layout: ClassVar[Layout] = Layout.BRACKET
    round_heading: ClassVar[str] = "Round"
    """Stands before the round's number, in the layouts that show tables."""
    settings: ClassVar[dict[str, Setting]]
    """Collected from the class: its own settings first, and then those that it inherits."""

    def __init_subclass__(cls) -> None:
        cls.settings = {
            name: declared
            for base in cls.__mro__
            for name in vars(base)
            if isinstance(declared := getattr(cls, name, None), Setting)
        }

    def __init__(self, values: Mapping[str, Any]) -> None:
        for name, declared in self.settings.items():
            setattr(self, name, values.get(name, declared.default))
        self.check_settings()

    # Settings

    @property
    def values(self) -> dict[str, Any]:
        """The value of each of its settings, by name."""
        return {name: getattr(self, name) for name in self.settings}

    @classmethod
    def applicable_settings(cls, values: Mapping[str, Any]) -> set[str]:
        """The names of the settings that have an effect, given the values of the others."""
        return set(cls.settings)

    def check_settings(self) -> None:  # noqa: B027
        """Raises BadSetting if a setting is out of range, or two do not go together."""

    def check_game(self, rules: type[Rules]) -> None:  # noqa: B027
        """Raises BadSetup if the game does not suit the format. Any game suits two entrants."""

    # Playing

    @property
    def entrants_per_match(self) -> int:
        return 2

    @property
    def replays_ties(self) -> bool:
        """Whether a level match may be followed by extra deal sets, which need budget too."""
        return True

    @abstractmethod
    def pair_and_rank(self, builder: BracketBuilder, entrants: Sequence[int]) -> EntrantRanking:
        """Adds to `builder` every pairing that can be made so far, and ranks the entrants."""

    @abstractmethod
    def match_count(self, entrants: int) -> int:
        """The matches that two or more entrants play, with no withdrawal, tie or reset final."""

    # Wording

    def describe(self) -> str:
        """Its name and settings in a phrase: `Swiss of 5 rounds, then a knockout of 8`."""
        return self.name

    def pairing_name(self, section: str, round_: int, position: int) -> str:
        """A name short enough for the corner of a box: R2.1 is the second round's top pairing."""
        if section == "league":
            return f"Table {position + 1}"
        return "Third place" if section == "third_place" else f"R{round_}.{position + 1}"

    def column_heading(self, section: str, round_: int, last_round: int) -> str:
        """The name of a round in a drawn bracket. `last_round` is that of the section."""
        if section == "third_place":
            return "Play-off"
        later = last_round - round_
        return LAST_ROUND_NAMES[later] if later < len(LAST_ROUND_NAMES) else f"Round {round_}"
