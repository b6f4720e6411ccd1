"""A game in progress, as its users see it: text in, text out, and every move checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cardpit_engine import catalog
from cardpit_engine.cards import cards as read_cards
from cardpit_engine.chance import new_seed
from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.events import Event, LogEntry, redact
from cardpit_engine.moves import Move
from cardpit_engine.options import Value, read_options
from cardpit_engine.rules import Rules
from cardpit_engine.zones import viewer

LONGEST_MOVE = 200

# A clone's earlier events, shared and not copied: (still earlier ones, a log, its length then).
_Past = tuple["_Past", list[LogEntry], int] | None


@dataclass(slots=True)
class View:
    """What one seat, or a spectator, sees. Zones list their cards bottom first."""

    hand: list[str]
    zones: dict[str, list[str]]
    facts: dict[str, Any]


class Game:
    """One table. Make one with `new_game`.

    >>> game = new_game("hearts", seed=7, options={"passing": False})
    >>> (seat,) = game.to_act
    >>> game.moves(seat)
    ['play 2c']
    """

    def __init__(self, table: Rules) -> None:
        self._table, self._notation = table, table.notation
        self._legal: dict[int, list[str]] = {}
        # Kept here, out of the rules' reach, until the tick's last answer.
        self._pending: dict[int, str] = {}
        self._past: _Past = None
        # For each viewer: how much of the log has been sifted, and the entries meant for it.
        self._audible: dict[int | None, tuple[int, list[LogEntry]]] = {}

    @property
    def id(self) -> str:
        return self._table.id

    @property
    def seats(self) -> int:
        return self._table.seats

    @property
    def options(self) -> dict[str, Value]:
        """Every option's value, defaults included."""
        return dict(self._table.options)

    @property
    def to_act(self) -> list[int]:
        """The seats yet to answer: several in a tick, none once the game is over."""
        if self._pending:
            return [seat for seat in self._table.asked if seat not in self._pending]
        return [*self._table.asked]

    @property
    def over(self) -> bool:
        return not self._table.asked

    @property
    def capped(self) -> bool:
        """Whether a limit on deals, turns or moves ended the game."""
        return self._table.capped

    @property
    def scores(self) -> list[int]:
        """One a seat, and higher is better. Final once the game is over."""
        return self._table.scores()

    def moves(self, seat: int) -> list[str]:
        """The seat's legal moves; none if it is not to act."""
        if seat in self._legal:
            return self._legal[seat].copy()
        table = self._table
        if seat not in table.asked or seat in self._pending:
            return []
        self._legal[seat] = legal = table.moves(seat)
        return legal.copy()

    def ranges(self, seat: int) -> dict[str, range]:
        """Verbs that take any amount in a range, of which `moves` lists only a few."""
        self._check_seat(seat)
        return self._table.ranges(seat) if seat in self.to_act else {}

    def play(self, seat: int, move: str) -> None:
        """Make a move, or raise IllegalMove and change nothing."""
        table, notation = self._table, self._notation
        legal = self._legal.pop(seat, None) or (table.moves(seat) if seat in self.to_act else [])
        if move not in legal:
            move = self._read(seat, move, legal).text
        if table.tick:
            self._answer(seat, move)
            return
        entry, handler, args = notation.steps[seat].get(move) or notation.step(seat, move)
        table.log.append(entry)
        # The usual calls are spelt out, since unpacking arguments takes as long as a short handler.
        if len(args) == 1:
            handler(table, seat, args[0])
        elif not args:
            handler(table, seat)
        else:
            handler(table, seat, *args)

    def view(self, seat: int | None) -> View:
        """What the seat sees now. `None` is a spectator."""
        zones = self._table.faces(self._viewer(seat))
        return View(list(zones.get(f"hand{seat}", ())), zones, self._table.facts())

    def events(self, seat: int | None, since: int = 0) -> list[Event]:
        """What the seat has seen happen, leaving out the first `since` of its events."""
        bit, log = self._viewer(seat), self._table.log
        read, entries = self._audible.get(seat) or (0, self._inherited(bit))
        entries += [entry for entry in log[read:] if entry[1] & bit]
        self._audible[seat] = len(log), entries
        return redact(entries[since:], bit)

    def clone(self) -> "Game":
        """An independent copy. It keeps the seed, so it will deal the same cards."""
        log = self._table.log
        other = Game(self._table.clone())
        other._legal, other._pending = self._legal.copy(), self._pending.copy()
        other._past = (self._past, log, len(log)) if log else self._past
        return other

    def __copy__(self) -> "Game":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.clone()

    def __repr__(self) -> str:
        return f"<Game {self.id}, {'over' if self.over else f'to act: {self.to_act}'}>"

    def _answer(self, seat: int, move: str) -> None:
        table, pending = self._table, self._pending
        pending[seat] = move
        if len(pending) == len(table.asked):
            answers = {asked: self._notation.listed(pending[asked]) for asked in table.asked}
            self._pending = {}
            for asked, answer in answers.items():
                table.log.append(answer.entry(asked))
            table.resolve(answers)

    def _read(self, seat: int, typed: str, legal: list[str]) -> Move:
        """The slow path: a move that is spelt another way, unlisted but in range, or illegal."""
        if not isinstance(typed, str):
            raise IllegalMove(f"a move is text, not {type(typed).__name__}")
        try:
            if not legal:
                why = "the game is over" if self.over else f"seat {seat} is not to act"
                raise ValueError(why)
            if len(typed) > LONGEST_MOVE:
                raise ValueError("it is too long to be a move")
            move = self._notation[typed]
            if move.text in legal:
                return move
            amounts = self._table.ranges(seat).get(move.verb.name)
            if amounts is None or len(move.args) != 1:
                raise ValueError(self._why_not(seat, move, legal))
            if move.args[0] not in amounts:
                steps = f", in steps of {amounts.step}" if amounts.step > 1 else ""
                raise ValueError(f"the amount must be from {amounts[0]} to {amounts[-1]}{steps}")
        except ValueError as why:
            raise IllegalMove(f"`{typed[:LONGEST_MOVE]}` is illegal: {why}") from None
        return move

    def _why_not(self, seat: int, move: Move, legal: list[str]) -> str:
        complete = len(move.args) == len(move.verb.arguments)
        if complete and (reason := self._table.why_not(seat, move)):
            return reason
        more = f" and {len(legal) - 12} more" if len(legal) > 12 else ""
        return f"the legal moves are {', '.join(legal[:12])}{more}"

    def _inherited(self, bit: int) -> list[LogEntry]:
        parts, past = [], self._past
        while past:
            past, log, length = past
            parts.append(log[:length])
        return [entry for part in reversed(parts) for entry in part if entry[1] & bit]

    def _viewer(self, seat: int | None) -> int:
        if seat is not None:
            self._check_seat(seat)
        return viewer(seat)

    def _check_seat(self, seat: int) -> None:
        if seat not in range(self.seats):
            raise ValueError(f"there is no seat {seat!r}; the seats are 0 to {self.seats - 1}")


