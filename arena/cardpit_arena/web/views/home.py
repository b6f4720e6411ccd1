"""The home page, and the starter bot that it hands out."""

from pathlib import Path

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from cardpit_arena.matches import lists
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import leaderboard
from cardpit_arena.tournaments.reporting.reports import report
from cardpit_arena.web.delays import delay_of
from cardpit_arena.web.leaderboards import bot_counts_by_game
from cardpit_arena.web.tournaments import listing
from cardpit_arena.web.tournaments.display import PairingsDisplay
from cardpit_engine.catalog import game_ids

STARTER = Path(__file__).parent.parent / "starter_bot.py"
MAX_LIST_ITEMS = 6
MAX_TOURNAMENTS = 4
MAX_LADDERS = 3
LEADERS_PER_LADDER = 5


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    tournaments = list(listing.running_first(request.user)[:MAX_LIST_ITEMS])
    featured = listing.featured(tournaments)
    not_private = Match.objects.filter(private=False, contest=None)
    public = lists.public()
    context = {
        "tournament": featured,
        "display": featured and PairingsDisplay(featured.get_format(), report(featured)),
        "tournaments": [one for one in tournaments if one != featured][:MAX_TOURNAMENTS],
        "starter": STARTER.read_text(encoding="utf-8"),
        "game_count": len(game_ids()),
        "running": public.with_status(Match.Status.RUNNING).newest(MAX_LIST_ITEMS),
        "queued": not_private.filter(status=Match.Status.QUEUED).count(),
        "trials": not_private.filter(status=Match.Status.RUNNING, kind=Match.Kind.TRIAL).count(),
        "delay": delay_of(not_private, tell_stalled=False),
        "leaders": [
            (game, leaderboard(Ladder.for_game(game), 0, LEADERS_PER_LADDER))
            for game in list(bot_counts_by_game())[:MAX_LADDERS]
        ],
        "results": public.with_status(Match.Status.FINISHED).newest(MAX_LIST_ITEMS),
    }
    return render(request, "web/home.html", context)


@require_safe
def starter(request: HttpRequest) -> FileResponse:
    return FileResponse(STARTER.open("rb"), as_attachment=True, filename="bot.py")


@require_safe
def icon(request: HttpRequest) -> HttpResponse:
    """Redirects to the site's icon, for pages that name none, such as the admin's."""
    return redirect(static("web/icon.svg"))
