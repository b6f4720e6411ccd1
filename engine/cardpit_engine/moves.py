"""Moves: text such as `play Qs`, written and read through the verbs that a game declares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from operator import call
from typing import Any, Literal, NamedTuple, TypeVar

from cardpit_engine import cards
from cardpit_engine.events import LogEntry, seldom_repeats
from cardpit_engine.values import Values, each_card, each_rank
from cardpit_engine.zones import EVERYBODY, MAX_SEATS, NOBODY

K = TypeVar("K")
V = TypeVar("V")

# A move that is ready to be made: its log entry, the rules' handler, and the handler's arguments.
Step = tuple[LogEntry, Callable[..., None], tuple[Any, ...]]

_CACHE_LIMIT = 4096
_ASCII = bytes(range(128))


@dataclass(frozen=True)
class Argument:
    """One argument of a verb. `read` gets lower-case text and raises ValueError with a reason.

    An argument that is `many` comes last and reads all the remaining words. `values` are the words
    that it can be in a listed move. An amount of chips has none.
    """

    label: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str
    many: bool = False
    values: Values | None = None


def number(label: str, values: Values | None = None) -> Argument:
    """An argument that is a whole number. `label` names it in the verb's usage."""
    return Argument(label, _parse_whole_number, values=values)


def word(label: str, values: Values | None = None) -> Argument:
    """An argument that is any one word. `label` names it in the verb's usage."""
    return Argument(label, str, values=values)


def _parse_whole_number(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and len(typed) <= 18):
        raise ValueError(f"{typed!r} is not a whole number")
    return int(typed)


A_CARD = Argument("CARD", cards.card, cards.TEXT.__getitem__, values=each_card)
A_RANK = Argument("RANK", cards.rank, cards.RANK_TEXT.__getitem__, values=each_rank)
SOME_CARDS = Argument(
    "CARD...",
    lambda typed: tuple(sorted(cards.cards(typed))),
    lambda chosen: cards.text(sorted(chosen)),
    many=True,
    values=each_card,
)


class Verb:
    """A kind of move. Call it to write one: `PLAY(card)` is `"play Qs"`.

    `PLAY.each(cards)` lists a move for each card, and `PASS.any_of(hand, 3)` for each three.

    `others_see` is what other seats and spectators learn: the `move`, only the `verb` with its
    cards masked, or `nothing`. By default it is the move, which must then name no card that stays
    hidden. Say `"move"` outright to allow that. Trailing arguments may be left out.
    """

    def __init__(
        self,
        name: str,
        *arguments: Argument,
        doc: str,
        others_see: Literal["move", "verb", "nothing"] | None = None,
    ) -> None:
        if others_see not in (None, "move", "verb", "nothing"):
            raise ValueError(f'`others_see` is "move", "verb" or "nothing", and not {others_see!r}')
        self.may_name_hidden_cards, others_see = others_see == "move", others_see or "move"
        self.name, self.arguments, self.doc, self.others_see = name, arguments, doc, others_see
        self.usage = " ".join([name, *(argument.label for argument in arguments)])
        # Besides the mover: who learns of the move, and who sees its cards.
        self.audience = NOBODY if others_see == "nothing" else EVERYBODY
        self.seen = EVERYBODY if others_see == "move" else NOBODY
        self._readers = [argument.read for argument in arguments]
        self._takes_only_many = len(arguments) == 1 and arguments[0].many
        self._by_values: dict[tuple[Any, ...], str] = {}
        self._by_value: dict[Any, str] = {}

    def __call__(self, *values: Any) -> str:
        return self._by_values.get(values) or _store(self._by_values, values, self._write(*values))

    def each(self, values: Iterable[Any]) -> list[str]:
        """Returns a move for each of the values, for a verb with one argument."""
        cached = self._by_value
        return [cached.get(value) or _store(cached, value, self._write(value)) for value in values]

    def any_of(self, hand: Sequence[cards.Card], count: int) -> list[str]:
        """Returns a move for each choice of `count` cards from a sorted hand without duplicates."""
        template = _choices_template(self.name, len(hand), count)
        letters = cards.encoded(hand).replace(b" ", b"")
        if not template:
            return []
        return template.translate(_ASCII + letters.ljust(128)).decode().split("\n")

    def read(self, words: list[str]) -> tuple[Any, ...]:
        """Parses the words after the verb into its arguments. Raises ValueError."""
        if self._takes_only_many:
            return (self._readers[0](" ".join(words)),)
        if self.arguments and self.arguments[-1].many and len(words) >= len(self.arguments) - 1:
            last = len(self.arguments) - 1
            words = [*words[:last], " ".join(words[last:])]
        if len(words) > len(self.arguments):
            raise ValueError(f"write it as `{self.usage}`")
        return tuple(map(call, self._readers, words))

    def _write(self, *values: Any) -> str:
        words = [kind.write(value) for kind, value in zip(self.arguments, values, strict=False)]
        return " ".join([self.name, *filter(None, words)])


