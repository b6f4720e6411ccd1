"""A bot's past, for its page: its matches, its ratings in one game, and its faults."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.bots.permissions import may_inspect
from cardpit_arena.contests.bot_access import readable_choices, readable_entries
from cardpit_arena.matches import indexes
from cardpit_arena.matches.access import play_readable_by
from cardpit_arena.matches.lists import MatchList, seen_by
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.queries import played_by, public_matches
from cardpit_arena.ratings.head_to_head import HeadToHead, recent_results
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import LeaderboardRow
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web.rating_chart import RatingChart, chart_of

MAX_OPPONENTS = 12


@dataclass(frozen=True)
class RatingHistory:
    """A bot's latest rated matches in one game.

    The head-to-head records count only the matches of `version`, the last to have played.
    """

    chart: RatingChart
    truncated: bool
    version: int
    opponents: list[tuple[Bot, HeadToHead]]
    overall: HeadToHead
    opponents_left_out: int


def history_in(
    bot: Bot, ladder: Ladder, standing: LeaderboardRow | None = None
) -> RatingHistory | None:
    """The bot's history in a game or a contest, or None before its first rated match there."""
    if (results := recent_results(bot, ladder)) is None:
        return None
    opponents = results.opponents(MAX_OPPONENTS)
    return RatingHistory(
        chart=chart_of(bot, results, standing),
        truncated=results.truncated,
        version=results.version,
        opponents=opponents,
        overall=results.overall,
        opponents_left_out=len(results.records) - len(opponents),
    )


def logs(bot: Bot, viewer: Viewer, *, faults_only: bool) -> MatchList[Entrant]:
    """The past entrants that faulted or printed, and whose output the viewer may read.

    A teammate's are those in their contest.
    """
    readable = Match.objects.filter(play_readable_by(viewer), pk=OuterRef("match"))
    faulted = ~Q(fault_kind="")
    entrants = _past_entrants(bot, viewer).filter(Exists(readable)).select_related("log")
    entrants = entrants.filter(faulted if faults_only else faulted | Q(log__isnull=False))
    searched = [indexes.FAULTS] if faults_only else [indexes.FAULTS, indexes.LOGS]
    sources = [seen_by(viewer, index.scopes([bot.pk])) for index in searched]
    if not may_inspect(viewer, bot):
        entered = readable_choices(viewer).filter(
            version=OuterRef("version"), entry__contest=OuterRef("match__contest")
        )
        entrants = entrants.filter(Exists(entered))
        contests = set(readable_entries(viewer).filter(bot=bot).values_list("contest", flat=True))
        sources = [one.where(lambda scope: scope.contest_id in contests) for one in sources]
    return MatchList(entrants, [indexes.Either(sources)])


def recent_matches(
    bot: Bot, viewer: Viewer, *, in_contests: bool, game: str = ""
) -> MatchList[Match]:
    """Its public matches, newest first, and if asked those of the contests that the viewer sees."""
    scopes = indexes.of_bots([bot.pk]).where(lambda one: game in ("", one.game))
    if not in_contests:
        return MatchList(public_matches(), [scopes.where(lambda one: one.is_public)])
    scopes = scopes.where(lambda one: one.is_public or (one.contest_id and not one.is_trial))
    return MatchList(visible_matches(viewer), [seen_by(viewer, scopes)])


def faults(bot: Bot, viewer: Viewer, count: int) -> list[Entrant]:
    """The bot's latest past entrants that faulted.

    A house bot has none: its fault is the arena's, and the match is played again.
    """
    scopes = seen_by(viewer, indexes.FAULTS.scopes([] if bot.house else [bot.pk]))
    if not scopes.keys:
        return []
    return MatchList(_past_entrants(bot, viewer).exclude(fault_kind=""), [scopes]).newest(count)


def _past_entrants(bot: Bot, viewer: Viewer) -> QuerySet[Entrant]:
    """The bot's entrants in the ended matches that the viewer may open, newest first."""
    visible = Exists(visible_matches(viewer).filter(pk=OuterRef("match")))
    entrants = Entrant.objects.filter(visible, played_by(bot.pk), match__ended_at__isnull=False)
    return entrants.select_related("match", "version").order_by("-match_id", "position")
