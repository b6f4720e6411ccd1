"""One leg of a match: many tables at once, so that each message carries many decisions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from cardpit.referee.output import printable
from cardpit.referee.players import Forfeit, Player
from cardpit_engine.errors import IllegalMove
from cardpit_engine.matches.lineups import Seating
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.records import MAX_LINE_BYTES
from cardpit_engine.matches.results import Fault
from cardpit_engine.matches.setups import Setup, table_length
from cardpit_engine.matches.shuffles import Shuffles
from cardpit_engine.rules import Rules

MAX_OPEN_TABLES = 64
# An open table keeps its whole log, and a game whose ladder match has few tables has long ones.
MAX_OPEN_LONG_TABLES = 32
LONG_GAME_MAX_DEALS = 31
MAX_OPEN_DECISIONS = 300_000  # in the open tables together, should they all be long ones
# In `RecordedGame.size`. Past the first, only the oldest table is played, and the others wait.
MAX_OPEN_SIZE = 64 * 2**20
MAX_TABLE_SIZE = MAX_LINE_BYTES * 5 // 8  # leaves room for the size being only an estimate
ROUNDS_BETWEEN_CHECKS = 16
MAX_DETAIL_LENGTH = 8000


@dataclass
class OpenTable:
    index: int
    seating: Seating
    game: RecordedGame
    players: list[Player]  # by seat
    rules: Rules  # the game's own, whose `asked` is far quicker to read than `to_act` or `over`


def as_fault(forfeit: Forfeit, table: int | None, turn: int | None) -> Fault:
    return Fault(forfeit.kind, printable(forfeit.detail[-MAX_DETAIL_LENGTH:]), table, turn)


def _max_open_tables(setup: Setup) -> int:
    long_game = setup.rules.ladder.deals <= LONG_GAME_MAX_DEALS
    fitting = int(MAX_OPEN_DECISIONS / table_length(setup.game, setup.seats, setup.options).long)
    return max(1, min(fitting, MAX_OPEN_LONG_TABLES if long_game else MAX_OPEN_TABLES))


class Leg:
    """Plays in rounds: ask everyone who is to act, wait for them all, make their moves.

    The first round with a fault is the last. Every bot's answer to it is still collected, so that
    two bots which fail in the same way get the same result.
    """

    def __init__(
        self,
        setup: Setup,
        teams: Mapping[int, Sequence[Player]],
        on_table_end: Callable[[OpenTable], None],
        after_round: Callable[[], None],
        max_decisions: int | None = None,
        shuffles: Shuffles | None = None,
    ) -> None:
        """`teams` has each entrant's players, one for each seat that it fills.

        With `max_decisions`, a table is stopped soon after that many, or before it gets too large
        for a record.
        """
        self._setup, self._teams, self._on_table_end = setup, teams, on_table_end
        self._after_round, self._max_decisions = after_round, max_decisions
        self._entrant_of = {player: entrant for entrant, team in teams.items() for player in team}
        self._max_open = _max_open_tables(setup)
        self._shuffles = shuffles
        self._has_house_bots = any(player.is_house_bot for player in self._entrant_of)
        self._rounds, self._oldest_only = 0, False
        self._open: dict[int, OpenTable] = {}
        self._started: set[int] = set()
        self._faults: dict[int, Fault] = {}

    def play(self, seatings: Iterator[tuple[int, Seating]]) -> dict[int, Fault]:
        """Plays the numbered tables, passing each to `on_table_end`. Returns faults by entrant."""
        for player in self._entrant_of:
            try:
                player.wait_until_ready()
            except Forfeit as forfeit:
                self._record_fault(player, forfeit)
        while not self._faults:
            room = 0 if self._oldest_only else self._max_open - len(self._open)
            for index, seating in islice(seatings, room):
                self._open_table(index, seating)
            if not self._open:
                self._exchange(last=True)
                break
            self._play_round()
            self._after_round()
        # A table that a fault cut short is recorded as far as it got, for its author to study.
        for table in self._open.values():
            if any(fault.table == table.index for fault in self._faults.values()):
                self._on_table_end(table)
        return self._faults

    @property
    def has_dealt(self) -> bool:
        return bool(self._started)

    @property
    def oldest_table(self) -> OpenTable | None:
        return next(iter(self._open.values()), None)

    def _open_table(self, index: int, seating: Seating) -> None:
        self._started.add(index)
        free = {entrant: iter(team) for entrant, team in self._teams.items()}
        players = [next(free[entrant]) for entrant in seating.entrants]
        game = self._setup.new_game(seating, self._shuffles)
        self._open[index] = OpenTable(index, seating, game, players, game.secret_table)
        for seat, player in enumerate(players):
            player.clock.open(index)
            player.start(index, seat, game.rng_seeds[seat])

    def _play_round(self) -> None:
        playing = islice(self._open.values(), 1 if self._oldest_only else None)
        if self._has_house_bots:
            # They cost no round trip. Letting them catch up first fills the others' batches.
            due = [(table, seat) for table in playing for seat in table.game.to_act]
            due = [(table, seat) for table, seat in due if table.players[seat].is_house_bot] or due
            for table, seat in due:
                table.players[seat].ask(table.index, table.game, seat)
        else:  # and so no tick is partly answered
            for table in playing:
                for seat in table.rules.asked:
                    table.players[seat].ask(table.index, table.game, seat)
        self._exchange()
        self._rounds += 1
        if not self._rounds % ROUNDS_BETWEEN_CHECKS and not self._faults:
            self._check_sizes()
        for table in [table for table in self._open.values() if not table.rules.asked]:
            del self._open[table.index]
            self._oldest_only = self._oldest_only and self._is_too_large()
            self._on_table_end(table)
            for seat, player in enumerate(table.players):
                player.end(table.index, table.game, seat)
                player.clock.close(table.index)

    def _check_sizes(self) -> None:
        self._oldest_only = self._is_too_large()
        if self._max_decisions is None:
            return
        for game in (table.game for table in self._open.values() if not table.game.over):
            if sum(game.decisions) > self._max_decisions or game.size > MAX_TABLE_SIZE:
                game.stop()

    def _is_too_large(self) -> bool:
        return sum(table.game.size for table in self._open.values()) > MAX_OPEN_SIZE

    def _exchange(self, *, last: bool = False) -> None:
        """Sends every player its batch, and then collects and plays their moves."""
        for player in self._entrant_of:
            player.send(last=last)
        for player in self._entrant_of:
            try:
                self._play_moves(player, player.collect())
            except Forfeit as forfeit:
                self._record_fault(player, forfeit)

    def _play_moves(self, player: Player, moves: dict[int, str]) -> None:
        for index, move in moves.items():
            table = self._open[index]
            try:
                table.game.play(table.players.index(player), move)
            except IllegalMove as error:
                raise Forfeit("illegal_move", str(error), index) from None

    def _record_fault(self, player: Player, forfeit: Forfeit) -> None:
        index, turn = forfeit.table, None
        if index is not None and index in self._open:
            table = self._open[index]
            turn = table.game.decisions[table.players.index(player)]
        elif index is not None and index not in self._started:
            index = None  # the bot named a table that it never had
        self._faults.setdefault(self._entrant_of[player], as_fault(forfeit, index, turn))
