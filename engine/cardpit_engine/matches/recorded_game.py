"""`RecordedGame`: a game as the referee holds it, with each seat's turns and the table's record."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import orjson

from cardpit_engine import chance
from cardpit_engine.bots import Result, Turn
from cardpit_engine.events import Event, LogEntry, redact
from cardpit_engine.figures.counting import Counts, count_table
from cardpit_engine.game import TURN_CLOCK_SECONDS, Game
from cardpit_engine.matches.event_json import entries_json, outcome_json
from cardpit_engine.matches.fact_log import FactLog
from cardpit_engine.rules import Rules
from cardpit_engine.sampling.history import Cursor, EventHistory
from cardpit_engine.zones import viewer

# Roughly, as JSON.
LOG_ENTRY_BYTES, OUTCOME_BYTES, OUTCOME_BYTES_A_SEAT = 70, 250, 100

TurnParts = tuple[list[str], dict[str, range], bytes]
"""A seat's moves, which are not a copy, its ranges, and the facts as JSON."""


class RecordedGame(Game):
    """A `Game` that also builds each seat's `Turn` and `Result`, and the table's record."""

    def __init__(self, table: Rules, leg: int = 0) -> None:
        super().__init__(table)
        seats = range(table.seats)
        self.rng_seeds = [chance.derive(table.seed, f"bot/{leg}/{seat}") for seat in seats]
        """For each seat's bot and its samples. They reveal nothing about the deal."""
        self._histories = [
            EventHistory(partial(_seen_between, table.log, seat), self.rng_seeds[seat])
            for seat in seats
        ]
        self.decisions = [0] * table.seats
        self._log_offsets = [0] * table.seats  # for each seat, the log's length at its last turn
        self._facts = FactLog(table)
        self._unnoted = False  # whether the last step's changes of facts have yet to be noted
        self._worded = 0  # how many outcomes `turn_parts` has put into words
        self.entry_pieces: list[bytes] = []
        """What `entries_json` makes of the log's first entries, if an encoder has supplied it."""
        self.stopped = False
        """Whether `stop` ended it."""
        self.encoder: Any = None
        """For a referee that encodes turns itself, to keep what it has encoded of this table."""
        self._record_events: list[dict[str, Any]] = []
        self._converted = 0, 0, 0  # how much of the log and of the fact log's lists that covers

    def play(self, seat: int, move: str) -> None:
        if self._unnoted:
            self._note_facts()
        Game.play(self, seat, move)
        self.decisions[seat] += 1
        self._unnoted = not self._pending

    def stop(self) -> None:
        """Ends the table where it stands, as capped, with its scores so far."""
        self._note_facts()
        self._legal, self._pending, self.stopped = {}, {}, True
        self._table.abandon()
        self._unnoted = True

    @property
    def size(self) -> int:
        """Roughly the bytes of its line in a record. In memory it takes up to twice as many."""
        table = self._table
        outcome = OUTCOME_BYTES + OUTCOME_BYTES_A_SEAT * table.seats
        events = LOG_ENTRY_BYTES * len(table.log) + outcome * table.outcome_number()
        return events + self._facts.size

    def turn(self, seat: int, clock: float = TURN_CLOCK_SECONDS) -> Turn:
        """Returns the seat's `Turn`, which is all that any bot gets, house bots included.

        Call it once for each decision, since it returns each event only once.
        """
        cursor = Cursor(self._histories[seat], len(self._table.log), self.decisions[seat])
        return self._build_turn(seat, self._new_events(seat), clock, cursor)

    @property
    def secret_table(self) -> Rules:
        """The table itself, which hides no card."""
        return self._table

    def result(self, seat: int) -> Result:
        return Result(scores=self.scores, capped=self.capped, events=self._new_events(seat))

    def record(self) -> dict[str, Any]:
        """Returns the table's part of a match record. Its `move` events are enough to replay it."""
        self._record_events += orjson.loads(b"[%b]" % self._events_json(*self._converted))
        self._converted = len(self._table.log), len(self._facts.changes), len(self._facts.outcomes)
        return {**self.outcome(), "events": self._record_events}

    def figure_counts(self) -> Iterator[tuple[int, Counts]]:
        """Each seat's counts in the finished deals. Partners have one, under the first seat."""
        return count_table(self._table)

    def outcome(self) -> dict[str, Any]:
        """The fields of `record`, apart from its events."""
        outcome = {"scores": self.scores if self.over else None, "capped": self.capped}
        return {**outcome, "stopped": True} if self.stopped else outcome

    def events_json(self) -> bytes:
        """The events of `record` as JSON, with commas between them and no brackets around them."""
        return self._events_json(0, 0, 0)

    def _events_json(self, start: int, changes: int, outcomes: int) -> bytes:
        """Leaves out so many log entries, changes of facts and outcomes."""
        self._note_facts()
        log, facts, ready = self._table.log, self._facts, self.entry_pieces[start:]
        # Each piece is at the log's length after its entry.
        pieces = [b"", *ready, *entries_json(log[start + len(ready) :])]
        for at, unlike in facts.outcomes[outcomes:]:
            pieces[at + 1 - start] = outcome_json(log[at], unlike)
        for length, event in zip(facts.lengths[changes:], facts.changes[changes:], strict=True):
            pieces[length - start] += event
        first = 0 if pieces[0] or len(pieces) == 1 else 1
        pieces[first] = pieces[first].removeprefix(b",")
        return b"".join(pieces)

    def _note_facts(self) -> None:
        """Notes what the last step changed. That is left until it is needed, or the next step."""
        if self._unnoted:
            self._facts.step(self._table)
            self._unnoted = False

    def _new_events(self, seat: int) -> list[Event]:
        """Returns the events that the seat has not been given yet, and marks them as given."""
        log = self._table.log
        start, self._log_offsets[seat] = self._log_offsets[seat], len(log)
        return _seen_between(log, seat, start, len(log))


def turn_parts(asks: Sequence[tuple[RecordedGame, int]]) -> list[TurnParts]:
    """For a referee that encodes the turns of these games' seats itself, in place of `turn`.

    It takes the zones and the events from `secret_table`, and has to redact them.
    """
    for game, _ in asks:
        if game._unnoted:
            game._facts.step(game._table)
            game._unnoted = False
    for game, _ in asks:
        outcomes = game._facts.outcomes
        while game._worded < len(outcomes):
            report: Any = game._table.log[outcomes[game._worded][0]][9]
            report.put_into_words()
            game._worded += 1
    parts = []
    for game, seat in asks:
        table = game._table
        if seat in table.asked and seat not in game._pending:
            moves, ranges = table.moves_and_ranges(seat)
            game._legal[seat] = moves
        else:
            moves, ranges = [], {}
        parts.append((moves, ranges, game._facts.json))
    return parts


def _seen_between(log: list[LogEntry], seat: int, start: int, stop: int) -> list[Event]:
    return redact(log[start:stop], viewer(seat))
