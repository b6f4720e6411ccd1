"""The bot API: `Bot`, which authors subclass, and the `Turn` and `Result` that it is given."""

from dataclasses import InitVar, dataclass, fields
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from cardpit_engine.chance import new_seed
from cardpit_engine.events import Event
from cardpit_engine.game import Game
from cardpit_engine.options import Value
from cardpit_engine.sampling.history import Cursor, cursor_after

if TYPE_CHECKING:
    from cardpit_engine.sampling.sampler import Sampler


@dataclass(kw_only=True)
class Turn:
    """Everything that a seat knows when it has to move. `Bot.act` gets one for each decision.

    Cards and moves are text, such as `"Qs"` and `"play Qs"`.
    """

    game: str
    """The game's id, such as `"hearts"`."""
    options: dict[str, Value]
    """Every option's value, defaults included."""
    seats: int
    """The number of seats at the table."""
    seat: int
    """The seat that has to move, counted from 0."""
    moves: list[str]
    """The legal moves; never empty."""
    ranges: dict[str, range]
    """Verbs that take any amount in a range, of which `moves` lists only a few."""
    hand: list[str]
    """This seat's hand. Empty in a game that has no hands."""
    zones: dict[str, list[str]]
    """Every zone's cards, bottom first, with `??` for hidden ones."""
    facts: dict[str, Any]
    """The public state other than cards, by name. The game's rules page lists the facts."""
    events: list[Event]
    """What this seat saw since its last turn."""
    clock: float
    """The CPU seconds that the bot has left at this table."""
    # Not a field, so that it stays out of `==`, `repr` and `asdict`.
    _cursor: InitVar[Cursor | None] = None

    def __post_init__(self, _cursor: Cursor | None) -> None:
        vars(self)["_cursor"] = _cursor

    def sample(self) -> Game:
        """Returns a `Game` that fits all that this seat has seen, with hidden cards guessed.

        Each call makes a new guess. The guesses follow from the table's rng seed, so a match can be
        repeated.
        """
        return Game(self._sampler.table())

    @cached_property
    def _sampler(self) -> "Sampler":
        from cardpit_engine.sampling.sampler import Sampler

        return Sampler(self, vars(self)["_cursor"] or cursor_after(self.events, new_seed()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles as a plain `Turn`, even from a subclass that decodes lazily."""
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return object.__new__, (Turn,), state | {"_cursor": vars(self)["_cursor"]}


@dataclass(kw_only=True)
class Result:
    """How a table ended. `Bot.end` gets it."""

    scores: list[int]
    """Each seat's final score. Higher is better."""
    capped: bool
    """Whether a limit on deals, turns or moves ended the game."""
    events: list[Event]
    """What this seat saw after its last turn."""


class Bot:
    """The base class of every Python bot: subclass it and write `act`.

    Each table gets a new instance, so attributes can hold what the bot remembers about that table.
    """

    rng: Random
    """Seeded for each table, so that a match can be repeated. Usable in `__init__`."""

    def __new__(cls, *args: object, **kwargs: object) -> Any:
        bot = super().__new__(cls)
        bot.rng = Random()
        return bot

    def act(self, turn: Turn) -> str:
        """Returns a move: one of `turn.moves`, or a verb with an amount from `turn.ranges`."""
        raise NotImplementedError(f"{type(self).__name__} needs an act(self, turn) method")

    def end(self, result: Result) -> None:
        """Called once, when the table has ended. Overriding it is optional."""


class RandomBot(Bot):
    """The house bot `random`, which picks any listed move."""

    def act(self, turn: Turn) -> str:
        return self.rng.choice(turn.moves)


def new_bot(bot_class: type[Bot], seed: str) -> Bot:
    """Creates a bot for one table, seeding its `rng` before its `__init__` runs."""
    bot: Bot = bot_class.__new__(bot_class)
    bot.rng.seed(seed)
    bot_class.__init__(bot)
    return bot
