"""Deals a recorded match again, and asks a bot for each move that one entrant made in it."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from cardpit.referee.leg import as_fault
from cardpit.referee.player_factory import PlayerFactory, socket_folder
from cardpit.referee.players import Forfeit, Player
from cardpit.referee.processes import Program
from cardpit.referee.stored_match import StoredMatch, StoredTable
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import View
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.results import Fault


@dataclass(frozen=True)
class Difference:
    """`recorded` is None at the turn where a fault stopped the table."""

    table: int
    seat: int
    turn: int
    recorded: str | None
    move: str
    view: View


@dataclass
class Findings:
    tables: int = 0
    turns: int = 0
    """Those at which the bot made the recorded move."""
    difference: Difference | None = None
    fault: Fault | None = None
    unanswered: list[Difference] = field(default_factory=list)
    """The bot's moves now, at the turns that the entrant's fault left without one."""


class Rerun:
    """Goes table by table, and stops at the first move that differs or the first fault.

    As in the match, the bot is loaded afresh for each seat that it fills in each leg.
    """

    def __init__(
        self, match: StoredMatch, entrant: int, bot: Program | str, show: Callable[[str], None]
    ) -> None:
        """`show` gets what a bot in another language printed, since it has a process of its own."""
        self._match, self._entrant, self._bot, self._show = match, entrant, bot, show
        self._factory = PlayerFactory(match.setup, debug=True)
        self._found = Findings()
        self._table: int | None = None
        self._turn: int | None = None

    def play(self, tables: list[StoredTable], only_seat: int | None = None) -> Findings:
        # With no table to its name, a bot may still fail as it did then: while loading.
        legs = [list(leg) for _, leg in groupby(tables, lambda t: (t.run, t.seating.leg))] or [[]]
        try:
            for leg in legs:
                self._leg(leg, only_seat)
        except Forfeit as forfeit:
            self._found.fault = as_fault(forfeit, self._table, self._turn)
        except _Differs:
            pass
        return self._found

    def _leg(self, tables: list[StoredTable], only_seat: int | None) -> None:
        self._table = self._turn = None
        with ExitStack() as stack:
            sockets, team = Path(stack.enter_context(socket_folder())), []
            for number in range(len(self._seats(tables[0])) if tables else 1):
                team.append(player := self._factory.player(self._bot, sockets / str(number)))
                stack.callback(self._dismiss, player)
                player.wait_until_ready()
            for table in tables:
                players = dict(zip(self._seats(table), team, strict=True))
                self._sit(table, {s: p for s, p in players.items() if only_seat in (None, s)})

    def _seats(self, table: StoredTable) -> list[int]:
        return [seat for seat, who in enumerate(table.seating.entrants) if who == self._entrant]

    def _sit(self, table: StoredTable, players: dict[int, Player]) -> None:
        sitting = self._match.setup.new_game(table.seating)
        self._table, self._turn = table.index, None
        self._found.tables += 1
        for seat, player in players.items():
            player.clock.open(table.index)
            player.start(table.index, seat, sitting.rng_seeds[seat])
        for seat, recorded in table.moves:
            if seat in players:
                self._check(table.index, sitting, seat, players[seat], recorded)
            sitting.play(seat, recorded)
        fault = self._match.entrants[self._entrant].fault
        for seat, player in players.items():
            if seat in sitting.to_act and fault and fault.table == table.index:
                self._check(table.index, sitting, seat, player, None)
            elif sitting.over:
                player.end(table.index, sitting.result(seat))
            self._turn = None
            player.send(last=True)
            player.collect()
            player.clock.close(table.index)

    def _check(
        self, index: int, sitting: RecordedGame, seat: int, player: Player, recorded: str | None
    ) -> None:
        self._turn = turn = sitting.decisions[seat]
        player.ask(index, sitting, seat)
        player.send()
        move = player.collect()[index]
        if move != recorded:
            try:
                sitting.clone().play(seat, move)
            except IllegalMove as why:
                raise Forfeit("illegal_move", str(why)) from None
            move = self._match.setup.rules.notation[move].text
        if move == recorded:
            self._found.turns += 1
            return
        difference = Difference(index, seat, turn, recorded, move, sitting.view(seat))
        if recorded is None:
            self._found.unanswered.append(difference)
        else:
            self._found.difference = difference
            raise _Differs

    def _dismiss(self, player: Player) -> None:
        if printed := player.close().rstrip("\n"):
            self._show(printed)


class _Differs(Exception):
    """From here on, the record holds turns that this bot would not have got."""
