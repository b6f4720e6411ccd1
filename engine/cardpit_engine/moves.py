"""Moves: text such as `play Qs`, written and read through the verbs that a game declares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from operator import call
from typing import Any, Literal, NamedTuple, TypeVar

from cardpit_engine import cards
from cardpit_engine.events import LogEntry
from cardpit_engine.zones import EVERYBODY, MOST_SEATS, NOBODY

K = TypeVar("K")
V = TypeVar("V")

# All that it takes to make a move: its line in the log, the rules' method, and its arguments.
Step = tuple[LogEntry, Callable[..., None], tuple[Any, ...]]

_CACHE_LIMIT = 4096
_ASCII = bytes(range(128))


@dataclass(frozen=True)
class Argument:
    """One argument of a verb. `read` gets lower-case text and raises ValueError with a reason.

    An argument that is `many` comes last and reads all the remaining words.
    """

    label: str
    read: Callable[[str], Any]
    write: Callable[[Any], str] = str
    many: bool = False


def number(label: str) -> Argument:
    return Argument(label, _whole_number)


def word(label: str) -> Argument:
    return Argument(label, str)


def _whole_number(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and len(typed) <= 18):
        raise ValueError(f"{typed!r} is not a whole number")
    return int(typed)


A_CARD = Argument("CARD", cards.card, cards.TEXT.__getitem__)
A_RANK = Argument("RANK", cards.rank, cards.RANK_TEXT.__getitem__)
SOME_CARDS = Argument(
    "CARD...",
    lambda typed: tuple(sorted(cards.cards(typed))),
    lambda some: cards.text(sorted(some)),
    many=True,
)


class Verb:
    """A kind of move. Call it to write one: `PLAY(card)` is `"play Qs"`.

    `others_see` is what other seats and spectators learn: the `move`, only the `verb` with its
    cards masked, or `nothing`. Trailing arguments may be left out.
    """

    def __init__(
        self,
        name: str,
        *arguments: Argument,
        doc: str,
        others_see: Literal["move", "verb", "nothing"] = "move",
    ) -> None:
        self.name, self.arguments, self.doc, self.others_see = name, arguments, doc, others_see
        self.usage = " ".join([name, *(argument.label for argument in arguments)])
        # Besides the mover: who learns of the move, and who sees its cards.
        self.audience = NOBODY if others_see == "nothing" else EVERYBODY
        self.seen = EVERYBODY if others_see == "move" else NOBODY
        self._readers = [argument.read for argument in arguments]
        self._by_values: dict[tuple[Any, ...], str] = {}
        self._by_value: dict[Any, str] = {}

    def __call__(self, *values: Any) -> str:
        return self._by_values.get(values) or _keep(self._by_values, values, self._write(*values))

    def each(self, values: Iterable[Any]) -> list[str]:
        """One move for each value of a verb's only argument."""
        known = self._by_value
        return [known.get(value) or _keep(known, value, self._write(value)) for value in values]

    def any_of(self, hand: Sequence[cards.Card], count: int) -> list[str]:
        """One move for each choice of `count` cards from a sorted hand without twins."""
        blank = _blank_choices(self.name, len(hand), count)
        letters = "".join([cards.TEXT[card] for card in hand]).encode()
        return blank.translate(_ASCII + letters.ljust(128)).decode().split("\n") if blank else []

    def read(self, words: list[str]) -> tuple[Any, ...]:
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
def _blank_choices(verb: str, held: int, count: int) -> bytes:
    """A line for each choice, with bytes from 128 up in place of the hand's letters."""
    blanks = [bytes([128 + 2 * position, 129 + 2 * position]) for position in range(held)]
    return b"\n".join(b" ".join([verb.encode(), *some]) for some in combinations(blanks, count))


def _keep(known: dict[K, V], key: K, value: V) -> V:
    if len(known) > _CACHE_LIMIT:
        known.clear()
    known[key] = value
    return value


class Move(NamedTuple):
    """A move that has been read. `text` is its usual spelling."""

    verb: Verb
    args: tuple[Any, ...]
    text: str

    def entry(self, seat: int) -> LogEntry:
        """Its line in the table's log."""
        verb, own = self.verb, 1 << seat
        return "move", verb.audience | own, verb.seen | own, seat, self.text, (), "", "", None, ""


class Notation(dict[str, Move]):
    """Reads one game's moves: `notation["PLAY 10d"]`. Raises ValueError with a reason."""

    def __init__(self, verbs: Iterable[Verb], rules: type) -> None:
        self.verbs, self._rules = {verb.name: verb for verb in verbs}, rules
        self.steps: list[dict[str, Step]] = [{} for _ in range(MOST_SEATS)]
        """By seat, the steps that have been made before."""

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self._rules, "notation")

    def step(self, seat: int, text: str) -> Step:
        """Every game shares it, so it keeps none of the caller's objects, such as numpy's."""
        seat, move = int(seat), self.listed(text)
        handler = getattr(self._rules, f"on_{move.verb.name}")
        return _keep(self.steps[seat], move.text, (move.entry(seat), handler, move.args))

    def listed(self, text: str) -> Move:
        """A move that is known to have its usual spelling."""
        if text in self:
            return self[text]
        text = str.__str__(text)  # a plain str, whatever its class
        name, *words = text.lower().split()
        verb = self.verbs[name]
        return _keep(self, text, Move(verb, verb.read(words), text))

    def __missing__(self, typed: str) -> Move:
        name, *words = typed.lower().split() or [""]
        if name not in self.verbs:
            raise ValueError(f"a move starts with one of {', '.join(self.verbs)}")
        verb = self.verbs[name]
        args = verb.read(words)
        move = Move(verb, args, verb(*args))
        return _keep(self, move.text, move) if typed == move.text else move


PICK = Verb("pick", A_CARD, doc="Add a card to your unfinished pick.", others_see="nothing")
DONE = Verb("done", doc="Finish your pick.")
