"""One table, hand or board from a file, in the same shape whatever the file's format."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cardpit_engine.errors import BadRecord
from cardpit_engine.matches.records import RecordLine


@dataclass
class PlayedTable:
    """`events` are as a record stores them, with `??` for a card that the file does not give.

    They go as far as the play was sound. With no `index`, the `error` is about the whole file.
    """

    index: int | None
    error: str | None = None
    game: str | None = None
    players: list[str] = field(default_factory=list)
    events: list[RecordLine] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)
    note: str | None = None  # what the file leaves out, where that is no mistake
    seat_labels: tuple[str, ...] = ()  # where seats are not known by their numbers
    scale: int = 1  # the events' chips to one unit of the file's money


@contextmanager
def reading_fields() -> Iterator[None]:
    """Turns what Python raises on meeting JSON of the wrong shape into a BadRecord."""
    try:
        yield
    except BadRecord:
        raise
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise BadRecord("a field of the record is missing or has the wrong type") from None


def deals(events: list[RecordLine]) -> Iterator[list[RecordLine]]:
    """A table's events, cut before each deal."""
    starts = [at for at, event in enumerate(events) if event["kind"] == "deal"]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        yield events[start:end]
