"""The formats, and what an organiser may choose in each."""

from dataclasses import dataclass, fields

from cardpit_engine.errors import BadSetup
from cardpit_engine.rules import Rules

# Each kind, with the settings that apply to it.
KINDS = {
    "single_elimination": ("third_place",),
    "double_elimination": ("reset_final",),
    "round_robin": ("knockout", "third_place"),
    "swiss": ("rounds", "knockout", "third_place"),
    "heats": ("table_size", "advance"),
}
MOST_ROUNDS = 32
LARGEST_SOLO_HEAT = 16


@dataclass(frozen=True)
class Format:
    """Raises BadSetup if its settings do not go together."""

    kind: str
    third_place: bool = False
    """The beaten semi-finalists play for third."""
    reset_final: bool = True
    """The final is played again if it is the first loss for the winners' champion."""
    rounds: int | None = None
    """Of a Swiss. By default, as many as a knockout of the same field would take."""
    knockout: int = 0
    """So many of the best go on to a single elimination."""
    table_size: int = 4
    advance: int = 2
    """From each heat."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise BadSetup(f"there is no format {self.kind!r}; the formats are {', '.join(KINDS)}")
        takes = KINDS[self.kind]
        for setting in fields(self)[1:]:
            if setting.name not in takes and getattr(self, setting.name) != setting.default:
                raise BadSetup(f"{self.kind} has no {setting.name}; it has {', '.join(takes)}")
        if self.rounds is not None and not 1 <= self.rounds <= MOST_ROUNDS:
            raise BadSetup(f"a Swiss has 1 to {MOST_ROUNDS} rounds, not {self.rounds}")
        if self.knockout < 0 or self.knockout == 1:
            raise BadSetup("a knockout takes at least 2 entrants; 0 means none")
        if self.third_place and "knockout" in takes and not self.knockout:
            raise BadSetup("third_place needs a knockout")
        if not 1 <= self.advance < self.table_size:
            raise BadSetup("from each heat at least one must advance, and fewer than table_size")

    def check_game(self, rules: type[Rules]) -> None:
        """Two entrants can meet in any game, but a heat needs room for several."""
        if self.kind != "heats":
            return
        if not (sizes := heat_sizes(rules)):
            raise BadSetup(f"heats need a solo game or three independent seats; not {rules.id}")
        if self.table_size not in sizes:
            span = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
            raise BadSetup(f"a heat of {rules.id} takes {span} entrants, not {self.table_size}")

    def swiss_rounds(self, field: int) -> int:
        """Never more than it takes for everyone to meet."""
        return min(self.rounds or (field - 1).bit_length(), field - 1 + field % 2)


def heat_sizes(rules: type[Rules]) -> range:
    if rules.ladder.seats == 1:
        return range(2, LARGEST_SOLO_HEAT + 1)
    return range(0) if rules.teams else range(max(rules.seat_counts[0], 3), rules.seat_counts.stop)
