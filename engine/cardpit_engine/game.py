"""`Game`, the public interface to a game in progress, and what it shows a seat: `View`, `Turn`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, fields
from functools import cached_property, partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from cardpit_engine import catalog
from cardpit_engine.cards import cards as read_cards
from cardpit_engine.chance import derive, new_seed
from cardpit_engine.errors import BadSetup, IllegalMove
from cardpit_engine.events import Event, LogEntry, redact
from cardpit_engine.moves import Move
from cardpit_engine.options import Value, read_options
from cardpit_engine.rules import Rules
from cardpit_engine.sampling.history import Cursor, EventHistory, before_sample, cursor_after
from cardpit_engine.zones import copy_zones, viewer

if TYPE_CHECKING:
    from cardpit_engine.sampling.sampler import Sampler

MAX_MOVE_LENGTH = 200
TURN_CLOCK_SECONDS = 60.0  # what a turn's clock shows where nobody keeps time

# The logs of the games that a clone descends from, as a linked list, so that cloning copies none:
# (the older logs, the parent's log, its length when it was cloned). A position counts entries from
# the start of the oldest log.
_LogChain = tuple["_LogChain", list[LogEntry], int] | None


@dataclass(slots=True)
class View:
    """What one seat, or a spectator, sees. Zones list their cards bottom first."""

    hand: list[str]
    zones: dict[str, list[str]]
    facts: dict[str, Any]


@dataclass(kw_only=True)
class Turn:
    """Everything that a seat knows when it has to move. `Bot.act` gets one for each decision.

    Cards and moves are text, such as `"Qs"` and `"play Qs"`.
    """

    game: str
    """The game's id, such as `"hearts"`."""
    options: dict[str, Value]
    """Every option's value, defaults included."""
    seats: int
    """The number of seats at the table."""
    seat: int
    """The seat that has to move, counted from 0."""
    moves: list[str]
    """The legal moves; never empty."""
    ranges: dict[str, range]
    """Verbs that take any amount in a range, of which `moves` lists only a few."""
    hand: list[str]
    """This seat's hand. Empty in a game that has no hands."""
    zones: dict[str, list[str]]
    """Every zone's cards, bottom first, with `??` for hidden ones."""
    facts: dict[str, Any]
    """The public state other than cards, by name. The game's rules page lists the facts."""
    events: list[Event]
    """What this seat saw since its last turn."""
    clock: float
    """The CPU seconds that the bot has left at this table."""
    # Not a field, so that it stays out of `==`, `repr` and `asdict`.
    _cursor: InitVar[Cursor | None] = None

    def __post_init__(self, _cursor: Cursor | None) -> None:
        vars(self)["_cursor"] = _cursor

    def sample(self) -> "Game":
        """Returns a `Game` that fits all that this seat has seen, with hidden cards guessed.

        Each call makes a new guess. The guesses follow from the table's rng seed, so a match can be
        repeated.
        """
        sampler = self._sampler
        game = Game(table := sampler.table())
        game._earlier = partial(before_sample, sampler.cursor, self.seat, copy_zones(table.zones))
        return game

    @cached_property
    def _sampler(self) -> "Sampler":
        from cardpit_engine.sampling.sampler import Sampler

        return Sampler(self, vars(self)["_cursor"] or cursor_after(self.events, new_seed()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies and pickles as a plain `Turn`, even from a subclass that decodes lazily."""
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return object.__new__, (Turn,), state | {"_cursor": vars(self)["_cursor"]}


@dataclass(kw_only=True)
class Result:
    """How a table ended. `Bot.end` gets it."""

    scores: list[int]
    """Each seat's final score. Higher is better."""
    capped: bool
    """Whether a limit on deals, turns or moves ended the game."""
    events: list[Event]
    """What this seat saw after its last turn."""


class Game:
    """A game in progress at one table. It takes text and checks every move.

    Create one with `new_game` or `Turn.sample`.

    Usually one seat is to act. In a tick, several seats answer at once, and their moves take effect
    together when the last of them has played.

    >>> game = new_game("hearts", seed=7, options={"passing": False})
    >>> (seat,) = game.to_act
    >>> game.moves(seat)
    ['play 2c']
    """

    # In a sample: what a seat knew as it began, for that seat's own samples.
    _earlier: Callable[[int], Sequence[Event]] | None

    def __init__(self, table: Rules) -> None:
        self._table, self._notation = table, table.notation
        self._legal: dict[int, list[str]] = {}
        # A tick's answers so far. The rules get them only when the last one has come.
        self._pending: dict[int, str] = {}
        self._parent_logs: _LogChain = None
        self._earlier = None
        self._log_start = 0  # the position of its own log's first entry
        self._last_turns = [0] * table.seats  # for each seat, the position when it last moved
        self._cursors: dict[int, Cursor] = {}  # for each seat, that of its latest `turn`
        # For each viewer: how much of the log has been scanned, and the entries that it may see.
        self._visible_entries: dict[int | None, tuple[int, list[LogEntry]]] = {}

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
        """The seats that have yet to move: several in a tick, and none once the game is over."""
        if self._pending:
            return [*filterfalse(self._pending.__contains__, self._table.asked)]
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
        """Each seat's score so far. Higher is better, and they are final once the game is over."""
        return self._table.scores()

    def moves(self, seat: int) -> list[str]:
        """Returns the seat's legal moves, or an empty list if it is not to act."""
        if seat in self._legal:
            return self._legal[seat].copy()
        table = self._table
        if seat not in table.asked or seat in self._pending:
            return []
        self._legal[seat] = legal = table.moves(seat)
        return legal.copy()

    def ranges(self, seat: int) -> dict[str, range]:
        """Returns the amounts allowed for each verb that takes a range, such as `raise`.

        `moves` lists only a few of those amounts.
        """
        self._check_seat(seat)
        return self._table.ranges(seat) if seat in self.to_act else {}

    def play(self, seat: int, move: str) -> None:
        """Makes a move for the seat. Raises IllegalMove, and changes nothing, if it is illegal."""
        table, notation = self._table, self._notation
        legal = self._legal.pop(seat, None) or (table.moves(seat) if seat in self.to_act else [])
        if move not in legal:
            move = self._parse_and_check(seat, move, legal).text
        self._last_turns[seat] = self._log_start + len(table.log)
        try:
            if table.tick:
                self._answer_tick(seat, move)
                return
            entry, handler, args = notation.steps[seat].get(move) or notation.step(seat, move)
            table.log.append(entry)
            # The usual calls are spelt out: unpacking arguments takes as long as a short handler.
            if len(args) == 1:
                handler(table, seat, args[0])
            elif not args:
                handler(table, seat)
            else:
                handler(table, seat, *args)
        except IllegalMove as error:  # which a referee would count against the bot
            raise RuntimeError(f"{table.id}'s rules offered `{move}`, and refused it") from error

    def view(self, seat: int | None) -> View:
        """Returns what the seat sees now. Pass `None` for a spectator's view."""
        zones = self._table.faces(self._viewer_bit(seat))
        return View(list(zones.get(f"hand{seat}", ())), zones, self._table.facts())

    def events(self, seat: int | None, since: int = 0) -> list[Event]:
        """Returns the events that the seat has seen, skipping the first `since` of them."""
        bit, log = self._viewer_bit(seat), self._table.log
        scanned, entries = self._visible_entries.get(seat) or (0, self._parent_entries(bit))
        entries += [entry for entry in log[scanned:] if entry[1] & bit]
        self._visible_entries[seat] = len(log), entries
        return redact(entries[since:], bit)

    def turn(self, seat: int, clock: float = TURN_CLOCK_SECONDS) -> Turn:
        """Returns the `Turn` that a bot in the seat would get. Raises ValueError if it has none.

        Its events are those since the seat last had to move, so asking twice gives equal turns.
        """
        if seat not in self._table.asked or seat in self._pending:
            self._check_seat(seat)
            why = "the game is over" if self.over else f"the seats to act are {self.to_act}"
            raise ValueError(f"seat {seat} has no turn: {why}")
        now, cursor = self._log_start + len(self._table.log), self._cursors.get(seat)
        if not cursor or cursor.offset != now:  # or else its samples go on, and do not repeat
            history = cursor.history if cursor else self._new_history(seat)
            cursor = self._cursors[seat] = Cursor(history, now, now)
        events = cursor.history.read(self._last_turns[seat], now)
        return self._build_turn(seat, [*events], clock, cursor)

    def result(self, seat: int) -> Result:
        """Returns the `Result` that a bot in the seat would get, once the game is over."""
        self._check_seat(seat)
        if not self.over:
            raise ValueError(f"there is no result yet: the seats to act are {self.to_act}")
        now = self._log_start + len(self._table.log)
        events = self._new_history(seat).read(self._last_turns[seat], now)
        return Result(scores=self.scores, capped=self.capped, events=[*events])

    def clone(self) -> "Game":
        """Returns an independent copy. It keeps the seed, so it will deal the same cards."""
        log = self._table.log
        other = Game(self._table.clone())
        other._legal, other._pending = self._legal.copy(), self._pending.copy()
        other._parent_logs = (self._parent_logs, log, len(log)) if log else self._parent_logs
        other._log_start, other._last_turns = self._log_start + len(log), self._last_turns.copy()
        other._earlier = self._earlier
        return other

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out the cursors, which would be pickled with positions of their own."""
        return vars(self) | {"_cursors": {}}

    def __copy__(self) -> "Game":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.clone()

    def __repr__(self) -> str:
        return f"<Game {self.id}, {'over' if self.over else f'to act: {self.to_act}'}>"

    def _build_turn(self, seat: int, events: list[Event], clock: float, cursor: Cursor) -> Turn:
        table = self._table
        zones = table.faces(viewer(seat))
        return Turn(
            game=table.id,
            options=dict(table.options),
            seats=table.seats,
            seat=seat,
            moves=self.moves(seat),
            ranges=table.ranges(seat),
            hand=[*zones.get(f"hand{seat}", ())],
            zones=zones,
            facts=table.facts(),
            events=events,
            clock=clock,
            _cursor=cursor,
        )

    def _new_history(self, seat: int) -> EventHistory:
        table = self._table
        read = partial(_seen_between, self._parent_logs, table.log, self._log_start, viewer(seat))
        earlier = partial(self._earlier, seat) if self._earlier else None
        return EventHistory(read, derive(table.seed, f"bot/0/{seat}"), earlier)

    def _answer_tick(self, seat: int, move: str) -> None:
        """Holds a seat's answer back, and resolves the tick if it is the last."""
        table, pending = self._table, self._pending
        pending[seat] = move
        if len(pending) == len(table.asked):
            answers = {asked: self._notation.listed(pending[asked]) for asked in table.asked}
            self._pending = {}
            for asked, answer in answers.items():
                table.log.append(answer.entry(asked))
            table.resolve(answers)

    def _parse_and_check(self, seat: int, typed: str, legal: list[str]) -> Move:
        """Parses a move that is not in `legal`, and raises IllegalMove unless it is allowed.

        This is the slow path, for other spellings and for amounts that are in range but not listed.
        """
        if not isinstance(typed, str):
            raise IllegalMove(f"a move is text, not {type(typed).__name__}")
        try:
            if not legal:
                why = "the game is over" if self.over else f"seat {seat} is not to act"
                raise ValueError(why)
            if len(typed) > MAX_MOVE_LENGTH:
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
            raise IllegalMove(f"`{typed[:MAX_MOVE_LENGTH]}` is illegal: {why}") from None
        return move

    def _why_not(self, seat: int, move: Move, legal: list[str]) -> str:
        complete = len(move.args) == len(move.verb.arguments)
        if complete and (reason := self._table.why_not(seat, move)):
            return reason
        more = f" and {len(legal) - 12} more" if len(legal) > 12 else ""
        return f"the legal moves are {', '.join(legal[:12])}{more}"

    def _parent_entries(self, bit: int) -> list[LogEntry]:
        """The log entries from before this game was cloned that one viewer may see."""
        parts, chain = [], self._parent_logs
        while chain:
            chain, log, length = chain
            parts.append(log[:length])
        return [entry for part in reversed(parts) for entry in part if entry[1] & bit]

    def _viewer_bit(self, seat: int | None) -> int:
        if seat is not None:
            self._check_seat(seat)
        return viewer(seat)

    def _check_seat(self, seat: int) -> None:
        if seat not in range(self.seats):
            raise ValueError(f"there is no seat {seat!r}; the seats are 0 to {self.seats - 1}")


def _seen_between(
    chain: _LogChain, log: list[LogEntry], log_start: int, bit: int, start: int, stop: int
) -> list[Event]:
    """The events that a viewer saw between two positions, of which `stop` lies in `log`."""
    if start >= log_start:
        return redact(log[start - log_start : stop - log_start], bit)
    parts = [log[: stop - log_start]]
    while chain and start < log_start:
        chain, log, length = chain
        log_start -= length
        parts.append(log[max(start - log_start, 0) : length])
    return redact([entry for part in reversed(parts) for entry in part], bit)


def new_game(
    game: str,
    seats: int | None = None,
    seed: int | str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    cards: str | None = None,
    dealer: int | None = None,
) -> Game:
    """Deals a new game. Raises BadSetup, listing what is valid, if an argument is not.

    `seats` and `options` default to the game's own, and `seed` to a random one. The same seed deals
    the same cards. `cards` fixes the top of the first shuffle, top first, and `dealer` the first
    dealer.
    """
    table = new_table(game, seats, seed, options, cards=cards, dealer=dealer)
    table.keep_facts = None
    return Game(table)


def new_table(
    game: str,
    seats: int | None = None,
    seed: int | str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    cards: str | None = None,
    dealer: int | None = None,
) -> Rules:
    """Like `new_game`, but returns the `Rules` instance, which hides no card and checks no move."""
    rules = catalog.rules_for(game)
    seats = rules.default_seats if seats is None else seats
    if type(seats) is not int:
        counts = catalog.seats_text(rules)
        raise BadSetup(f"{game} is not for {seats!r} seats; it takes {counts}, as an int")
    if seats not in rules.seat_counts:
        raise BadSetup(f"{game} is not for {seats!r} seats; it takes {catalog.seats_text(rules)}")
    try:
        stacked = read_cards(cards or "")
    except ValueError as why:
        raise BadSetup(f"in cards, {why}") from None
    if options and not isinstance(options, Mapping):
        raise BadSetup(f"options is a dict of names and values, not {options!r}")
    values = read_options(game, rules.declared.options, options or {})
    table = rules(seats, values, new_seed() if seed is None else str(seed), stacked)
    if dealer is not None:
        if type(dealer) is not int or dealer not in range(seats):
            raise BadSetup(f"the dealer cannot be {dealer!r}; the seats are 0 to {seats - 1}")
        table.dealer = dealer
    table.start()
    return table
