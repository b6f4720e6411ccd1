"""What a worker sends to a runner, and what it gets back."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import DEFAULT_RUNTIME
from cardpit_engine.matches.results import MatchResult
from cardpit_engine.options import Value

PROGRESS_SECONDS = 0.2  # between a runner's progress messages
OUT_OF_MEMORY_STATUS = os.EX_OSERR
PLUGIN_CHANGED_STATUS = os.EX_CONFIG

OnProgress = Callable[[int, int, dict[str, Any] | None], None]
"""Gets the tables finished, the total, and a spectator's view of one table if any may be shown."""


def encode(**message: object) -> bytes:
    """A message in either direction is one line of JSON."""
    return json.dumps(message).encode() + b"\n"


@dataclass(frozen=True)
class JobEntrant:
    """A house bot by its name, or else a bot that has been unpacked into `folder`."""

    name: str
    house: str = ""
    folder: str = ""
    entry: str = ""
    bot_class: str | None = None
    runtime: str = DEFAULT_RUNTIME.name


@dataclass(frozen=True)
class Job:
    """All that a runner needs to referee one attempt at a match."""

    game: str
    seats: int
    options: dict[str, Value]
    deals: int
    seed: str = field(repr=False)
    entrants: list[JobEntrant]
    scratch: str
    """A private folder for this job alone. The runner removes it if its worker dies."""
    hidden: list[str]
    """Folders that no bot may see, wherever they are."""
    trust_bots: bool = False
    table_seconds: float = Limits.table_seconds
    decision_seconds: float = Limits.decision_seconds
    max_decisions: int | None = None
    """The referee stops a table that goes on for longer."""
    memory: int = Limits.memory
    packages: str = ""
    """The operator's folder of Python packages, if there is one."""
    plugin_build: str = ""
    """For a plug-in's game, the version that the worker loaded. The runner loads it anew."""
    plugin_package: str = ""
    """The package that the worker took it from, since another may claim its id."""

    @classmethod
    def from_json(cls, line: bytes) -> Self:
        fields = json.loads(line)
        return cls(**fields | {"entrants": [JobEntrant(**one) for one in fields["entrants"]]})

    @property
    def record(self) -> Path:
        return Path(self.scratch, "match.cardpit")


@dataclass(frozen=True)
class JobResult:
    """A finished job. Its lists have one item for each entrant."""

    result: MatchResult
    logs: list[str]
    deal_scores: list[list[int]]
    counts: list[dict[str, int]] = field(default_factory=list)
    failed_before_dealing: bool = False
    """As in the referee's `Outcome`."""
