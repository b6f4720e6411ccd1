"""Reading ratings."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull

from cardpit_arena.bots.models import Bot, BotGame, BotVersion, Trial
from cardpit_arena.common.compiled import compiled
from cardpit_arena.contests.models import ContestEntry
from cardpit_arena.ratings.ladders import Ladder, contest_key
from cardpit_arena.ratings.models import Ledger, Rating

BEST_FIRST = F("fitted").desc(nulls_last=True), "-elo", "version__bot"


@dataclass(frozen=True)
class LeaderboardRow:
    """A row of a leaderboard. `fitted`, `low` and `high` are None until its first fit."""

    rank: int
    bot: Bot
    version: BotVersion
    elo: float
    matches: int
    fitted: float | None = None
    low: float | None = None
    high: float | None = None
    too_close: bool = False
    """Whether it is too close to call against the row above: their intervals overlap."""
    earlier_version: bool = field(default=False, compare=False)
    """Whether the row is that of a version which played before the one that plays now."""
    team_id: int | None = None
    team_name: str | None = None
    """In a contest, unless it is a house bot or a reference bot."""


def ranked_entries() -> QuerySet[BotGame]:
    """The users' bots that each game's leaderboard lists, once they are rated there.

    A bot whose active version failed its trial in a game cannot play it, so it has no rank there.
    """
    failed = Trial.objects.filter(contest=None).filter(
        version=OuterRef("bot__active_version"), game=OuterRef("game"), status=Trial.Status.FAILED
    )
    return BotGame.objects.filter(
        ~Exists(failed),
        bot__retired=False,
        bot__active_version__isnull=False,
        bot__owner__is_active=True,
    )


def live_ledgers() -> QuerySet[Ledger]:
    """The games' ledgers, and those of contests' present set-ups that are not final."""
    present = Q(contest=None) | Q(ladder=contest_key("contest__"))
    return Ledger.objects.filter(present, final_at=None)


def ranked(ladder: Ladder) -> QuerySet[Rating]:
    """The ratings on a leaderboard: at most one for a bot."""
    if ladder.contest_id is not None:
        entries = _contest_entries().filter(contest=ladder.contest_id)
        return _with_ids(_chosen(entries))
    entries_of_game = ranked_entries().filter(game=ladder.game)
    return _with_ids(_chosen_in_games(entries_of_game), _house().filter(ladder=ladder.key))


def ranked_on_live_ladders() -> QuerySet[Rating]:
    """The ratings on the leaderboards of all `live_ledgers`."""
    entries = _contest_entries().filter(contest__in=live_ledgers().values("contest"))
    return _with_ids(_chosen_in_games(ranked_entries()), _house(), _chosen(entries))


def elo_by_bot(ladder: Ladder, bots: Collection[int]) -> dict[int, float]:
    """The Elo that each of these bots shows on a ladder. Unrated bots are left out."""
    if ladder.contest_id is None:  # a bot that is off the leaderboard still has one
        entries = BotGame.objects.filter(game=ladder.game, bot__in=bots)
        ratings = _with_ids(_chosen_in_games(entries), _house().filter(ladder=ladder.key))
    else:
        ratings = ranked(ladder)
    return dict(ratings.filter(version__bot__in=bots).values_list("version__bot", "elo"))


def leaderboard(ladder: Ladder, start: int = 0, stop: int | None = None) -> list[LeaderboardRow]:
    """A ladder's rows, or the slice [start:stop] of them, best first, in one query.

    Ranks count from 1 and follow `fitted`. Versions that await their first fit come last, by Elo.
    Of two equal ratings the older bot's comes first.
    """
    first = max(start - 1, 0)  # the row above says whether the first one is too close to call
    # Only the rows of the slice are joined with their owners, and read whole.
    chosen = Rating.objects.filter(pk__in=_in_order(ladder).values("pk")[first:stop])
    ratings = (
        _with_entries(ladder, chosen).select_related("version__bot__owner").order_by(*BEST_FIRST)
    )
    standings = [
        _standing(rank, rating, above)
        for rank, (above, rating) in enumerate(pairwise([None, *ratings]), start=first + 1)
        if rating
    ]
    return standings[start - first :]


@dataclass(frozen=True)
class LazyLeaderboard:
    """A leaderboard for a paginator, which reads only the slice that it asks for."""

    ladder: Ladder

    def __getitem__(self, window: slice) -> list[LeaderboardRow]:
        return leaderboard(self.ladder, window.start, window.stop)


def count_ranked(ladder: Ladder) -> int:
    return ranked(ladder).count()


def standing_of(bot: Bot, ladder: Ladder) -> LeaderboardRow | None:
    """The bot's row of the leaderboard, if it has one."""
    order = _ratings_and_bots(ladder).rows()
    at = next((at for at, (_, bot_id) in enumerate(order) if bot_id == bot.pk), None)
    if at is None:
        return None
    own, above = order[at][0], order[at - 1][0] if at else None
    ratings = _with_entries(ladder, Rating.objects.select_related("version__bot__owner"))
    found = ratings.in_bulk([own, above])
    return _standing(at + 1, found[own], found.get(above)) if own in found else None


