"""`FactLog`: how a recorded table's facts have changed, kept as the JSON that its record needs."""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from keyword import iskeyword
from typing import Any

import orjson

from cardpit_engine.outcomes import Report
from cardpit_engine.rules import Rules

Facts = dict[str, Any]


class FactLog:
    """Follows one table from the end of its `start`. It keeps no reference to the table."""

    __slots__ = ("_changed", "_known", "changes", "json", "lengths", "outcomes", "size")

    def __init__(self, table: Rules) -> None:
        names = table.declared.facts
        self._changed = _comparer(type(table).__name__, *names)
        self._known: Facts = dict.fromkeys(names, object())  # after the last step
        self.json = b""
        """Every fact, as of the last step."""
        self.changes: list[bytes] = []
        """For each step that changed any facts, the record's event."""
        self.lengths = array("L")
        """The log's length at each of `changes`."""
        self.outcomes: list[tuple[int, bytes]] = [
            (at, _to_keep(dict(zip(names, report.facts, strict=True))))
            for at, (*_, report) in enumerate(table.log)
            if isinstance(report, Report)
        ]
        """Each outcome's place in the log, and the facts in which it differs from the last step."""
        self.size = 0
        """The bytes in `changes`."""
        table.keep_facts = self._keep_for_outcome
        self.step(table)

    def step(self, table: Rules) -> None:
        """Notes what a step has changed."""
        if changed := self._changed(table, self._known):
            self._known |= changed
            self.json = orjson.dumps(self._known)
            event = b',{"kind":"facts","facts":%b}' % orjson.dumps(changed)
            self.changes.append(event)
            self.lengths.append(len(table.log))
            self.size += len(event)

    def _keep_for_outcome(self, table: Rules) -> Callable[[], Sequence[Any]]:
        changed = _to_keep(self._changed(table, self._known))
        self.outcomes.append((len(table.log), changed))
        return partial(_values, self.json[1:], changed)


def _to_keep(facts: Facts) -> bytes:
    """The facts as JSON. It is copied, since what orjson returns holds on to 4 KB."""
    return b"{" + orjson.dumps(facts)[1:]


def _values(before: bytes, changed: bytes) -> list[Any]:
    """`before` lacks its first byte, which made it a copy."""
    return [*(orjson.loads(b"{" + before) | orjson.loads(changed)).values()]


@lru_cache
def _comparer(game: str, *names: str) -> Callable[[Rules, Facts], Facts]:
    """Makes a function that returns a copy of each fact of a table that is not as it was known.

    It runs after every move. With the names spelt out, it takes half the time of a loop over them.
    Each game gets its own, since Python specialises a function for the class that it meets.
    """
    lines = ["def changed(table, known):", " facts = {}"]
    lines.append(f" {''.join(f'was{at}, ' for at in range(len(names)))}= known.values()")
    for at, name in enumerate(names):
        plain = name.isidentifier() and not iskeyword(name)
        value = f"table.{name}" if plain else f"getattr(table, {name!r})"
        lines.append(f" if (value := {value}) != was{at}:")
        lines.append(f"  facts[{name!r}] = value.copy() if type(value) is list else value")
    made: dict[str, Callable[[Rules, Facts], Facts]] = {}
    exec("\n".join([*lines, " return facts"]), {}, made)
    return made["changed"]
