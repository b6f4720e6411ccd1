"""The list of matches, and each one's page."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches import permissions, queries
from cardpit_arena.matches.models import Match
from cardpit_arena.tournaments.permissions import may_manage
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web import games
from cardpit_arena.web.bot_history import matches_of
from cardpit_arena.web.delays import delay_of
from cardpit_arena.web.forms import ChallengeForm, MatchFilter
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
    matches, bot = queries.public_matches(), None
    if filters["game"]:
        matches = matches.filter(game=filters["game"])
    if filters["bot"]:
        bot = get_object_or_404(Bot, pk=filters["bot"])
        matches = matches.filter(matches_of(bot))
    if filters["before"]:
        matches = matches.filter(pk__lt=filters["before"])
    found = list(matches[: MATCHES_PER_PAGE + 1])
    page = found[:MATCHES_PER_PAGE]
    older = page[-1].pk if len(found) > len(page) else None
    context = {"filters": filters, "bot": bot, "matches": page, "older": older}
    return render(request, "web/matches.html", context)


@require_safe
def detail(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(visible_matches(request.user), pk=match_id)
    tournament = match.fixture.tournament if hasattr(match, "fixture") else None
    logs = permissions.readable_logs(request.user, match)
    context = {
        "match": match,
        "tournament": tournament,
        "may_manage": tournament and may_manage(request.user, tournament),
        "why_void": why_void(match) if match.status == Match.Status.VOID else None,
        "retrying": match.failures or match.outages,
        "pausing": tournament and match.not_before and match.not_before > timezone.now(),
        "game": games.find(match.game),
        "margins": MarginChart(gaps_in(match)),
        "logs": [(entrant, log) for entrant, log in logs if log or entrant.fault_detail],
        "silent": [
            one for one, log in logs if not (log or one.fault_detail or one.version.bot.house)
        ],
        "delay": delay_of(Match.objects.filter(pk=match.pk)),
    }
    return render(request, "web/match.html", context)


@login_required
def challenge(request: HttpRequest, bot_id: int) -> HttpResponse:
    """Queues an unrated match against the bot. An error is shown on that bot's page."""
    bot = get_object_or_404(Bot, pk=bot_id)
    form = ChallengeForm(request.POST)
    if form.is_valid():
        game, bots = form.cleaned_data["game"], [form.cleaned_data["challenger"], bot.pk]
        try:
            return redirect(
                "web:match", steps.queue_challenge(cast(User, request.user), game, bots).pk
            )
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
    elif request.method == "POST":
        messages.error(request, "Choose one of your bots to play it.")
    return redirect("web:bot", bot.pk)
