"""A person at the terminal, in the place of a bot."""

import sys
from collections.abc import Callable
from contextlib import suppress

from rich.columns import Columns

from cardpit.cli.common import table_view
from cardpit.cli.common.console import out, plain_table
from cardpit.cli.local import games, move_input
from cardpit.referee.clock import Clock
from cardpit.runtimes.limits import Limits
from cardpit_engine.bots import Turn
from cardpit_engine.errors import IllegalMove
from cardpit_engine.formats.table_names import TableNames
from cardpit_engine.formats.text import one_line
from cardpit_engine.game import Game, View
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.rules import Rules

MAX_MOVES_LISTED = 60
HELP = """\
Type a move. Its verb can be shortened, or left out where that is clear.
Enter alone makes a forced move. Also: moves, look, rules, help, quit."""


class PlayerQuit(Exception):
    """The person typed `quit`, or pressed Ctrl-C or Ctrl-D."""


class HumanPlayer:
    """A `Player` that prints each turn and reads a move, asking again if it is illegal."""

    is_house_bot = False

    def __init__(self, rules: type[Rules], names: TableNames, get_game: Callable[[], Game]) -> None:
        """`get_game` returns the game in play. It is used only to check a typed move."""
        self.clock = Clock(Limits())
        self._rules, self._names, self._get_game = rules, names, get_game
        self._turns: dict[int, Turn] = {}

    def wait_until_ready(self) -> None:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives input() arrow keys and history)
        out.print(HELP, style="dim")
        if any("SEAT" in verb.usage for verb in self._rules.verbs):
            seats = ", ".join(f"{seat} is {name}" for seat, name in enumerate(self._names.seats))
            out.print(f"A move gives a seat as a number: {seats}.", soft_wrap=True)

    def start(self, table: int, seat: int, rng_seed: str) -> None:
        pass

    def ask(self, table: int, game: RecordedGame, seat: int) -> None:
        self._turns[table] = game.turn(seat, self.clock.grant_decision(table))

    def end(self, table: int, game: RecordedGame, seat: int) -> None:
        table_view.print_events(self._names, game.result(seat).events)

    def send(self, *, last: bool = False) -> None:
        pass

    def collect(self) -> dict[int, str]:
        turns, self._turns = self._turns, {}
        return {table: self._prompt_for_move(turn) for table, turn in turns.items()}

    def enforce_limits(self) -> None:
        pass

    def close(self) -> str:
        return ""

    def _prompt_for_move(self, turn: Turn) -> str:
        table_view.print_events(self._names, turn.events)
        out.print()
        self._print_turn(turn)
        while True:
            match (line := _read_line()).strip().lower():
                case "quit" | "exit":
                    raise PlayerQuit
                case "help" | "?":
                    self._print_help()
                case "rules":
                    games.rules(turn.game)
                case "look":
                    self._print_turn(turn)
                case "moves":
                    _print_moves(turn)
                case _:
                    try:
                        return self._parse_move(line, turn)
                    except IllegalMove as error:
                        out.print(one_line(str(error)), style="yellow", soft_wrap=True)

    def _parse_move(self, line: str, turn: Turn) -> str:
        notation = self._rules.notation

        def check(move: str) -> str:
            self._get_game().clone().play(turn.seat, move)
            return notation[move].text

        return move_input.parse_move(line, turn.moves, notation.verbs, check)

    def _print_turn(self, turn: Turn) -> None:
        table_view.print_view(View(turn.hand, turn.zones, turn.facts), turn.seat, self._names)
        out.print()
        if len(turn.moves) <= MAX_MOVES_LISTED:
            _print_moves(turn)
        else:
            such_as = f"`{turn.moves[0]}` and `{turn.moves[-1]}`"
            out.print(f"{len(turn.moves)} moves, such as {such_as}. `moves` lists them.")

    def _print_help(self) -> None:
        table = plain_table("Move", "Meaning")
        for verb in self._rules.verbs:
            table.add_row(verb.usage, verb.doc)
        out.print(table)
        out.print(HELP)


def _print_moves(turn: Turn) -> None:
    moves = turn.moves
    if move_input.has_menu(moves):
        moves = [f"{number}) {move}" for number, move in enumerate(moves, 1)]
    out.print(Columns(moves, padding=(0, 3)))
    for verb, amounts in turn.ranges.items():
        if len(amounts) > 1:
            steps = f", in steps of {amounts.step}" if amounts.step > 1 else ""
            out.print(f"`{verb}` takes any amount from {amounts[0]} to {amounts[-1]}{steps}.")


def _read_line() -> str:
    try:
        return input("> ")
    except (EOFError, KeyboardInterrupt):
        raise PlayerQuit from None
    except UnicodeDecodeError:
        return "\N{REPLACEMENT CHARACTER}"
