"""`Rules`, the base class of every game.

A game is a state machine over declared zones and facts, and keeps nothing else. Every secret is a
card in a zone, and every fact is public. That is why cloning, views, events and records can be
written once for all games.
"""

import marshal
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self

from cardpit_engine import chance
from cardpit_engine.cards import PACK, TEXT, Card
from cardpit_engine.declarations import Declared, collect
from cardpit_engine.errors import BadSetup
from cardpit_engine.events import Event
from cardpit_engine.facts import fact
from cardpit_engine.lengths import Length
from cardpit_engine.moves import PICK, Move, Notation, Verb
from cardpit_engine.options import Value
from cardpit_engine.outcomes import Explanation, Report, ScoreLine
from cardpit_engine.table import CORE_STATE, Table
from cardpit_engine.values import each_seat
from cardpit_engine.zones import EVERYBODY, MAX_SEATS, Zone, copy_zones, zone

if TYPE_CHECKING:
    from cardpit_engine.sampling.tracker import Tracker

# CLOCKWISE[seats][first] is every seat in playing order, starting with `first`.
CLOCKWISE = [
    [(*range(first, seats), *range(first)) for first in range(seats)]
    for seats in range(MAX_SEATS + 1)
]


@dataclass(frozen=True)
class Ladder:
    """The set-up of a game's matches on the ladder, which is also the default for other matches.

    `deals` is the number of deal sets, chosen so that house bots need about two seconds.
    """

    seats: int
    deals: int
    options: Mapping[str, Value] = field(default_factory=dict)


