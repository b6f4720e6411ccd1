"""How a deal ended, as data: a sentence, the lines of its score, and the totals after it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from cardpit_engine.cards import TEXT, Card

YOU = "You"
_SEAT_IN_TEXT = re.compile(r"\{(\d+)\}('s)?")


@dataclass(frozen=True, slots=True)
class ScoreLine:
    """One line of a deal's score, or a group of cards that explains it."""

    seats: tuple[int, ...]
    """Whose line it is. A side lists both partners, and the house's line lists nobody."""
    label: str
    points: int | None = None
    """What it adds to each of those seats' totals. None if it only shows cards."""
    cards: tuple[str, ...] = ()
    """The cards that it is about. Everybody has seen them."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Why a deal ended as it did. The event `outcome` carries it."""

    text: str
    """As players would say it. `{2}` stands for seat 2: see `describe`."""
    lines: tuple[ScoreLine, ...]
    totals: tuple[int, ...]
    """Each seat's running total after the deal, as players count it: penalties are positive."""

    def describe(self, names: Sequence[str] | None = None) -> str:
        """Returns the text with a name for each seat. By default they are "Seat 1", "Seat 2"…

        >>> Outcome("{1} took {0}'s queen", (), (0, 13)).describe(["You", "basic"])
        'basic took your queen'
        """
        return with_names(self.text, names or [f"Seat {n + 1}" for n in range(len(self.totals))])

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        lines = [
            ScoreLine(tuple(one["seats"]), one["label"], one["points"], tuple(one["cards"]))
            for one in fields["lines"]
        ]
        return cls(fields["text"], tuple(lines), tuple(fields["totals"]))

    def as_json(self) -> dict[str, Any]:
        lines = [
            {"seats": [*one.seats], "label": one.label, "points": one.points, "cards": [*one.cards]}
            for one in self.lines
        ]
        return {"text": self.text, "lines": lines, "totals": [*self.totals]}


Explanation = tuple[str, Iterable[ScoreLine]]


class RepeatedLines(tuple[ScoreLine, ...]):
    """Lines that a game has cached, as many deals end with them. Their encodings are cached too."""

    __slots__ = ()
    __hash__ = object.__hash__  # far quicker than hashing each line


class Report:
    """What a table's log keeps of a deal's end. It is put into words when it is first read."""

    __slots__ = ("_explanation", "_facts", "totals")

    def __init__(
        self,
        explain: Callable[[], Explanation],
        totals: Sequence[int],
        facts: Callable[[], Sequence[Any]] | None = None,
    ) -> None:
        self.totals, self._facts = tuple(totals), facts
        # The function, until its result takes its place.
        self._explanation: Callable[[], Explanation] | tuple[str, tuple[ScoreLine, ...]] = explain

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        """A report of a stored outcome, without its facts."""
        return cls(lambda: (outcome.text, outcome.lines), outcome.totals)

    def put_into_words(self) -> tuple[str, tuple[ScoreLine, ...]]:
        """Returns the outcome's text and lines, and keeps them."""
        if not isinstance(explanation := self._explanation, tuple):
            text, lines = explanation()
            explanation = text, lines if type(lines) is RepeatedLines else tuple(lines)
            self._explanation = explanation
        return explanation

    @property
    def outcome(self) -> Outcome:
        text, lines = self.put_into_words()
        return Outcome(text, tuple(lines), self.totals)

    @property
    def facts(self) -> list[Any]:
        """The value of each declared fact at that moment, with tuples turned into lists."""
        assert self._facts is not None, "only a recorded table keeps them"
        return [[*value] if type(value) is tuple else value for value in self._facts()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.outcome == other.outcome

    def __hash__(self) -> int:
        return hash(self.totals)


def line(
    seats: int | Iterable[int], label: str, points: int | None = None, cards: Iterable[Card] = ()
) -> ScoreLine:
    """Makes a `ScoreLine` from a seat or a side, and from cards as the rules hold them."""
    side = (seats,) if isinstance(seats, int) else tuple(sorted(seats))
    if faces := cards != () and tuple([TEXT[card] for card in cards]):
        return ScoreLine(side, label, points, faces)
    return _line_without_cards(label, points, *side)


@lru_cache(4096, typed=True)
def _line_without_cards(label: str, points: int | None, *side: int) -> ScoreLine:
    return ScoreLine(side, label, points)


@lru_cache(1024, typed=True)
def who(*seats: int) -> str:
    """Stands for these seats in an outcome's text, or in a line's label.

    >>> who(0, 2, 3)
    '{0}, {2} and {3}'
    """
    *others, last = [f"{{{seat}}}" for seat in seats]
    return f"{', '.join(others)} and {last}" if others else last


def with_names(text: str, names: Sequence[str]) -> str:
    """Puts each seat's name in its place. The name "You" is spelt as its place requires."""

    def name(found: re.Match[str]) -> str:
        called, possessive = names[int(found[1])], found[2] or ""
        if called != YOU:
            return called + possessive
        word = "Your" if possessive else YOU
        return word if text[: found.start()][-2:] in ("", ". ") else word.lower()

    return _SEAT_IN_TEXT.sub(name, text)
