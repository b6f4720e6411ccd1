"""The list of bots, and each one's page and logs."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import OuterRef, Q, Subquery
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from cardpit_arena.bots import choices, permissions, queries
from cardpit_arena.bots.models import Bot, Trial
from cardpit_arena.catalog.games import is_removed
from cardpit_arena.contests import bot_access
from cardpit_arena.contests.models import Contest
from cardpit_arena.contests.visibility import loaded_bots, visible_bots, visible_versions
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.trial_matches import unfinished_matches
from cardpit_arena.matches.version_challenges import own_versions
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Rating
from cardpit_arena.ratings.queries import current_ratings, standing_of
from cardpit_arena.web import bot_history, games
from cardpit_arena.web.bot_status import ladder_status
from cardpit_arena.web.contests import bot_entries
from cardpit_arena.web.contests.bot_entries import ShownEntry
from cardpit_arena.web.delays import delay_of
from cardpit_arena.web.forms import BotSearch, GamesForm, LogFilter, NameForm, VersionForm
from cardpit_arena.web.trials import TrialProgress
from cardpit_arena.web.version_comparison import compare_versions

BOTS_PER_PAGE = 30
VERSIONS_PER_PAGE = 8
LOGS_PER_PAGE = 10
RECENT_MATCHES = 6
RECENT_FAULTS = 5


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    search = BotSearch(request.GET)
    bots = loaded_bots(request.user).filter(retired=False).order_by("-id")
    if not search.is_valid():
        bots = bots.none()
    elif text := search.cleaned_data["q"]:
        bots = bots.filter(Q(name__icontains=text) | Q(owner__username__icontains=text))
    page = Paginator(bots, BOTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "web/bots.html", {"bots": page, "search": request.GET.get("q", "")})


@require_safe
def detail(request: HttpRequest, bot_id: int) -> HttpResponse:
    return bot_page(request, get_object_or_404(loaded_bots(request.user), pk=bot_id))


def bot_page(request: HttpRequest, bot: Bot, **invalid_forms: Form) -> HttpResponse:
    """Renders the bot's page, with any invalid form in place of its blank one."""
    viewer, ratings = request.user, list(current_ratings(bot))
    entered = bot.contest_entries.exists()  # if not, the costly queries on contests are spared
    entries = bot_entries.shown_entries(viewer, bot) if entered else []
    listed = bot_history.recent_matches(bot, viewer, in_contests=bool(entries))
    recent = listed.newest(RECENT_MATCHES)
    rated = {rating.game for rating in ratings}
    status = _status_context(request, bot, ratings) if bot.games and not bot.house else {}
    on_trial = [*status.get("on_trial", []), *bot_entries.pending_trials(entries)]
    in_play = Match.objects.filter(pk__in=[match.pk for match in recent])
    may_inspect = permissions.may_inspect(viewer, bot)
    context = {
        "bot": bot,
        "mine": permissions.owns(request.user, bot),
        "may_inspect": may_inspect,
        "may_read_logs": may_inspect or (entered and bot_access.may_read_some_logs(viewer, bot)),
        "entries": entries,
        "of_my_team": any(shown.own for shown in entries),
        "upload_targets": bot_entries.upload_targets(viewer, bot, entries),
        "downloadable": bot_entries.downloadable(viewer, bot) if entered else set(),
        "ratings": ratings,
        "unrated": [game for game in bot.games if game not in rated],
        "matches": recent,
        "faults": bot_history.faults(bot, request.user, RECENT_FAULTS),
        "delay": delay_of(unfinished_matches(on_trial) if on_trial else in_play),
        # Between its trial and its first rated match, a bot will soon change but has no match yet.
        "refresh_often": bool(on_trial or status.get("awaits_rating"))
        or any(not match.ended for match in recent),
        "version_form": VersionForm(),
        "games_form": GamesForm(initial={"games": bot.games}),
        "name_form": NameForm(initial={"name": bot.name}),
    }
    if contest := _chosen_contest(request, bot, entries):
        context |= _ladder_context(request, bot, contest.game, contest)
    else:
        context |= _game_context(request, bot, _chosen_game(request, bot, ratings))
    context |= status
    return render(request, "web/bot.html", context | invalid_forms)


