"""A short look ahead over the cards in sight, for the games that are played from pile to pile.

A game's bot only says what each pile costs, and a win costs nothing. Every plan lowers the cost,
so the bot cannot loop; without one it turns to the stock, and resigns when that is spent.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import ClassVar, NamedTuple

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, HIDDEN, JOKER
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.building import MOVE, Building
from cardpit_engine.games.solitaire.piles import Cards
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE

UNSEEN = JOKER  # stands for a face-down card, since no solitaire has a joker
READ = CARD | {HIDDEN: UNSEEN}

Cost = Callable[[Cards], int]
remembered = lru_cache(maxsize=20_000)  # for costs: most piles recur in many positions


class Line(NamedTuple):
    """Some moves, and the position that they lead to. The cheapest and shortest sorts first."""

    cost: int
    length: int
    moves: tuple[str, ...]
    piles: tuple[Cards, ...]
    open_ended: bool = True  # false once it is not known what the table will look like


class Planner(Bot):
    rules: ClassVar[type[Building]]
    costs: ClassVar[Mapping[str, Cost]]  # by the zone's name without its number; others are free
    patience: ClassVar[int]  # positions to try beyond the best so far

    def __init__(self) -> None:
        self.plan: tuple[str, ...] = ()  # from the move last chosen onwards

    def act(self, turn: Turn) -> str:
        # Whoever consults this bot may play something else, and that spoils the plan.
        made = tuple(event.move for event in turn.events if event.kind == "move")
        rest = self.plan[1:] if made == self.plan[:1] else ()
        self.plan = rest or self.best_line(Board(self, turn)).moves
        return self.plan[0] if self.plan else self.when_stuck(turn)

    def when_stuck(self, turn: Turn) -> str:
        return next(move for move in (DRAW(), RECYCLE(), RESIGN()) if move in turn.moves)

    def sets_off(self, pile: Cards) -> bool:
        """Whether the table does something of its own when a pile comes to look like this."""
        return bool(pile) and pile[-1] == UNSEEN

    def best_line(self, board: "Board") -> Line:
        best, waited = board.start, 0
        frontier, met = [best], {likeness(best)}
        while frontier and best.cost and waited < self.patience:
            line = heappop(frontier)
            best, waited = (line, 0) if line.cost < best.cost else (best, waited + 1)
            if line.open_ended:
                for longer in board.continuations(line):
                    if (key := likeness(longer)) not in met:
                        met.add(key)
                        heappush(frontier, longer)
            elif line is best:
                break
        return best


def likeness(line: Line) -> tuple[int, frozenset[Cards]]:
    """The same for positions that differ only in the order of their piles."""
    return line.cost, frozenset(line.piles)


class Board:
    """An empty table of the bot's own, where it sets positions out for the rules to list moves."""

    def __init__(self, bot: Planner, turn: Turn) -> None:
        self.sets_off = bot.sets_off
        self.table = bot.rules(turn.seats, turn.options, seed="")
        self.zones = [zone for zones in self.table.piles().values() for zone in zones]
        self.number = {zone.name: number for number, zone in enumerate(self.zones)}
        self.costs = [bot.costs.get(name.rstrip("0123456789"), free) for name in self.number]
        piles = tuple(tuple(map(READ.__getitem__, turn.zones[name])) for name in self.number)
        for zone, pile in zip(self.zones, piles, strict=True):
            zone.down = pile.count(UNSEEN)
        total = sum(cost(pile) for cost, pile in zip(self.costs, piles, strict=True))
        self.start = Line(total, 0, (), piles)

    def continuations(self, line: Line) -> Iterator[Line]:
        for zone, pile in zip(self.zones, line.piles, strict=True):
            zone[:] = pile
        for source, count, target in self.table.transfers():
            yield self.after(line, source.name, count, target.name)

    def after(self, line: Line, source: str, count: int, target: str) -> Line:
        piles, giver, taker = list(line.piles), self.number[source], self.number[target]
        left, grown = piles[giver][:-count], piles[taker] + piles[giver][-count:]
        cost = line.cost
        for number, pile in (giver, left), (taker, grown):
            cost += self.costs[number](pile) - self.costs[number](piles[number])
            piles[number] = pile
        moves = (*line.moves, MOVE(source, count, target))
        open_ended = not (self.sets_off(left) or self.sets_off(grown))
        return Line(cost, len(moves), moves, tuple(piles), open_ended)


def free(pile: Cards) -> int:
    return 0
