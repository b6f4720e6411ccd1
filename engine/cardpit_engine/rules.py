"""The contract that every game fulfils.

A game is a state machine over declared zones and facts, and keeps nothing else. Every secret is a
card in a zone, and every fact is public. That is why cloning, views, events and records can be
written once for all games.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from cardpit_engine import chance
from cardpit_engine.cards import PACK, TEXT, Card
from cardpit_engine.declarations import Declared, collect
from cardpit_engine.errors import BadSetup
from cardpit_engine.events import Event
from cardpit_engine.facts import fact
from cardpit_engine.moves import PICK, Move, Notation, Verb
from cardpit_engine.options import Value
from cardpit_engine.table import CORE_STATE, Table
from cardpit_engine.zones import MOST_SEATS, Zone, copy_zones, zone

if TYPE_CHECKING:
    from cardpit_engine.sampling.tracker import Tracker

# By the number of seats, and then by the first of them: every seat in playing order.
CLOCKWISE = [
    [(*range(first, seats), *range(first)) for first in range(seats)]
    for seats in range(MOST_SEATS + 1)
]


@dataclass(frozen=True)
class Ladder:
    """A game's usual match: `deals` deal sets, sized so that house bots need about two seconds."""

    seats: int
    deals: int
    options: Mapping[str, Value] = field(default_factory=dict)


