"""How long a match takes, and how long it may take.

The budget is the clock that a match may grant its bots: tables x (seats x `table_seconds` +
decisions x `decision_seconds`), for tables of the game's `Length.long`. `budget_check` refuses
what is over it.
"""

from collections.abc import Mapping
from functools import cache
from math import ceil
from typing import Any, NamedTuple, Protocol

from django.conf import settings

from cardpit_arena.accounts.models import User
from cardpit_arena.catalog.games import game_info, is_removed
from cardpit_arena.contests.models import Contest
from cardpit_engine.catalog import built_in_pages, rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.setups import table_length
from cardpit_engine.tournaments import EXTRA_ROUNDS

LEG_START_SECONDS = 0.1  # for each leg's sandboxes, while every core is busy
LADDER_MATCH_SECONDS = 1.5  # of play between two quick bots, roughly, in any game
ROUND_SECONDS = 0.0002  # for one exchange with the bots, which a leg's open tables share
MIN_DECISION_SECONDS = 0.01  # what a decision costs the budget at least, as it must be recorded
MAX_TABLE_DECISIONS = 100_000  # so that the table's line in the record can be opened
MAX_MATCH_DECISIONS = 10_000_000  # so that the record fits a worker's scratch space


class MatchSettings(Protocol):
    """What decides how long a match takes. A `Match`, `Tournament` or `Contest` will do."""

    @property
    def game(self) -> str: ...
    @property
    def seats(self) -> int: ...
    @property
    def options(self) -> Mapping[str, Any]: ...
    @property
    def deals(self) -> int: ...
    @property
    def table_seconds(self) -> float: ...
    @property
    def decision_seconds(self) -> float: ...


class Seconds(NamedTuple):
    quick: float
    """With bots that answer at once."""
    full: float
    """With bots that use all their clock, at tables that last until the game's limits."""
    exchanges: float = 0
    """The part of `quick` that comes of having few tables, and is no longer for a slow bot."""


def match_seconds(match: MatchSettings, entrants: int) -> Seconds:
    """How long the match holds a worker's slot. It makes no query."""
    start, tables = entrants * LEG_START_SECONDS, match.deals * entrants
    try:
        length = table_length(match.game, match.seats, match.options)
        referee = quick_decision_seconds(match.game)
    except Exception as error:
        # It was stored before the game changed, so its runner will fail at once. The scheduler
        # asks too, and a plug-in's error must not stop the other games' matches.
        if match.game in built_in_pages() and not isinstance(error, BadSetup):
            raise
        return Seconds(start, start)
    clock = match.seats * match.table_seconds + length.long * (match.decision_seconds + referee)
    # `referee` has a decision's part of an exchange that the ladder's number of tables share.
    unshared = max(1 - match.deals / rules_for(match.game).ladder.deals, 0)
    exchanges = entrants * length.usual * unshared * ROUND_SECONDS
    quick = start + tables * length.usual * referee + exchanges
    return Seconds(quick, max(quick, start + tables * clock), exchanges)


@cache
def quick_decision_seconds(game: str) -> float:
    """What one decision takes in all, when the bot answers at once."""
    ladder = rules_for(game).ladder
    decisions = 2 * ladder.deals * table_length(game, ladder.seats, ladder.options).usual
    return LADDER_MATCH_SECONDS / decisions


def contest_of(match: MatchSettings) -> int | None:
    """The id of the contest whose settings these are, if any. It is 0 for one not yet saved."""
    return (match.pk or 0) if isinstance(match, Contest) else getattr(match, "contest_id", None)


def ladder_entrants(game: str, seats: int) -> int:
    """How many entrants a ladder seats in a match, when it has enough bots."""
    return 2 if game_info(game).teams else max(seats, 2)


def usual_deals(match: MatchSettings) -> int:
    """The ladder's deal sets, or fewer if tables are several times as long as the ladder's."""
    ladder = rules_for(match.game).ladder
    ours = table_length(match.game, match.seats, match.options).usual
    usual = table_length(match.game, ladder.seats, ladder.options).usual
    # For each seat, since a larger table takes more decisions and is no longer for any one bot.
    times = round(ours / match.seats / (usual / ladder.seats), 6)
    return ceil(ladder.deals / times) if times >= 2 else ladder.deals


def allowed_seconds(match: MatchSettings, user: User | None) -> float:
    """The budget for a match that this user asks for. A contest has staff's, whoever asks."""
    staff = contest_of(match) is not None or (user is not None and user.is_staff)
    hours: int = max(settings.MATCH_BUDGET_HOURS, settings.STAFF_MATCH_BUDGET_HOURS if staff else 0)
    return hours * 3600


def table_cost(match: MatchSettings) -> float:
    """The seconds of the budget that one table uses."""
    return match.seats * match.table_seconds + long_decisions(match) * _decision_cost(match)


def long_decisions(match: MatchSettings) -> float:
    return table_length(match.game, match.seats, match.options).long


def affordable_deals(match: MatchSettings, entrants: int, user: User | None) -> int:
    """How many deal sets like this match's the user's budget pays for."""
    by_time = allowed_seconds(match, user) / table_cost(match)
    return int(min(by_time, MAX_MATCH_DECISIONS / long_decisions(match)) / entrants)


def extra_deals(match: MatchSettings, entrants: int, user: User | None) -> int:
    """The deal sets of each match that follows a tie: as many again, if the budget has room."""
    if is_removed(match.game):  # so its length is not known
        return 1
    spare = affordable_deals(match, entrants, user) - match.deals
    return max(1, min(match.deals, spare // EXTRA_ROUNDS))


def max_table_decisions(match: MatchSettings, entrants: int, user: User | None) -> int:
    """When the referee stops a table: after its share of the budget, or twice a long table.

    A game's length is no strict bound: two deep stacks can raise each other almost for ever.
    """
    tables = match.deals * entrants
    spare = allowed_seconds(match, user) / tables - match.seats * match.table_seconds
    share = min(spare / _decision_cost(match), MAX_MATCH_DECISIONS / tables)
    return int(max(share, 2 * long_decisions(match)))


def _decision_cost(match: MatchSettings) -> float:
    return max(match.decision_seconds, MIN_DECISION_SECONDS)
