"""The list of games, and each one's leaderboard and rules."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from cardpit_arena.catalog.games import removed_games
from cardpit_arena.matches import lists
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import count_ranked, leaderboard, ranked
from cardpit_arena.web import games
from cardpit_arena.web.leaderboards import STANDINGS_A_PAGE, Leaderboard, bot_counts_by_game

RECENT_MATCHES = 6


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """The games, by family.

    Those that the search leaves out are sent too, hidden, so that search.js can show them again.
    """
    search, bots = request.GET.get("q", ""), bot_counts_by_game()
    families = [
        (family, [(game, bots.get(game.id), game.matches_search(search)) for game in listed])
        for family, listed in games.families()
    ]
    found = [(name, tiles, sum(shown for *_, shown in tiles)) for name, tiles in families]
    context = {
        "search": search,
        "families": found,
        "found": sum(count for *_, count in found),
        "removed": removed_games(),
    }
    return render(request, "web/games.html", context)


@require_safe
def detail(request: HttpRequest, game: str) -> HttpResponse:
    info = games.find(game)
    if info is None:
        raise Http404
    ladder = Ladder.for_game(game)
    page = Paginator(range(count_ranked(ladder)), STANDINGS_A_PAGE).get_page(
        request.GET.get("page")
    )
    start = STANDINGS_A_PAGE * (page.number - 1)
    own = ranked(ladder).filter(version__bot__owner=request.user.pk, version__bot__house="")
    context = {
        "game": info,
        "page": page,
        "board": Leaderboard(leaderboard(ladder, start, start + STANDINGS_A_PAGE)),
        "own": own.select_related("version__bot").order_by("-elo"),
        "matches": lists.public(game).newest(RECENT_MATCHES),
        "rules": games.rules_html(game),
    }
    return render(request, "web/game.html", context)
