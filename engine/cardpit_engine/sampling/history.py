"""A seat's earlier events, kept unread until its bot asks for a sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardpit_engine.events import Event

if TYPE_CHECKING:
    from cardpit_engine.sampling.tracker import Tracker


class EventHistory:
    """What one seat has been told at one table, in whatever form is cheapest to keep.

    `read(start, stop)` gives the events between two marks. The first mark is 0.
    """

    def __init__(self, read: Callable[[int, int], Sequence[Event]], rng_seed: str) -> None:
        self.read, self.rng_seed = read, rng_seed
        # How far the events have been followed, so that each turn pays only for its own.
        self.followed: tuple[int, Tracker] | None = None


@dataclass(slots=True)
class Cursor:
    """One turn's place in a diary."""

    diary: EventHistory
    mark: int
    decision: int  # how many the seat had made before
    samples: int = 0  # taken from this turn so far

    def next_seed(self) -> str:
        """Never depends on how many samples other turns took, which a clock may have decided."""
        self.samples += 1
        return f"{self.diary.rng_seed}/sample/{self.decision}/{self.samples}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy holds only this deal's events as the seat saw them, whatever the diary reads."""
        events = this_deal(self.diary.read(0, self.mark))
        return written_out, (events, self.diary.rng_seed, self.decision, self.samples)


def written_out(
    events: Sequence[Event], rng_seed: str, decision: int = 0, samples: int = 0
) -> Cursor:
    """The place after these events."""
    diary = EventHistory(lambda start, stop: events[start:stop], rng_seed)
    return Cursor(diary, len(events), decision, samples)


def this_deal(events: Sequence[Event]) -> Sequence[Event]:
    """From the last `deal` on, if there is one. Nothing before it bears on where a card lies."""
    deals = (at for at in reversed(range(len(events))) if events[at].kind == "deal")
    return events[next(deals, 0) :]
