"""A whole match: its legs, its faults, its totals and its record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from cardpit.referee.leg import Leg, OpenTable
from cardpit.referee.output import Output
from cardpit.referee.player_factory import PlayerFactory, socket_folder
from cardpit.referee.players import Player
from cardpit.referee.processes import Launcher, Program, launch_trusted
from cardpit.runtimes.limits import Limits
from cardpit_engine import catalog
from cardpit_engine.matches import lineups
from cardpit_engine.matches.records import RecordWriter
from cardpit_engine.matches.results import EntrantResult, Fault, MatchResult, places
from cardpit_engine.matches.setups import Setup
from cardpit_engine.matches.shuffles import Shuffles

SUBSTITUTE_BOT = "basic"
LIVE_VIEW_EVENTS = 40


@dataclass(frozen=True)
class Entrant:
    """One competitor in a match. `bot` is a program, or the name of a house bot."""

    name: str
    bot: Program | str


@dataclass(frozen=True)
class Outcome:
    result: MatchResult
    logs: list[str]
    """What each entrant printed."""
    deal_scores: list[list[int]]
    """Each entrant's score in each deal set; empty for one that has no score."""
    counts: list[dict[str, int]] = field(default_factory=list)
    """With `count_figures`, each entrant's counts; likewise empty for one that has no score."""
    failed_before_dealing: bool = False
    """Whether an entrant failed at its first start, and so knew nothing of the match."""


@dataclass
class RunTotals:
    """The totals of one run through the legs. After a fault, the match may start a new run."""

    run: int
    scores: defaultdict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """By entrant, and then by deal set."""
    counts: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    decisions: int = 0
    tables: int = 0
    capped: int = 0


