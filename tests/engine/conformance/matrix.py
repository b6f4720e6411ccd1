"""The set-ups that every game is tried in: each seat count, and each option changed."""

from dataclasses import dataclass
from random import Random

from cardpit_engine.catalog import game_ids, rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_game
from cardpit_engine.options import TextPattern

SLICE = 2  # set-ups a game, besides its default, in the quick run
# Random Spoons players seldom collect four, and 13 of them take 270,000 moves to reach the caps.
SHORTER = {"spoons": (("max_ticks", 30), ("max_rounds", 12))}


@dataclass(frozen=True)
class Case:
    game: str
    seats: int
    options: tuple = ()

    def __str__(self):
        return "-".join([self.game, str(self.seats), *(f"{k}={v}" for k, v in self.options)])

    def new(self, seed, cards=None):
        return new_game(self.game, self.seats, seed, dict(self.options), cards=cards)


def other_values(option):
    allowed = option.allowed
    if isinstance(allowed, TextPattern):
        allowed = allowed.examples
    elif isinstance(allowed, range) and len(allowed) > 6:
        usual = 0 if option.default is None else allowed.index(option.default)
        allowed = [allowed[0], allowed[usual // 2], allowed[min(usual + 1, len(allowed) - 1)]]
    return [value for value in dict.fromkeys(allowed) if value != option.default]


def sets_up(case):
    try:
        case.new(seed=0)
    except BadSetup:
        return False
    return True


def cases(game, thorough):
    rules = rules_for(game)
    default = Case(game, rules.default_seats)
    others = [
        Case(game, seats, SHORTER.get(game, ()))
        for seats in rules.seat_counts
        if seats != default.seats
    ]
    for name, option in rules.declared.options.items():
        changed = [Case(game, default.seats, ((name, value),)) for value in other_values(option)]
        valid = list(filter(sets_up, changed))
        assert valid, f"{game}'s {name} can never be changed"
        others += valid
    return [
        default,
        *(others if thorough else Random(game).sample(others, min(SLICE, len(others)))),
    ]


def all_cases(thorough):
    return [case for game in game_ids() for case in cases(game, thorough)]
