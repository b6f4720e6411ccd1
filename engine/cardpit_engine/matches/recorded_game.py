"""A game as the referee holds it: it hands each seat its news, and writes the table's record."""

import marshal
from functools import partial
from itertools import compress
from operator import attrgetter, ne
from typing import Any

from cardpit_engine import chance
from cardpit_engine.bots import Result, Turn
from cardpit_engine.cards import text
from cardpit_engine.events import Event, LogEntry, redact
from cardpit_engine.game import Game
from cardpit_engine.rules import Rules
from cardpit_engine.sampling.history import Cursor, EventHistory
from cardpit_engine.zones import EVERYBODY, viewer

# A turn's moves, ranges, zones and facts, and the log since the seat's last turn. The facts are
# only lent, and the log is whole: `redact` has yet to leave out what the seat did not see.
TurnParts = tuple[list[str], dict[str, range], dict[str, list[str]], dict[str, Any], list[LogEntry]]

_UNSET = object()


class RecordedGame(Game):
    def __init__(self, table: Rules, leg: int = 0) -> None:
        super().__init__(table)
        seats = range(table.seats)
        self.rng_seeds = [chance.derive(table.seed, f"bot/{leg}/{seat}") for seat in seats]
        """For each seat's bot and its samples. They reveal nothing about the deal."""
        self._diaries = [
            EventHistory(partial(_seen_between, table.log, seat), self.rng_seeds[seat])
            for seat in seats
        ]
        self.decisions = [0] * table.seats
        self._told = [0] * table.seats
        self._read_facts = attrgetter(*table.declared.facts)
        self._facts: dict[str, Any] = dict.fromkeys(table.declared.facts, _UNSET)
        # For each step that changed any facts: the log's length then, and the changes. As bytes,
        # they take a third of the room.
        self._steps: list[bytes] = []
        self._story: list[dict[str, Any]] = []
        self._written = 0
        self._note_facts()

    def play(self, seat: int, move: str) -> None:
        Game.play(self, seat, move)
        self.decisions[seat] += 1
        if not self._pending:
            self._note_facts()

    def turn(self, seat: int, clock: float) -> Turn:
        """All that any bot is told, be it a house bot or an upload. Call it once a decision."""
        view = self.view(seat)
        return Turn(
            game=self.id,
            options=self.options,
            seats=self.seats,
            seat=seat,
            moves=self.moves(seat),
            ranges=self._table.ranges(seat),
            hand=view.hand,
            zones=view.zones,
            facts=view.facts,
            events=self._news(seat),
            clock=clock,
            _cursor=Cursor(self._diaries[seat], len(self._table.log), self.decisions[seat]),
        )

    def turn_parts(self, seat: int) -> TurnParts:
        """In place of `turn`, for a referee that sends the parts on at once."""
        table = self._table
        told, self._told[seat] = self._told[seat], len(table.log)
        zones = table.faces(viewer(seat))
        return self.moves(seat), table.ranges(seat), zones, self._facts, table.log[told:]

    def result(self, seat: int) -> Result:
        return Result(scores=self.scores, capped=self.capped, events=self._news(seat))

    def record(self) -> dict[str, Any]:
        """The table's part of a match record. Its `move` events are the inputs."""
        log, story = self._table.log, self._story
        for length, changed in map(marshal.loads, self._steps):
            for name, value in changed.items():
                if type(value) is tuple:
                    changed[name] = [*value]
            story += map(_stored, log[self._written : length])
            story.append({"kind": "facts", "facts": changed})
            self._written = length
        story += map(_stored, log[self._written :])
        self._steps, self._written = [], len(log)
        scores = self.scores if self.over else None
        return {"scores": scores, "capped": self.capped, "events": story}

    def _news(self, seat: int) -> list[Event]:
        log = self._table.log
        told, self._told[seat] = self._told[seat], len(log)
        return _seen_between(log, seat, told, len(log))

    def _note_facts(self) -> None:
        known, now, changed = self._facts, self._read_facts(self._table), {}
        for name, value in compress(zip(known, now, strict=True), map(ne, known.values(), now)):
            known[name] = changed[name] = value.copy() if type(value) is list else value
        if changed:
            self._steps.append(marshal.dumps((len(self._table.log), changed)))


def _seen_between(log: list[LogEntry], seat: int, start: int, stop: int) -> list[Event]:
    return redact(log[start:stop], viewer(seat))


def _stored(entry: LogEntry) -> dict[str, Any]:
    """An entry as JSON, without the fields that are empty or, for audiences, everybody."""
    kind, audience, seen, seat, move, cards, source, target, amount, how = entry
    event: dict[str, Any] = {"kind": kind}
    if seat is not None:
        event["seat"] = seat
    if move:
        event["move"] = move
    if source:
        event["source"] = source
    if target:
        event["target"] = target
    if how:
        event["how"] = how
    if audience != EVERYBODY:
        event["audience"] = audience
    if seen != EVERYBODY:
        event["seen"] = seen
    if amount is not None:
        event["amount"] = amount
    if cards:
        event["cards"] = text(cards)
    return event
