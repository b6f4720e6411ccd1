"""The pages for sitting down and playing, and the one address that takes moves."""

import re
from secrets import token_hex
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from cardpit.viewer import replays
from cardpit_arena.common.refusals import OverQuota
from cardpit_arena.playing import forms, services
from cardpit_arena.playing.models import SEAT, PracticeGame
from cardpit_engine.catalog import game_ids, rules_for
from cardpit_engine.errors import BadSetup, IllegalMove

COOKIE = "cardpit_visitor"


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def sit_down(request: HttpRequest, game: str) -> HttpResponse:
    if game not in game_ids():
        raise Http404
    player, status = _player(request), 200
    form = forms.SitDown(game, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _seated(request, player, services.sit_down(player, game, *form.table()))
        except BadSetup as why:
            form.add_error(None, ValidationError(str(why)))
        except OverQuota as why:
            form.add_error(None, why)
            status = 429
    context = {
        "game": game,
        "summary": form.rules.summary,
        "form": form,
        "unfinished": player.games().filter(game=game, over=False).defer("moves"),
    }
    return render(request, "playing/new_game.html", context, status=status)


@require_safe
@never_cache
def table(request: HttpRequest, game: str, practice_id: UUID) -> HttpResponse:
    context: replays.Json = {"game": game}
    if game not in game_ids():
        raise Http404
    if not (friendly := services.kept().filter(game=game, pk=practice_id).first()):
        context["closed"] = "This game is no longer kept, or its address is mistyped."
        return render(request, "playing/table.html", context, status=404)
    try:
        host = services.resume(friendly)
    except services.Closed as why:
        return render(request, "playing/table.html", context | {"closed": why}, status=410)
    context["friendly"] = friendly
    context["again"] = {"seats": friendly.seats, "opponent": friendly.opponent, **friendly.options}
    context["data"] = {
        "stage": replays.stage(game, friendly.seats, friendly.options),
        "seat": SEAT,
        "names": _names(friendly),
        "help": {verb.name: verb.doc.replace("`", "") for verb in rules_for(game).verbs},
        "news": host.news(),
    }
    return render(request, "playing/table.html", context)


@require_POST
@never_cache
def move(request: HttpRequest, game: str, practice_id: UUID) -> HttpResponse:
    friendly = get_object_or_404(services.kept(), game=game, pk=practice_id)
    if not (form := forms.Move(request.POST)).is_valid():
        return JsonResponse({"error": "A move needs its turn and since, as numbers."}, status=400)
    sent = form.cleaned_data
    try:
        host = services.advance(friendly, sent["turn"], sent["move"])
    except IllegalMove as why:
        return JsonResponse({"error": str(why)}, status=400)
    except services.Closed as why:
        return JsonResponse({"error": str(why)}, status=410)
    return JsonResponse(host.news(sent["since"]))


def _player(request: HttpRequest) -> services.Player:
    """A visitor gets a cookie and not a session, which would be one more row to bound."""
    visitor = request.COOKIES.get(COOKIE, "")
    return services.Player(
        user=request.user if request.user.is_authenticated else None,
        visitor=visitor if re.fullmatch("[0-9a-f]{32}", visitor) else token_hex(16),
        address=request.META.get("REMOTE_ADDR", ""),
    )


def _seated(request: HttpRequest, player: services.Player, friendly: PracticeGame) -> HttpResponse:
    response = redirect(friendly)
    if not player.user:
        response.set_cookie(
            COOKIE,
            player.visitor,
            max_age=services.USERS_KEPT,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def _names(friendly: PracticeGame) -> list[str]:
    return ["You" if seat == SEAT else friendly.opponent for seat in range(friendly.seats)]
