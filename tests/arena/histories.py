"""A ledger with something of everything in it."""

from cardpit_arena.accounts.models import User
from cardpit_arena.ratings.history import EloHistory
from cardpit_arena.ratings.models import LedgerLine
from cardpit_arena.ratings.services import void_match
from tests.arena.factories import CRASH, ladder_match, new_version, passed, play, ready_version


def rating_history(bot):
    steps, more = EloHistory(bot).page_after(None, 500)
    assert not more
    return steps


def eventful_history(house, rng, matches=30):
    """Matches of two and of four, with ties, faults, house bots' copies, new versions and voids."""
    field = [ready_version(User.objects.create_user(name)) for name in "abc"]
    standing = []
    for _ in range(matches):
        if rng.random() < 0.2:
            field.append(passed(new_version(field.pop(0).bot)))
        entrants = rng.choice([2, 4])
        line_up = rng.sample(field, rng.randint(1, entrants - 1))
        line_up += rng.choices([house["random"], house["basic"]], k=entrants - len(line_up))
        outcomes = [rng.choice([0, 1, 2, 3 if one.bot.house else CRASH]) for one in line_up]
        standing.append(play(ladder_match(*line_up), outcomes))
        if rng.random() < 0.2:
            void_match(standing.pop(rng.randrange(len(standing))).pk)
    assert set(LedgerLine.objects.values_list("kind", flat=True)) == set(LedgerLine.Kind.values)