def _status_context(request: HttpRequest, bot: Bot, ratings: list[Rating]) -> dict[str, Any]:
    """How a user's bot stands with its versions, its trials and the public ladders."""
    latest, ladder = queries.latest_version(bot), ladder_status(bot)
    # One that was uploaded for a contest alone has no trials here.
    versions = visible_versions(request.user).filter(bot=bot)
    latest = versions.filter(choices__isnull=False).order_by("number").last() or latest
    its_trials = Trial.objects.filter(version__bot=bot, game__in=bot.games, contest=None)
    its_trials = its_trials.order_by("game")
    failed = its_trials.filter(version=bot.active_version_id, status=Trial.Status.FAILED)
    rated = {rating.game for rating in ratings if rating.version_id == bot.active_version_id}
    return {
        "latest": latest,
        "error": permissions.visible_error(request.user, bot, latest),
        "trials": TrialProgress.of(latest),
        "on_trial": list(its_trials.filter(status=Trial.Status.PENDING)),
        "chosen": choices.last_unrejected(bot),
        "ladder": ladder,
        "active_is_rated": bool(rated),
        "awaits_rating": not rated.issuperset(ladder.games),
        "paused": [one for one in queries.off_ladder(bot) if one.cause == queries.Cause.PAUSED],
        "failed_trials": [
            (trial, permissions.visible_error(request.user, bot, trial)) for trial in failed
        ],
    }


def _chosen_contest(request: HttpRequest, bot: Bot, entries: list[ShownEntry]) -> Contest | None:
    """The contest in the query string, or else the newest of a bot that has no games."""
    contests = {str(shown.entry.contest_id): shown.entry.contest for shown in entries}
    newest = None if bot.games else next(iter(contests.values()), None)
    return contests.get(request.GET.get("contest", ""), newest)


def _chosen_game(request: HttpRequest, bot: Bot, ratings: list[Rating]) -> str:
    """The game in the query string, or else the one that the bot has played most."""
    if games.find(game := request.GET.get("game", "")):
        return game
    if ratings:
        return max(ratings, key=lambda rating: rating.matches).game
    return next(iter(bot.games), "")


def _game_context(request: HttpRequest, bot: Bot, game: str) -> dict[str, Any]:
    challengers: Iterable[Bot] = []
    if request.user.is_authenticated and not is_removed(game):
        playable = queries.playable(game)
        if playable.filter(pk=bot.pk).exists():
            challengers = playable.filter(owner=request.user.pk).exclude(pk=bot.pk).order_by("name")
    return {"challengers": challengers, **_ladder_context(request, bot, game, None)}


def _ladder_context(
    request: HttpRequest, bot: Bot, game: str, contest: Contest | None
) -> dict[str, Any]:
    ladder = Ladder.for_contest(contest) if contest else Ladder.for_game(game)
    elo = Rating.objects.filter(version=OuterRef("pk"), ladder=ladder.key).values("elo")
    versions = visible_versions(request.user).filter(bot=bot).select_related("uploaded_by")
    versions = versions.annotate(elo=Subquery(elo)).order_by("-number")
    standing = standing_of(bot, ladder) if game else None
    own = own_versions(request.user, game, contest).filter(bot=bot).order_by("-number")
    page = request.GET.get("compared")
    return {
        "game": game,
        "charted_contest": contest,
        "standing": standing,
        "history": bot_history.history_in(bot, ladder, standing),
        "comparison": game and compare_versions(bot, ladder, request.user, standing, page),
        "own_versions": list(own.only("number")),
        "versions": Paginator(versions, VERSIONS_PER_PAGE).get_page(request.GET.get("versions")),
    }


@never_cache
@login_required
@require_safe
def logs(request: HttpRequest, bot_id: int) -> HttpResponse:
    """The bot's output and faults, match by match. Paged by id, as the matches are."""
    bot = get_object_or_404(visible_bots(request.user), pk=bot_id, house="")
    if not bot_access.may_read_some_logs(request.user, bot):
        permissions.require_may_inspect(request.user, bot)
    if not (form := LogFilter(request.GET)).is_valid():
        raise Http404
    filters = form.cleaned_data
    listed = bot_history.logs(bot, request.user, faults_only=filters["faults"])
    page, older = listed.page(LOGS_PER_PAGE, filters["before"])
    context = {"bot": bot, "filters": filters, "entrants": page, "older": older}
    context["may_inspect"] = permissions.may_inspect(request.user, bot)
    context["entered"] = bot.contest_entries.exists()
    return render(request, "web/bot_logs.html", context)