def new_game(
    game: str,
    seats: int | None = None,
    seed: int | str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    cards: str | None = None,
    dealer: int | None = None,
) -> Game:
    """Deal a game. Raises BadSetup, listing what is valid, if any argument is not.

    `cards` fixes the top of the first shuffle, top first, and `dealer` the first dealer.
    """
    return Game(new_table(game, seats, seed, options, cards=cards, dealer=dealer))


def new_table(
    game: str,
    seats: int | None = None,
    seed: int | str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    cards: str | None = None,
    dealer: int | None = None,
) -> Rules:
    """The table behind `new_game`, with nothing hidden."""
    rules = catalog.rules_for(game)
    seats = rules.default_seats if seats is None else seats
    if type(seats) is not int or seats not in rules.seat_counts:
        raise BadSetup(f"{game} is not for {seats!r} seats; it takes {catalog.seats_text(rules)}")
    try:
        stacked = read_cards(cards or "")
    except ValueError as why:
        raise BadSetup(f"in cards, {why}") from None
    values = read_options(game, rules.declared.options, options or {})
    table = rules(seats, values, new_seed() if seed is None else str(seed), stacked)
    if dealer is not None:
        if type(dealer) is not int or dealer not in range(seats):
            raise BadSetup(f"the dealer cannot be {dealer!r}; the seats are 0 to {seats - 1}")
        table.dealer = dealer
    table.start()
    return table
