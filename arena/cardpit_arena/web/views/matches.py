"""The list of matches, and each one's page."""

from dataclasses import replace
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.queries import playable
from cardpit_arena.contests.visibility import visible_bots
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches import access, lists, permissions, queries
from cardpit_arena.matches.models import Match
from cardpit_arena.tournaments import entrant_owners
from cardpit_arena.tournaments.permissions import may_manage
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web import games
from cardpit_arena.web.bot_history import recent_matches
from cardpit_arena.web.challenge_form import ChallengeForm
from cardpit_arena.web.deal_set_list import deal_set_list
from cardpit_arena.web.delays import delay_of
from cardpit_arena.web.forms import MatchFilter
from cardpit_arena.web.margins import MarginChart, gaps_in
from cardpit_arena.web.tournaments.wording import why_void

MATCHES_PER_PAGE = 25


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """The public matches. Paged by id, so that new ones do not push rows to the next page."""
    form = MatchFilter(request.GET)
    if not form.is_valid():
        raise Http404
    filters = form.cleaned_data
    if filters["bot"]:
        bot = get_object_or_404(visible_bots(request.user), pk=filters["bot"])
        in_contests = not bot.house and bot.contest_entries.exists()
        matches = recent_matches(bot, request.user, in_contests=in_contests, game=filters["game"])
        if filters["lost"]:
            losses = matches.rows.filter(queries.lost(queries.played_by(bot.pk)))
            matches = replace(matches, rows=losses)
    else:
        bot, matches = None, lists.public(filters["game"])
    page, older = matches.page(MATCHES_PER_PAGE, filters["before"])
    context = {"filters": filters, "bot": bot, "matches": page, "older": older}
    return render(request, "web/matches.html", context)


@require_safe
def detail(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(visible_matches(request.user), pk=match_id)
    entrant_owners.mark([match])
    tournament = match.fixture.tournament if hasattr(match, "fixture") else None
    logs = permissions.readable_logs(request.user, match)
    may_read_play = access.may_read_play(request.user, match)
    context = {
        "match": match,
        "may_read_play": may_read_play,
        "seed": access.visible_seed(request.user, match),
        "tournament": tournament,
        "may_manage": tournament and may_manage(request.user, tournament),
        "why_void": why_void(match) if match.status == Match.Status.VOID else None,
        "retrying": match.failures or match.outages or bool(match.last_failure),
        "pausing": tournament and match.not_before and match.not_before > timezone.now(),
        "game": games.find(match.game),
        "margins": MarginChart(gaps_in(match) if may_read_play else []),
        "deal_sets": may_read_play and deal_set_list(request, match),
        "logs": [(entrant, log) for entrant, log in logs if log or entrant.fault_detail],
        "silent": [
            one for one, log in logs if not (log or one.fault_detail or one.version.bot.house)
        ],
        "delay": delay_of(Match.objects.filter(pk=match.pk)),
    }
    return render(request, "web/match.html", context)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def challenge(request: HttpRequest, bot_id: int) -> HttpResponse:
    """The form for an unrated match against the bot. The bot's page posts a shorter one here."""
    user = cast(User, request.user)
    bot = get_object_or_404(visible_bots(user), pk=bot_id)
    posted = request.method == "POST"
    game = (request.POST if posted else request.GET).get("game", "")
    if not games.find(game):
        if posted:
            messages.error(request, "Choose a game to challenge it at.")
        return redirect("web:bot", bot.pk)
    own = list(playable(game).filter(owner=user).exclude(pk=bot.pk).order_by("name"))
    first = {"challenger": own[0].pk} if own else {}
    form = ChallengeForm(game, own, request.POST if posted else first)
    if posted and form.is_valid():
        with form.showing_errors():
            bots, deals = [form.cleaned_data["challenger"], bot.pk], form.cleaned_data["deals"]
            match = steps.queue_challenge(user, game, bots, form.changed_options(), deals)
            return redirect("web:match", match.pk)
    context = {"bot": bot, "form": form, "has_bots": bool(own), "refused": posted}
    return render(request, "web/challenge.html", context)