class Referee:
    """Plays one match. A bot's failure is a fault in the result; a failure of ours is raised."""

    def __init__(
        self,
        setup: Setup,
        entrants: Sequence[Entrant],
        *,
        launch: Launcher = launch_trusted,
        limits: Limits | None = None,
        record: BinaryIO | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
        debug: bool = False,
        max_decisions: int | None = None,
        count_figures: bool = False,
    ) -> None:
        """`progress` gets the tables finished and their total, many times a second.

        With `debug`, Python bots run in this process and are held to no limits.
        `max_decisions` limits each table, as `Leg` describes.
        """
        lineups.check_entrants(setup.rules, setup.seats, len(entrants))
        self._setup, self._entrants, self._progress = setup, entrants, progress
        self._max_decisions, self._count_figures = max_decisions, count_figures
        self._factory = PlayerFactory(setup, launch, limits or Limits(), debug)
        names = [one.name for one in entrants]
        self._record = record and RecordWriter(record, setup, names, _display_to_record(setup))
        self._outputs = [Output() for _ in entrants]
        self._faults: dict[int, Fault] = {}
        self._dealt_to: set[int] = set()  # entrants
        self._failed_before_dealing = False
        self._indexes, self._shuffles = count(), Shuffles()
        self._totals = RunTotals(run=0)
        self._players: list[Player] = []
        self._visible_leg: Leg | None = None

    def play(self) -> Outcome:
        # With two or more others at its tables, a bot's crash must not pick the winner. They
        # start again, and a house bot takes the empty seat.
        while not self._play_legs() and len(self._entrants) - len(self._faults) > 1:
            self._totals = RunTotals(self._totals.run + 1)
        result, deals = self._result(), range(self._setup.deals)
        if self._record:
            self._record.finish(self._totals.run, _without_details(result))
        deal_scores = [
            [] if n in self._faults else [self._totals.scores[n][deal] for deal in deals]
            for n in range(len(self._entrants))
        ]
        counts = [
            {} if n in self._faults else dict(self._totals.counts[n])
            for n in range(len(self._entrants))
        ]
        logs = [str(output) for output in self._outputs]
        return Outcome(result, logs, deal_scores, counts, self._failed_before_dealing)

    def live_view(self) -> dict[str, Any] | None:
        """Returns a spectator's view of one table in play, if any may be shown.

        Only the last leg is shown, since an earlier one gives away the next one's cards. For the
        same reason, nothing is shown once a fault has made the deals start again.
        """
        if not (table := self._visible_leg and self._visible_leg.oldest_table):
            return None
        view, events = table.game.view(None), table.game.events(None, -LIVE_VIEW_EVENTS)
        return {
            "index": table.index,
            "entrants": list(table.seating.entrants),
            "zones": view.zones,
            "facts": view.facts,
            "events": orjson.loads(orjson.dumps(events)),  # far quicker than `asdict`
        }

    def _play_legs(self) -> bool:
        """Plays every leg. Returns False, early, at a fault in a game whose tables are shared."""
        for leg in range(len(self._entrants)):
            faults = self._play_leg(leg)
            for entrant, fault in faults.items():
                if isinstance(house := self._bot_for(entrant), str):
                    raise RuntimeError(f"the house bot {house} failed: {fault.detail}")
            self._faults |= faults
            if faults and self._setup.seats > 1:
                return False
        return True

    def _play_leg(self, leg: int) -> dict[int, Fault]:
        """Plays one leg, and returns its faults by entrant.

        Each seat gets a new process, so that nothing is shared or remembered.
        """
        setup, entrants = self._setup, len(self._entrants)
        teams: dict[int, list[Player]] = {}
        self._players, self._visible_leg = [], None
        with ExitStack() as stack:
            sockets = Path(stack.enter_context(socket_folder()))
            for number, entrant in enumerate(next(setup.leg(leg, entrants)).entrants):
                socket = sockets / str(number)
                player = self._factory.player(self._bot_for(entrant), socket, self._on_wait)
                team = teams.setdefault(entrant, [])
                stack.callback(
                    self._close_player, player, entrant, f"leg {leg}, process {len(team)}"
                )
                team.append(player)
                self._players.append(player)
            numbered = ((next(self._indexes), seating) for seating in setup.leg(leg, entrants))
            current = Leg(
                setup,
                teams,
                self._record_table,
                self._report_progress,
                self._max_decisions,
                self._shuffles,
            )
            if leg == entrants - 1 and not self._totals.run:
                self._visible_leg = current
            faults = current.play(numbered)
        if current.has_dealt:
            self._dealt_to.update(teams)
        # After another's fault, a replay would give that one a second chance.
        if faults and not self._faults and self._dealt_to.isdisjoint(faults):
            self._failed_before_dealing = True
        return faults

    def _bot_for(self, entrant: int) -> Program | str:
        return SUBSTITUTE_BOT if entrant in self._faults else self._entrants[entrant].bot

    def _on_wait(self) -> None:
        """Enforces every bot's limits and reports progress, while the referee waits for one bot."""
        for player in self._players:
            player.enforce_limits()
        self._report_progress()

    def _report_progress(self) -> None:
        self._progress(self._totals.tables, self._setup.deals * len(self._entrants))

    def _close_player(self, player: Player, entrant: int, label: str) -> None:
        if printed := player.close().rstrip("\n"):
            self._outputs[entrant].add(f"[{label}]\n{printed}\n".encode())

    def _record_table(self, table: OpenTable) -> None:
        """Writes the table to the record and, if it was played out, adds it to the totals."""
        totals, game = self._totals, table.game
        if self._record:
            self._record.table(table.index, totals.run, table.seating, game)
        if game.over:
            rules, seated = self._setup.rules, table.seating.entrants
            for entrant, score in lineups.entrant_scores(rules, seated, game.scores).items():
                totals.scores[entrant][table.seating.deal_set] += score
            for seat, counts in game.figure_counts() if self._count_figures else ():
                totals.counts[seated[seat]].update(counts)
            totals.decisions += sum(game.decisions)
            totals.tables += 1
            totals.capped += game.capped

    def _result(self) -> MatchResult:
        totals, faults = self._totals, self._faults
        numbers = range(len(self._entrants))
        scores = [None if n in faults else totals.scores[n].total() for n in numbers]
        entrants = tuple(
            EntrantResult(entrant.name, scores[n], place, faults.get(n))
            for n, (entrant, place) in enumerate(zip(self._entrants, places(scores), strict=True))
        )
        return MatchResult(entrants, totals.decisions, totals.tables, totals.capped)


def _display_to_record(setup: Setup) -> dict[str, Any] | None:
    """How a plug-in's game is drawn, so that its record can be watched without the plug-in."""
    if setup.game in catalog.built_in_pages():
        return None
    from cardpit_engine.scenes.display import display  # which a built-in game's match never needs

    return display(setup.game, setup.seats, setup.options)


def _without_details(result: MatchResult) -> MatchResult:
    """Blanks each fault's detail, which may quote a bot's source, since a record is public."""
    entrants = (
        replace(one, fault=one.fault and replace(one.fault, detail="")) for one in result.entrants
    )
    return replace(result, entrants=tuple(entrants))
