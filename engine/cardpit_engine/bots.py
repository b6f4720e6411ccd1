"""What a bot is, and what it is told."""

from dataclasses import InitVar, dataclass, fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from cardpit_engine.chance import new_seed
from cardpit_engine.events import Event
from cardpit_engine.game import Game
from cardpit_engine.options import Value
from cardpit_engine.sampling.history import Cursor, written_out

if TYPE_CHECKING:
    from cardpit_engine.sampling.sampler import Sampler


@dataclass(kw_only=True)
class Turn:
    """Everything that a seat knows when it has to move."""

    game: str
    options: dict[str, Value]
    seats: int
    seat: int
    moves: list[str]
    """The legal moves; never empty."""
    ranges: dict[str, range]
    """Verbs that take any amount in a range, of which `moves` lists only a few."""
    hand: list[str]
    zones: dict[str, list[str]]
    """Every zone's cards, bottom first, with `??` for hidden ones."""
    facts: dict[str, Any]
    events: list[Event]
    """What this seat saw since its last turn."""
    clock: float
    """This table's remaining CPU seconds."""
    # Not a field, so that it stays out of `==`, `repr` and `asdict`.
    _cursor: InitVar[Cursor | None] = None

    def __post_init__(self, _cursor: Cursor | None) -> None:
        vars(self)["_cursor"] = _cursor

    def sample(self) -> Game:
        """A game that this seat cannot tell from the real one, with the unknown cards guessed.

        Each call guesses anew, and the table's rng seed repeats the guesses.
        """
        return Game(self._sampler.table())

    @cached_property
    def _sampler(self) -> "Sampler":
        from cardpit_engine.sampling.sampler import Sampler

        return Sampler(self, vars(self)["_cursor"] or written_out(self.events, new_seed()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles are plain turns, whatever kind the original was."""
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return object.__new__, (Turn,), state | {"_cursor": vars(self)["_cursor"]}


@dataclass(kw_only=True)
class Result:
    """How a table ended, and what the seat saw after its last turn."""

    scores: list[int]
    capped: bool
    events: list[Event]


class Bot:
    """Subclass this and write `act`. Each table gets an instance of its own."""

    rng: Random
    """Seeded for each table, so that a match can be repeated. Usable in `__init__`."""

    def __new__(cls, *args: object, **kwargs: object) -> Any:
        bot = super().__new__(cls)
        bot.rng = Random()
        return bot

    def act(self, turn: Turn) -> str:
        """Return a move: one of `turn.moves`, or a verb with an amount from `turn.ranges`."""
        raise NotImplementedError(f"{type(self).__name__} needs an act(self, turn) method")

    def end(self, result: Result) -> None:
        """Called once, when the table has ended."""


class RandomBot(Bot):
    """The house bot `random`."""

    def act(self, turn: Turn) -> str:
        return self.rng.choice(turn.moves)


def new_bot(kind: type[Bot], seed: str) -> Bot:
    """A bot for one table, whose generator is seeded before its `__init__` runs."""
    bot: Bot = kind.__new__(kind)
    bot.rng.seed(seed)
    kind.__init__(bot)
    return bot