def current_ratings(bot: Bot) -> QuerySet[Rating]:
    """The rating that the bot shows on each of its games' public ladders, where it has one."""
    entries = BotGame.objects.filter(bot=bot)
    ratings = _with_ids(_chosen_in_games(entries), _house().filter(version__bot=bot))
    return ratings.select_related("version__bot").order_by("ladder")


def _contest_entries() -> QuerySet[ContestEntry]:
    """Those that a contest's leaderboard lists, whatever has become of their bots or owners.

    A final one gains no row, and loses only that of a team which an organiser withdraws.
    """
    final = Exists(Ledger.objects.filter(ladder=OuterRef("ladder"), final_at__isnull=False))
    row = Rating.objects.filter(ladder=OuterRef("ladder"), version__bot=OuterRef("bot"), final=True)
    standing = Q(withdrawn_at=None)
    listed = Q(~final, standing, version__isnull=False) | Q(Exists(row), standing | Q(team=None))
    entries = ContestEntry.objects.annotate(ladder=contest_key("contest__"), playing=F("version"))
    return entries.filter(listed)


def _house() -> QuerySet[Rating]:
    """The house bots' ratings on the public ladders, where they need no entry."""
    house = BotVersion.objects.filter(bot__owner=None)
    return Rating.objects.filter(version__in=house, matches__gt=0).exclude(ladder__contains="/")


def _chosen_in_games(entries: QuerySet[BotGame]) -> QuerySet[Any]:
    return _chosen(entries.annotate(ladder=F("game"), playing=F("bot__active_version")))


def _chosen(entries: QuerySet[Any]) -> QuerySet[Any]:
    """The id of the rating that stands for each entry, which has a `ladder` and a `playing`.

    It is that of the version that plays. Until that has a match which counts, it is the one that
    the last fit listed, or else the highest version's. On a final ladder it stays what it was.
    """
    played = Rating.objects.filter(ladder=OuterRef("ladder"), matches__gt=0).values_list("pk")
    own = played.filter(version__bot=OuterRef("bot"))
    earlier = own.order_by(IsNull(F("fitted"), True), "-version__number")
    choices = [played.filter(version=OuterRef("playing")), earlier[:1]]
    if entries.model is ContestEntry:
        choices.insert(0, own.filter(final=True)[:1])
    # Chosen entry by entry, so that the cost does not grow with the number of old versions.
    return entries.values_list(Coalesce(*(Subquery(choice) for choice in choices)))


def _with_ids(chosen: QuerySet[Any], *others: QuerySet[Any]) -> QuerySet[Rating]:
    """The ratings that any of these select. Each is from `_chosen`, or a queryset of ratings."""
    ids = [one.values_list("pk") if one.model is Rating else one for one in others]
    return Rating.objects.filter(pk__in=chosen.union(*ids, all=True) if ids else chosen)


def _in_order(ladder: Ladder) -> QuerySet[Rating]:
    return ranked(ladder).order_by(*BEST_FIRST)


@compiled
def _ratings_and_bots(ladder: Ladder) -> QuerySet[Any]:
    return _in_order(ladder).values_list("pk", "version__bot")


def _with_entries(ladder: Ladder, ratings: QuerySet[Rating]) -> QuerySet[Rating]:
    """Adds the version that each one's bot plays now, and in a contest its team."""
    if ladder.contest_id is None:
        return ratings.annotate(playing=F("version__bot__active_version"))
    entry = _contest_entries().filter(contest=ladder.contest_id, bot=OuterRef("version__bot"))
    entry = entry.order_by(F("withdrawn_at").desc(nulls_first=True))[:1]
    fields = {"playing": "version", "team_id": "team", "team_name": "team__name"}
    return ratings.annotate(**{name: Subquery(entry.values(to)) for name, to in fields.items()})


def _standing(rank: int, rating: Rating, above: Rating | None) -> LeaderboardRow:
    floor = above.low if above else None
    too_close = floor is not None and rating.high is not None and rating.high >= floor
    version, entry = rating.version, vars(rating)
    return LeaderboardRow(
        rank,
        version.bot,
        version,
        rating.elo,
        rating.matches,
        rating.fitted,
        rating.low,
        rating.high,
        too_close,
        earlier_version=not rating.final and version.pk != entry["playing"],
        team_id=entry.get("team_id"),
        team_name=entry.get("team_name"),
    )
