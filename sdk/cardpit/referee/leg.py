"""One leg of a match: many tables at once, so that each message carries many decisions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from cardpit.referee.output import printable
from cardpit.referee.players import Forfeit, Player
from cardpit_engine.errors import IllegalMove
from cardpit_engine.matches.lineups import Seating
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.results import Fault
from cardpit_engine.matches.setups import Setup

TABLES_AT_ONCE = 64
# An open table keeps its whole log, and a game whose ladder match has few tables has long ones.
LONG_TABLES_AT_ONCE = 32
FEW_DEALS = 31
LONGEST_DETAIL = 8000


@dataclass
class OpenTable:
    index: int
    seating: Seating
    sitting: RecordedGame
    players: list[Player]  # by seat


def as_fault(forfeit: Forfeit, table: int | None, turn: int | None) -> Fault:
    return Fault(forfeit.kind, printable(forfeit.detail[-LONGEST_DETAIL:]), table, turn)


class Leg:
    """Plays in rounds: ask everyone who is to act, wait for them all, make their moves.

    The first round with a fault is the last. It is still heard out, so that two bots which fail
    alike are treated alike.
    """

    def __init__(
        self,
        setup: Setup,
        teams: Mapping[int, Sequence[Player]],
        keep: Callable[[OpenTable], None],
        after_round: Callable[[], None],
    ) -> None:
        """`teams` has each entrant's players, one for each seat that it fills."""
        self._setup, self._teams, self._keep = setup, teams, keep
        self._after_round = after_round
        self._entrant = {player: entrant for entrant, team in teams.items() for player in team}
        long = setup.rules.ladder.deals <= FEW_DEALS
        self._at_once = LONG_TABLES_AT_ONCE if long else TABLES_AT_ONCE
        self._open: dict[int, OpenTable] = {}
        self._started: set[int] = set()
        self._faults: dict[int, Fault] = {}

    def play(self, seatings: Iterator[tuple[int, Seating]]) -> dict[int, Fault]:
        """Play the numbered tables, passing each to `keep` as it ends. Returns the faults."""
        for player in self._entrant:
            try:
                player.wait_until_ready()
            except Forfeit as forfeit:
                self._blame(player, forfeit)
        while not self._faults:
            for index, seating in islice(seatings, self._at_once - len(self._open)):
                self._start(index, seating)
            if not self._open:
                self._exchange(last=True)
                break
            self._round()
            self._after_round()
        # A table that a fault cut short is kept as far as it got, for its author to study.
        for table in self._open.values():
            if any(fault.table == table.index for fault in self._faults.values()):
                self._keep(table)
        return self._faults

    @property
    def oldest_table(self) -> OpenTable | None:
        return next(iter(self._open.values()), None)

    def _start(self, index: int, seating: Seating) -> None:
        self._started.add(index)
        free = {entrant: iter(team) for entrant, team in self._teams.items()}
        players = [next(free[entrant]) for entrant in seating.entrants]
        sitting = self._setup.new_game(seating)
        self._open[index] = OpenTable(index, seating, sitting, players)
        for seat, player in enumerate(players):
            player.clock.open(index)
            player.start(index, seat, sitting.rng_seeds[seat])

    def _round(self) -> None:
        due = [(table, seat) for table in self._open.values() for seat in table.sitting.to_act]
        # House bots cost no round trip. Letting them catch up first fills the others' batches.
        in_house = [(table, seat) for table, seat in due if table.players[seat].in_house]
        for table, seat in in_house or due:
            table.players[seat].ask(table.index, table.sitting, seat)
        self._exchange()
        for table in [table for table in self._open.values() if table.sitting.over]:
            del self._open[table.index]
            self._keep(table)
            for seat, player in enumerate(table.players):
                player.end(table.index, table.sitting.result(seat))
                player.clock.close(table.index)

    def _exchange(self, *, last: bool = False) -> None:
        for player in self._entrant:
            player.send(last=last)
        for player in self._entrant:
            try:
                for index, move in player.collect().items():
                    self._make(player, self._open[index], move)
            except Forfeit as forfeit:
                self._blame(player, forfeit)

    def _make(self, player: Player, table: OpenTable, move: str) -> None:
        try:
            table.sitting.play(table.players.index(player), move)
        except IllegalMove as why:
            raise Forfeit("illegal_move", str(why), table.index) from None

    def _blame(self, player: Player, forfeit: Forfeit) -> None:
        index, turn = forfeit.table, None
        if index is not None and index in self._open:
            table = self._open[index]
            turn = table.sitting.decisions[table.players.index(player)]
        elif index is not None and index not in self._started:
            index = None  # the bot named a table that it never had
        self._faults.setdefault(self._entrant[player], as_fault(forfeit, index, turn))