@cache
def _choices_template(verb: str, held: int, count: int) -> bytes:
    """The text of every choice of `count` cards from a hand of `held`, with one move on a line.

    Bytes from 128 up stand for the hand's letters, so one `translate` fills in any hand.
    """
    placeholders = [bytes([128 + 2 * position, 129 + 2 * position]) for position in range(held)]
    choices = combinations(placeholders, count)
    return b"\n".join(b" ".join([verb.encode(), *chosen]) for chosen in choices)


def _store(cached: dict[K, V], key: K, value: V) -> V:
    """Caches a value and returns it. A cache that is full is emptied first."""
    if len(cached) > _CACHE_LIMIT:
        cached.clear()
    cached[key] = value
    return value


class Move(NamedTuple):
    """A parsed move. `text` is its canonical spelling."""

    verb: Verb
    args: tuple[Any, ...]
    text: str

    def entry(self, seat: int) -> LogEntry:
        """The log entry for this move, when `seat` makes it."""
        verb, own = self.verb, 1 << seat
        return "move", verb.audience | own, verb.seen | own, seat, self.text, (), "", "", None, ""


class Notation(dict[str, Move]):
    """Parses and caches one game's moves: `notation["PLAY 10d"]`. Raises ValueError."""

    __slots__ = ("_rules", "steps", "verbs")

    def __init__(self, verbs: Iterable[Verb], rules: type) -> None:
        self.verbs, self._rules = {verb.name: verb for verb in verbs}, rules
        self.steps: list[dict[str, Step]] = [{} for _ in range(MAX_SEATS)]
        """For each seat, the cache of `step`, by the move's text."""

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._rules, "notation")

    def step(self, seat: int, text: str) -> Step:
        """Builds and caches the `Step` for a seat's move, given in its canonical spelling.

        All tables of the game share the cache, so it holds only plain ints and strs, and never the
        caller's own objects, such as numpy's.
        """
        seat, move = int(seat), self.listed(text)
        name = move.verb.name
        if not (handler := getattr(self._rules, f"on_{name}", None)):
            raise NotImplementedError(f"the verb `{name}` needs a method `on_{name}`")
        return _store(self.steps[seat], move.text, (move.entry(seat), handler, move.args))

    def listed(self, text: str) -> Move:
        """Parses a move that is known to have its canonical spelling, as listed moves do."""
        if text in self:
            return self[text]
        text = str.__str__(text)  # a plain str, whatever its class
        name, *words = text.lower().split()
        if not (verb := self.verbs.get(name)):
            raise LookupError(f"`{text}` is listed, but the verb `{name}` is not in `verbs`")
        move = Move(verb, verb.read(words), text)
        return move if seldom_repeats(text) else _store(self, text, move)

    def __missing__(self, typed: str) -> Move:
        name, *words = typed.lower().split() or [""]
        if name not in self.verbs:
            raise ValueError(f"a move starts with one of {', '.join(self.verbs)}")
        verb = self.verbs[name]
        args = verb.read(words)
        move = Move(verb, args, verb(*args))
        return _store(self, move.text, move) if typed == move.text else move


PICK = Verb("pick", A_CARD, doc="Add a card to your unfinished pick.", others_see="nothing")
DONE = Verb("done", doc="Finish your pick.")
