"""The set-ups that every game is tried in: each seat count, and each option changed."""

from dataclasses import dataclass

from cardpit_engine.catalog import game_ids, rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import new_game
from cardpit_engine.options import TextPattern
from tests import slices

# A run without --all takes this many of a game's other set-ups, and this many seeds for each.
CASES_PER_SLICE, SEEDS_PER_SLICE = 2, 2
# Every slice draws from these, so a slice can fail only where `--all` fails too.
SEEDS = range(8)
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
    """The values to try besides the default: all of a short list, and a few of a long range."""
    allowed = option.allowed
    if isinstance(allowed, TextPattern):
        allowed = allowed.examples
    elif isinstance(allowed, range) and len(allowed) > 6:
        usual = 0 if option.default is None else allowed.index(option.default)
        allowed = [allowed[0], allowed[usual // 2], allowed[min(usual + 1, len(allowed) - 1)]]
    return [value for value in dict.fromkeys(allowed) if value != option.default]


def is_valid(case):
    try:
        case.new(seed=0)
    except BadSetup:
        return False
    return True


def cases(game, thorough):
    """The game's default set-up, and then either all its others or this slice's."""
    rules = rules_for(game)
    default = Case(game, rules.default_seats)
    others = [
        Case(game, seats, SHORTER.get(game, ()))
        for seats in rules.seat_counts
        if seats != default.seats
    ]
    for name, option in rules.declared.options.items():
        changed = [Case(game, default.seats, ((name, value),)) for value in other_values(option)]
        valid = list(filter(is_valid, changed))
        assert valid, f"{game}'s {name} can never be changed"
        others += valid
    return [default, *(others if thorough else slices.choose(others, CASES_PER_SLICE, game))]


def seeds(case, thorough):
    return SEEDS if thorough else slices.choose(SEEDS, SEEDS_PER_SLICE, case)


def all_cases(thorough):
    return [case for game in game_ids() for case in cases(game, thorough)]