class Rules(Table):
    """A game's rules, as a class, and one table of that game, as an instance.

    To write a game, subclass this or a family's base: docs/adding-a-game.md shows how. A move calls
    `on_<verb>(seat, *arguments)`. A tick, in which several seats answer at once, calls `resolve`.
    Each asks somebody (`ask`, `ask_together`) or ends the table (`finish`). If it does neither, the
    same seats are asked again.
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
    low_wins: ClassVar[bool] = False  # its running totals are penalties
    luck: ClassVar[bool] = False  # no choice matters
    ladder: ClassVar[Ladder]
    verbs: ClassVar[tuple[Verb, ...]] = ()
    announcements: ClassVar[Mapping[str, str]] = {}  # event kinds of its own, with their meaning

    declared: ClassVar[Declared]
    notation: ClassVar[Notation]
    read_facts: ClassVar["attrgetter[tuple[Any, ...]]"]  # every fact's value, in declared order

    picked: tuple[Card, ...]  # the asked seat's unfinished pick, which only it sees
    # Keeps the facts of an outcome's moment, which only records need, and returns their reader.
    keep_facts: Callable[["Rules"], Callable[[], Sequence[Any]]] | None
    # `chance.shuffled_pack`, unless a referee has put its cache of that here.
    shuffled_pack: Callable[[str, int, Sequence[Card]], Sequence[Card]]

    stock = zone("The undealt cards.")
    asked: tuple[int, ...] = fact((), "The seats asked in this step.", values=each_seat)
    tick = fact(False, "Whether they answer together, without seeing each other's moves.")
    dealer = fact(0, "The dealer's seat.", values=each_seat)
    deal_count = fact(0, "Deals begun so far, this one included.")

    # Methods that a game overrides

    def pack(self) -> Sequence[Card]:
        """The cards in play, always in the same order."""
        return PACK

    def check_options(self) -> None:
        """Raises BadSetup if the options do not go together."""

    def start(self) -> None:
        """Begins the first deal."""
        raise NotImplementedError

    def moves(self, seat: int) -> list[str]:
        """Returns an asked seat's legal moves: 1 to 500, all different. It must change nothing."""
        raise NotImplementedError

    def ranges(self, seat: int) -> dict[str, range]:
        """Returns the amounts allowed for each verb that takes a range. `moves` lists a few."""
        return {}

    def resolve(self, answers: Mapping[int, Move]) -> None:
        """Applies a tick's `Move` of each seat. They are in seat order, however they came in."""
        raise NotImplementedError

    def why_not(self, seat: int, move: Move) -> str | None:
        """Explains why a move is illegal, using only what the seat can see.

        With None, the error lists the legal moves instead.
        """
        return None

    def scores(self) -> list[int]:
        """Returns each seat's score. Higher is better.

        It must use only public facts, since it can be read at any time.
        """
        raise NotImplementedError

    def running_totals(self) -> Sequence[int]:
        """Returns each seat's total as players count it, which the lines of outcomes add up to.

        By default it is the fact `totals`, or else the scores, negated if `low_wins`.
        """
        totals: list[int] | None = getattr(self, "totals", None)
        if totals:
            return totals
        return [-score for score in self.scores()] if self.low_wins else self.scores()

    def outcome_number(self) -> int:
        """Returns this deal's number, as its outcome has it. One shoe lasts for many deals."""
        return self.deal_count

    def abandon(self) -> None:
        """Ends the table in the middle of a deal, because the referee has stopped it."""
        self.finish(capped=True)

    def length(self) -> Length:
        """Returns roughly how many decisions a table takes. It may use only options and `seats`.

        The arena's budget and estimates follow from it.
        """
        return Length(25, 100).repeated(self.seats)

    def deduce(self, event: Event, known: "Tracker") -> None:
        """Records in `known` what an event implies, by the rules, about hidden cards.

        `Turn.sample` calls it. This table then has the facts of a later point in the same deal, and
        no cards.
        """

    def misplaced(self) -> list[tuple[str, Card]]:
        """Lists the hidden cards that the rules would not leave where they are, as (zone, card).

        `Turn.sample` calls it, and swaps those cards for others.
        """
        return []

    # Methods that a game calls

    def ask(self, seat: int) -> None:
        """Makes it one seat's turn."""
        self.asked, self.tick = (seat,), False

    def ask_together(self, seats: Iterable[int]) -> None:
        """Starts a tick, in which the seats answer at once. Only public facts may choose them."""
        self.asked, self.tick = tuple(sorted(seats)), True

    def finish(self, *, capped: bool = False) -> None:
        """Ends the game. `capped` says that a limit on deals, turns or moves ended it."""
        self.asked, self.tick, self.capped = (), False, capped

    def report(self, text: str, lines: Iterable[ScoreLine] = ()) -> None:
        """Logs why the deal ended as it did. Every deal does so once, when it has been scored.

        The text is in the past tense, and names seats with `outcomes.who`. The lines add up to the
        change in `running_totals`. A replay draws the deal's end with the facts of this moment.
        """
        self.report_lazily(partial(_explanation, text, tuple(lines)))

    def report_lazily(self, explain: Callable[[], Explanation]) -> None:
        """Like `report`, for games whose deals take less time to play than to explain.

        `explain` is called only if somebody reads the event, so it must not read the table.
        """
        facts = self.keep_facts and self.keep_facts(self)
        report = Report(explain, self.running_totals(), facts)
        self.log.append(
            ("outcome", EVERYBODY, EVERYBODY, None, "", (), "", "", self.outcome_number(), report)
        )

    def new_deal(self) -> None:
        """Gathers every card into the stock and shuffles it.

        The order depends only on the seed and the deal's number, and never on earlier play.
        """
        audiences = self._audiences
        for place in self.zones:
            place.clear()
            place.audience, place.down = audiences[place.name], 0
        self.deal_count += 1
        self.draws = 0
        self.stock += self.shuffled_pack(self.seed, self.deal_count, self.pack())
        if self.stacked:
            self._stack_stock()
        self.announce("deal", None, self.deal_count)

    def left_of(self, seat: int) -> int:
        """The next seat in playing order."""
        return (seat + 1) % self.seats

    def clockwise(self, first: int) -> list[int]:
        """Every seat in playing order, starting with `first`."""
        return [*CLOCKWISE[self.seats][first % self.seats]]

    @property
    def eldest(self) -> int:
        """The seat on the dealer's left."""
        return (self.dealer + 1) % self.seats

    def pick_moves(self, source: Zone) -> list[str]:
        """Returns a `pick` move for each card that has not been picked yet.

        A choice of cards with too many combinations to list is made this way, one card at a time.
        """
        left = list(source)
        for card in self.picked:
            left.remove(card)
        return PICK.each(dict.fromkeys(left))

    def on_pick(self, seat: int, card: Card) -> None:
        self.picked += (card,)

    def take_picks(self) -> tuple[Card, ...]:
        """Ends the pick and returns its cards, which have not moved yet."""
        cards, self.picked = self.picked, ()
        return cards

    # Methods that the engine calls

    def __init_subclass__(cls) -> None:
        cls.declared = collect(cls, CORE_STATE)
        cls.notation = Notation(cls.verbs, cls)
        cls.read_facts = attrgetter(*cls.declared.facts)

    def __init__(
        self, seats: int, options: Mapping[str, Value], seed: str, stacked: Sequence[Card] = ()
    ) -> None:
        """Sets up a table with empty zones. `stacked` are the top cards of the first shuffle."""
        self.seats, self.seed, self.options = seats, seed, options
        self.stacked = tuple(stacked)
        self.picked, self.keep_facts, self.shuffled_pack = (), copy_facts, chance.shuffled_pack
        self.log, self.zones, self.draws, self.capped = [], [], 0, False
        for name, value in options.items():
            setattr(self, name, value)
        self.check_options()
        for name, declared in self.declared.facts.items():
            initial = [declared.initial] * seats if declared.per_seat else declared.initial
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

    def moves_and_ranges(self, seat: int) -> tuple[list[str], dict[str, range]]:
        """Both at once, for a family's base in which they share most of their work."""
        return self.moves(seat), self.ranges(seat)

    def facts(self) -> dict[str, Any]:
        """Returns a copy of every fact, with tuples turned into lists, as they are in JSON."""
        return {
            name: [*value] if type(value := getattr(self, name)) in _SEQUENCES else value
            for name in self.declared.facts
        }

    def faces(self, viewer: int) -> dict[str, list[str]]:
        """Returns every zone's cards as text, with `??` for those that the viewer cannot see."""
        seen = {place.name: place.faces(viewer) if place else [] for place in self.zones}
        if PICK.name in self.notation.verbs:
            seen["picked"] = self.picked_faces(viewer)
        return seen

    def picked_faces(self, viewer: int) -> list[str]:
        """Returns the unfinished pick as text, if it is the viewer's own."""
        picking = self.picked and viewer & 1 << self.asked[0]
        return [TEXT[card] for card in self.picked] if picking else []

    def clone(self) -> Self:
        """Returns an independent table with the same seed and an empty log."""
        other = object.__new__(type(self))
        other.seats, other.seed, other.options = self.seats, self.seed, self.options
        other.draws, other.stacked, other.picked = self.draws, self.stacked, self.picked
        other.capped, other._audiences, other._groups = self.capped, self._audiences, self._groups
        other.log, other.zones, other.keep_facts = [], copy_zones(self.zones), None
        other.shuffled_pack = chance.shuffled_pack
        for name in self.options:
            setattr(other, name, getattr(self, name))
        for name in self.declared.facts:
            value = getattr(self, name)
            setattr(other, name, value.copy() if type(value) is list else value)
        for name, where in self._groups.items():
            setattr(other, name, other.zones[where])
        return other

    def _stack_stock(self) -> None:
        """Puts the `stacked` cards on top of the stock. Raises BadSetup if the pack lacks one."""
        for card in self.stacked:
            if card not in self.stock:
                have = self.pack().count(card)
                raise BadSetup(f"cards names {TEXT[card]} too often: {self.id}'s pack has {have}")
            self.stock.remove(card)
        self.stock += reversed(self.stacked)
        self.stacked = ()


def copy_facts(table: Rules) -> Callable[[], Sequence[Any]]:
    """Copies every fact's value as it is now, and returns a function that reads the copy."""
    return partial(marshal.loads, marshal.dumps(table.read_facts(table)))  # the quickest deep copy


def _explanation(text: str, lines: Iterable[ScoreLine]) -> Explanation:
    return text, lines


_SEQUENCES = {list, tuple}
Rules.declared = collect(Rules, CORE_STATE)
