"""A match's result: each entrant's score, place and fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

FaultKind = Literal["illegal_move", "crash", "timeout", "memory", "protocol"]


@dataclass(frozen=True)
class Fault:
    """What a bot did wrong. `table` and `turn` are None if it was not at a table yet.

    `table` indexes the match's record, and `turn` counts that seat's decisions there, from 0.
    `detail` may quote the bot, so it is for the bot's owner alone.
    """

    kind: FaultKind
    detail: str
    table: int | None = None
    turn: int | None = None


@dataclass(frozen=True)
class EntrantResult:
    """One entrant's total and its place, from 1. A faulty entrant has no score."""

    name: str
    score: int | None
    place: int
    fault: Fault | None = None


@dataclass(frozen=True)
class MatchResult:
    """A whole match's result, with the entrants in the order they were given.

    `capped` counts the tables that a limit on deals, turns or moves ended.
    """

    entrants: tuple[EntrantResult, ...]
    decisions: int
    tables: int
    capped: int

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        entrants = tuple(
            EntrantResult(e["name"], e["score"], e["place"], e["fault"] and Fault(**e["fault"]))
            for e in data["entrants"]
        )
        return cls(entrants, data["decisions"], data["tables"], data["capped"])


def places(scores: Sequence[int | None]) -> list[int]:
    """Places from 1. Equal scores share a place, and entrants without a score share the last.

    >>> places([5, None, 9, 5])
    [2, 4, 1, 2]
    """
    scored = [score for score in scores if score is not None]
    return [1 + sum(mine is None or other > mine for other in scored) for mine in scores]