class Rules(Table):
    """Subclass this, or a family's base, to write a game.

    After a move, the table calls `on_<verb>(seat, *arguments)`; after a tick, `resolve`. Each
    leaves the table asking somebody (`ask`, `ask_together`) or ends it (`finish`).
    """

    id: ClassVar[str]
    version: ClassVar[int] = 1  # raised whenever the same seed and moves give another record
    name: ClassVar[str]
    family: ClassVar[str]
    summary: ClassVar[str]
    unit: ClassVar[str]  # of the scores: "chips"
    seat_counts: ClassVar[range]
    default_seats: ClassVar[int]
    teams: ClassVar[bool] = False  # even seats against odd ones
    luck: ClassVar[bool] = False  # no choice matters
    ladder: ClassVar[Ladder]
    verbs: ClassVar[tuple[Verb, ...]] = ()
    announcements: ClassVar[Mapping[str, str]] = {}  # event kinds of its own, with their meaning

    declared: ClassVar[Declared]
    notation: ClassVar[Notation]

    picked: tuple[Card, ...]  # the asked seat's unfinished pick, which only it sees

    stock = zone("The undealt cards.")
    asked: tuple[int, ...] = fact((), "The seats asked in this step.")
    tick = fact(False, "Whether they answer together, without seeing each other's moves.")
    dealer = fact(0, "The dealer's seat.")
    deal_count = fact(0, "Deals begun so far, this one included.")

    # What a game writes

    def pack(self) -> Sequence[Card]:
        """The cards in play, always in the same order."""
        return PACK

    def check_options(self) -> None:
        """Raise BadSetup if the options do not go together."""

    def start(self) -> None:
        """Begin the first deal."""
        raise NotImplementedError

    def moves(self, seat: int) -> list[str]:
        """An asked seat's legal moves: 1 to 500, all different. Changes nothing."""
        raise NotImplementedError

    def ranges(self, seat: int) -> dict[str, range]:
        """Verbs that take any number in a range, of which `moves` lists only a few."""
        return {}

    def resolve(self, answers: Mapping[int, Move]) -> None:
        """Apply a tick. The answers are in seat order, whichever came first."""
        raise NotImplementedError

    def why_not(self, seat: int, move: Move) -> str | None:
        """The rule that an illegal move breaks, using only what the seat can see."""
        return None

    def scores(self) -> list[int]:
        """One a seat, higher is better; from public facts, so that it can be read at any time."""
        raise NotImplementedError

    def deduce(self, event: Event, known: "Tracker") -> None:
        """For samples: tell `known` what the event, by the rules, gives away about hidden cards.

        This table has the facts of a later point in the same deal, and no cards.
        """

    def misplaced(self) -> list[tuple[str, Card]]:
        """For samples: each hidden card that the rules would not leave in its zone, by name."""
        return []

    # What a game calls

    def ask(self, seat: int) -> None:
        self.asked, self.tick = (seat,), False

    def ask_together(self, seats: Iterable[int]) -> None:
        """Open a tick. Who is asked must follow from public facts."""
        self.asked, self.tick = tuple(sorted(seats)), True

    def finish(self, *, capped: bool = False) -> None:
        self.asked, self.tick, self.capped = (), False, capped

    def new_deal(self) -> None:
        """Gather every card into the stock and shuffle. Deal 7 is the same whatever came before."""
        for place in self.zones:
            place.clear()
            place.audience, place.down = self._audiences[place.name], 0
        self.deal_count += 1
        self.draws = 0
        self.stock.extend(chance.shuffled(self.seed, f"deal/{self.deal_count}", self.pack()))
        if self.stacked:
            self._stack()
        self.announce("deal", None, self.deal_count)

    def left_of(self, seat: int) -> int:
        return (seat + 1) % self.seats

    def clockwise(self, first: int) -> list[int]:
        """Every seat in playing order, starting with `first`."""
        return [*CLOCKWISE[self.seats][first % self.seats]]

    @property
    def eldest(self) -> int:
        return (self.dealer + 1) % self.seats

    def pick_moves(self, source: Zone) -> list[str]:
        """For a choice too wide to list whole: one `pick` for each card not yet picked."""
        left = list(source)
        for card in self.picked:
            left.remove(card)
        return PICK.each(dict.fromkeys(left))

    def on_pick(self, seat: int, card: Card) -> None:
        self.picked += (card,)

    def take_picks(self) -> tuple[Card, ...]:
        """End the pick and return its cards, which have not moved yet."""
        cards, self.picked = self.picked, ()
        return cards

    # What the core calls

    def __init_subclass__(cls) -> None:
        cls.declared = collect(cls, CORE_STATE)
        cls.notation = Notation(cls.verbs, cls)

    def __init__(
        self, seats: int, options: Mapping[str, Value], seed: str, stacked: Sequence[Card] = ()
    ) -> None:
        """Lay out an empty table. `stacked` are the top cards of the first shuffle."""
        self.seats, self.seed, self.options = seats, seed, options
        self.stacked = tuple(stacked)
        self.picked = ()
        self.log, self.zones, self.draws, self.capped = [], [], 0, False
        for name, value in options.items():
            setattr(self, name, value)
        self.check_options()
        for name, known in self.declared.facts.items():
            initial = [known.initial] * seats if known.per_seat else known.initial
            setattr(self, name, initial.copy() if isinstance(initial, list) else initial)
        self._groups: dict[str, int | slice] = {}  # where each declaration lies in `zones`
        for name, spec in self.declared.zones.items():
            first = len(self.zones)
            for index, suffix in enumerate(spec.suffixes(self) if spec.suffixes else [""]):
                self.zones.append(spec.make(f"{name}{suffix}", index))
            self._groups[name] = slice(first, len(self.zones)) if spec.suffixes else first
            setattr(self, name, self.zones[self._groups[name]])
        self._audiences = {place.name: place.audience for place in self.zones}  # as a deal begins
        self.dealer = chance.below(seed, "dealer", seats)

    def facts(self) -> dict[str, Any]:
        """A copy of every fact, with sequences as lists, just as it crosses the wire."""
        return {
            name: [*value] if type(value := getattr(self, name)) in _SEQUENCES else value
            for name in self.declared.facts
        }

    def faces(self, viewer: int) -> dict[str, list[str]]:
        """Every zone as one viewer sees it."""
        seen = {place.name: place.faces(viewer) if place else [] for place in self.zones}
        if PICK.name in self.notation.verbs:
            picking = self.picked and viewer & 1 << self.asked[0]
            seen["picked"] = [TEXT[card] for card in self.picked] if picking else []
        return seen

    def clone(self) -> Self:
        """An independent table with the same seed and an empty log."""
        other = object.__new__(type(self))
        other.seats, other.seed, other.options = self.seats, self.seed, self.options
        other.draws, other.stacked, other.picked = self.draws, self.stacked, self.picked
        other.capped, other._audiences, other._groups = self.capped, self._audiences, self._groups
        other.log, other.zones = [], copy_zones(self.zones)
        for name in self.options:
            setattr(other, name, getattr(self, name))
        for name in self.declared.facts:
            value = getattr(self, name)
            setattr(other, name, value.copy() if type(value) is list else value)
        for name, where in self._groups.items():
            setattr(other, name, other.zones[where])
        return other

    def _stack(self) -> None:
        for card in self.stacked:
            if card not in self.stock:
                have = self.pack().count(card)
                raise BadSetup(f"cards names {TEXT[card]} too often: {self.id}'s pack has {have}")
            self.stock.remove(card)
        self.stock += reversed(self.stacked)
        self.stacked = ()


_SEQUENCES = {list, tuple}
Rules.declared = collect(Rules, CORE_STATE)
