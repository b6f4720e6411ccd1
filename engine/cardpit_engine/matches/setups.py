"""A match's set-up: its game, seats, options, number of deal sets and seed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from cardpit_engine import catalog
from cardpit_engine.chance import new_seed
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_table
from cardpit_engine.lengths import Length
from cardpit_engine.matches import lineups
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.shuffles import Shuffles
from cardpit_engine.options import Value, read_options
from cardpit_engine.rules import Rules

MAX_DEALS = 1_000_000


@dataclass(frozen=True)
class Setup:
    """A game with all its options, a number of deal sets, and the secret behind every shuffle."""

    game: str
    seats: int
    options: Mapping[str, Value]
    deals: int
    seed: str

    @classmethod
    def from_ladder(
        cls,
        game: str,
        entrants: int,
        *,
        seats: int | None = None,
        options: Mapping[str, Any] | None = None,
        deals: int | None = None,
        seed: str | None = None,
    ) -> Self:
        """Returns the game's ladder set-up with the given changes. Raises BadSetup."""
        rules = catalog.rules_for(game)
        seats = _default_seats(rules, entrants) if seats is None else seats
        table = new_table(game, seats, 0, {**rules.ladder.options, **(options or {})})
        lineups.check_entrants(rules, seats, entrants)
        deals = rules.ladder.deals if deals is None else deals
        if not 1 <= deals <= MAX_DEALS:
            raise BadSetup(f"a match has 1 to {MAX_DEALS:,} deal sets, not {deals}")
        return cls(game, seats, table.options, deals, new_seed() if seed is None else seed)

    @property
    def rules(self) -> type[Rules]:
        return catalog.rules_for(self.game)

    def leg(self, leg: int, entrants: int) -> Iterator[lineups.Seating]:
        """Yields a leg's seatings, one for each deal set."""
        return lineups.leg_tables(self.rules, self.seats, entrants, self.deals, self.seed, leg)

    def new_game(self, seating: lineups.Seating, shuffles: Shuffles | None = None) -> RecordedGame:
        table = new_table(self.game, self.seats, seating.seed, self.options)
        if shuffles:
            table.shuffled_pack = shuffles.shuffled_pack
        return RecordedGame(table, seating.leg)


def table_length(game: str, seats: int, options: Mapping[str, Value]) -> Length:
    """The length of one table. Options that are left out have their defaults. Raises BadSetup."""
    return _table_length(game, seats, **options)


@lru_cache(maxsize=4096, typed=True)  # since True is no number of hands, although it equals 1
def _table_length(game: str, seats: int, /, **options: Value) -> Length:
    rules = catalog.rules_for(game)
    return rules(seats, read_options(game, rules.declared.options, options), "").length()


def _default_seats(rules: type[Rules], entrants: int) -> int:
    """The ladder's number of seats, unless more than two entrants can have one seat each."""
    seat_each = entrants > 2 and entrants in rules.seat_counts and rules.ladder.seats > 1
    return entrants if seat_each and not rules.teams else rules.ladder.seats
