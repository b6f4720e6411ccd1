"""A bot's latest rated matches on one ladder, and its results in them against each opponent."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from cardpit_arena.bots.models import Bot
from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.contests.models import ContestEntry
from cardpit_arena.matches import indexes
from cardpit_arena.matches.lists import batches
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.ratings.ladders import Ladder

# How far back it looks, so that it costs the same however long the bot has played.
MAX_MATCHES = 500


class RatedEntrant(NamedTuple):
    """One entrant in a rated match."""

    match: int
    bot: int
    version: int
    place: int
    elo_before: float
    elo_after: float


@dataclass
class HeadToHead:
    """In how many matches a bot placed above, level with and below another."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    last_loss: int | None = None

    def add(self, ours: RatedEntrant, theirs: RatedEntrant) -> None:
        self.won += ours.place < theirs.place
        self.drawn += ours.place == theirs.place
        if ours.place > theirs.place:
            self.lost += 1
            self.last_loss = ours.match

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def share_won(self) -> float:
        return round(100 * self.won / self.played, 1)

    @property
    def share_unbeaten(self) -> float:
        return round(100 * (self.won + self.drawn) / self.played, 1)


@dataclass(frozen=True)
class RecentResults:
    """The head-to-head records count only the matches of `version`, the last to have played."""

    ladder: Ladder
    steps: list[RatedEntrant]
    """The bot's entrant in each match, in the ledger's order."""
    records: dict[int, HeadToHead]
    """By the opponent's id."""
    overall: HeadToHead
    """Against the best placed opponent of each match."""

    @property
    def version(self) -> int:
        return self.steps[-1].version

    @property
    def truncated(self) -> bool:
        return len(self.steps) == MAX_MATCHES

    def opponents(self, limit: int | None = None) -> list[tuple[Bot, HeadToHead]]:
        """The most played first. In a contest, each bot has its `team_name`."""
        records = self.records
        most_played = sorted(records, key=lambda pk: (-records[pk].played, pk))[:limit]
        opponents = Bot.objects.select_related("owner")
        if self.ladder.contest_id:
            entries = ContestEntry.objects.filter(contest=self.ladder.contest_id)
            entry = entries.filter(bot=OuterRef("pk")).order_by("-pk")[:1]
            opponents = opponents.annotate(team_name=Subquery(entry.values("team__name")))
        bots = opponents.in_bulk(most_played)
        return [(bots[opponent], records[opponent]) for opponent in most_played]


def recent_results(bot: Bot, ladder: Ladder) -> RecentResults | None:
    """None before the bot's first rated match on the ladder. Void matches are left out."""
    if not (ids := _latest_rated(bot, ladder)):
        return None
    # Of a house bot's several copies in a match, the best placed stands for it.
    matches: dict[int, dict[int, RatedEntrant]] = {pk: {} for pk in ids}
    for entrant in map(RatedEntrant._make, _entrants().rows(ids=ids)):
        matches[entrant.match][entrant.bot] = entrant
    steps = [by_bot.pop(bot.pk) for by_bot in matches.values()]
    results = RecentResults(ladder, steps, defaultdict(HeadToHead), HeadToHead())
    for ours in steps:
        if ours.version == results.version and (others := matches[ours.match].values()):
            for theirs in others:
                results.records[theirs.bot].add(ours, theirs)
            results.overall.add(ours, min(others, key=lambda theirs: theirs.place))
    return results


def _latest_rated(bot: Bot, ladder: Ladder) -> list[int]:
    """The ids of its newest MAX_MATCHES that count, in the ledger's order."""
    scopes = indexes.of_bots([bot.pk]).where(
        lambda one: one.rated and Ladder(one.game, one.contest_id, one.setup_number) == ladder
    )
    newest = (row for ids in batches([scopes], MAX_MATCHES) for row in _counted().rows(ids=ids))
    return [pk for _, pk in sorted(islice(newest, MAX_MATCHES))]


@compiled
def _counted() -> QuerySet[Any]:
    rated = Match.objects.filter(OneOf("pk", "ids"), sequence__isnull=False)
    return rated.exclude(status=Match.Status.VOID).order_by("-id").values_list("sequence", "pk")


@compiled
def _entrants() -> QuerySet[Any]:
    columns = "match", "bot", "version__number", "place", "elo_before", "elo_after"
    return Entrant.objects.filter(OneOf("match", "ids")).order_by("-place").values_list(*columns)
