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
    """A turn at which the bot's move is not the recorded one.

    `recorded` is None at the turn where a fault stopped the table.
    """

    table: int
    seat: int
    turn: int
    recorded: str | None
    move: str
    view: View


@dataclass
class BotReplayResult:
    tables: int = 0
    turns: int = 0
    """The number of turns at which the bot made the recorded move."""
    difference: Difference | None = None
    fault: Fault | None = None
    unanswered: list[Difference] = field(default_factory=list)
    """The bot's moves now, at the turns that the entrant's fault left without one."""


class BotReplay:
    """Runs a bot through recorded tables, until a move differs or the bot faults.

    As in the match, the bot is loaded again for each seat that it fills in each leg.
    """

    def __init__(
        self, match: StoredMatch, entrant: int, bot: Program | str, on_output: Callable[[str], None]
    ) -> None:
        """`on_output` gets what the bot printed, if it runs in a process of its own."""
        self._match, self._entrant, self._bot, self._on_output = match, entrant, bot, on_output
        self._factory = PlayerFactory(match.setup, debug=True)
        self._result = BotReplayResult()
        self._table: int | None = None
        self._turn: int | None = None

    def play(self, tables: list[StoredTable], only_seat: int | None = None) -> BotReplayResult:
        # Even with no tables the bot is loaded once, since that may be where it failed.
        legs = [list(leg) for _, leg in groupby(tables, lambda t: (t.run, t.seating.leg))] or [[]]
        try:
            for leg in legs:
                self._play_leg(leg, only_seat)
        except Forfeit as forfeit:
            self._result.fault = as_fault(forfeit, self._table, self._turn)
        except _MoveDiffers:
            pass
        return self._result

    def _play_leg(self, tables: list[StoredTable], only_seat: int | None) -> None:
        self._table = self._turn = None
        with ExitStack() as stack:
            sockets, team = Path(stack.enter_context(socket_folder())), []
            for number in range(len(self._seats(tables[0])) if tables else 1):
                team.append(player := self._factory.player(self._bot, sockets / str(number)))
                stack.callback(self._close_player, player)
                player.wait_until_ready()
            for table in tables:
                players = dict(zip(self._seats(table), team, strict=True))
                self._play_table(
                    table, {s: p for s, p in players.items() if only_seat in (None, s)}
                )

    def _seats(self, table: StoredTable) -> list[int]:
        return [
            seat for seat, entrant in enumerate(table.seating.entrants) if entrant == self._entrant
        ]

    def _play_table(self, table: StoredTable, players: dict[int, Player]) -> None:
        game = self._match.setup.new_game(table.seating)
        self._table, self._turn = table.index, None
        self._result.tables += 1
        for seat, player in players.items():
            player.clock.open(table.index)
            player.start(table.index, seat, game.rng_seeds[seat])
        for seat, recorded in table.moves:
            if seat in players:
                self._check_move(table.index, game, seat, players[seat], recorded)
            game.play(seat, recorded)
        fault = self._match.entrants[self._entrant].fault
        for seat, player in players.items():
            if seat in game.to_act and fault and fault.table == table.index:
                self._check_move(table.index, game, seat, player, None)
            elif game.over:
                player.end(table.index, game, seat)
            self._turn = None
            player.send(last=True)
            player.collect()
            player.clock.close(table.index)

    def _check_move(
        self, index: int, game: RecordedGame, seat: int, player: Player, recorded: str | None
    ) -> None:
        self._turn = turn = game.decisions[seat]
        player.ask(index, game, seat)
        player.send()
        move = player.collect()[index]
        if move != recorded:
            try:
                game.clone().play(seat, move)
            except IllegalMove as error:
                raise Forfeit("illegal_move", str(error)) from None
            move = self._match.setup.rules.notation[move].text
        if move == recorded:
            self._result.turns += 1
            return
        difference = Difference(index, seat, turn, recorded, move, game.view(seat))
        if recorded is None:
            self._result.unanswered.append(difference)
        else:
            self._result.difference = difference
            raise _MoveDiffers

    def _close_player(self, player: Player) -> None:
        if printed := player.close().rstrip("\n"):
            self._on_output(printed)


class _MoveDiffers(Exception):
    """Ends the replay: the rest of the record has turns that this bot would not have got."""
