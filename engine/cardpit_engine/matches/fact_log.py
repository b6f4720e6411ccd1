"""`FactLog`: how a recorded table's facts have changed, kept as the JSON that its record needs."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from keyword import iskeyword
from typing import Any

import orjson

from cardpit_engine.caching import Cache
from cardpit_engine.outcomes import Report
from cardpit_engine.rules import Rules

Facts = dict[str, Any]
Comparer = Callable[[Rules, Facts], Facts]


class FactLog:
    """Follows one table from the end of its `start`. It keeps no reference to the table."""

    __slots__ = ("_changed", "_known", "_unlike", "changes", "json", "lengths", "outcomes", "size")

    def __init__(self, table: Rules) -> None:
        names = table.declared.facts
        self._changed, self._unlike = _comparers[type(table)]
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
        changed = _to_keep(self._unlike(table, self._known))
        self.outcomes.append((len(table.log), changed))
        return partial(_values, self.json[1:], changed)


def _to_keep(facts: Facts) -> bytes:
    """The facts as JSON. It is copied, since what orjson returns holds on to 4 KB."""
    return b"{" + orjson.dumps(facts)[1:]


def _values(before: bytes, changed: bytes) -> list[Any]:
    """`before` lacks its first byte, which made it a copy."""
    return [*(orjson.loads(b"{" + before) | orjson.loads(changed)).values()]


def _make_comparers(rules: type[Rules]) -> tuple[Comparer, Comparer]:
    """Two functions that return each fact of a table that is not as it was known.

    The first copies the lists. It runs after every move, and with the names spelt out it takes half
    the time of a loop over them.
    """
    facts = rules.declared.facts
    were = ", ".join(f"was{at}" for at in range(len(facts)))
    start = f" facts = {{}}\n {were} = known.values()"
    copying, plain = ["def copying(table, known):", start], ["def plain(table, known):", start]
    for at, (name, declared) in enumerate(facts.items()):
        is_name = name.isidentifier() and not iskeyword(name)
        value = f"table.{name}" if is_name else f"getattr(table, {name!r})"
        copy = f"v[:] if type(v := {value}) is list else v"
        store = f" if {value} != was{at}: facts[{name!r}] = "
        copying.append(store + (f"{value}[:]" if declared.per_seat else copy))
        plain.append(store + value)
    made: dict[str, Comparer] = {}
    exec("\n".join([*copying, " return facts", *plain, " return facts"]), {}, made)
    return made["copying"], made["plain"]


_comparers = Cache(_make_comparers, limit=128)
