"""The page for watching a match, and what its scripts fetch."""

import logging

import orjson
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from cardpit.viewer import replays
from cardpit.viewer.replays import Json
from cardpit_arena.matches.models import Match
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.watching.records import contents_of
from cardpit_engine.errors import BadRecord, BadSetup
from cardpit_engine.events import Event
from cardpit_engine.formats.narration import as_stored

log = logging.getLogger(__name__)

UNREADABLE = (BadRecord, BadSetup, FileNotFoundError)


@require_safe
@never_cache
def replay(request: HttpRequest, match_id: int) -> HttpResponse:
    """Live until the match ends, and its replay from then on."""
    match = _visible(request, match_id)
    context: Json = {"match": match}
    try:
        if not match.ended:
            context["data"] = replays.stage(match.game, match.seats, match.options)
        elif match.record:
            with contents_of(match) as contents:
                programme = replays.programme(contents.indexes, result=contents.result)
                stage = replays.recorded_stage(contents.header)
            if programme["tables"]:
                context["data"] = {"programme": programme, "stage": stage}
    except UNREADABLE as why:
        log.warning("Match %s cannot be shown: %s", match.pk, why)
        context["unreadable"] = True
    return render(request, "watching/replay.html", context)


@require_safe
@gzip_page
def reel(request: HttpRequest, match_id: int, index: int) -> HttpResponse:
    """One table with nothing hidden, which nobody may have until the match has ended."""
    match = _visible(request, match_id)
    if not (match.ended and match.record):
        raise Http404
    try:
        with contents_of(match) as contents:
            if (table := contents.table(index)) is None:
                raise Http404
            found = replays.recorded_reel(contents.header, contents.result, table)
    except UNREADABLE as why:
        log.warning("Table %s of match %s cannot be shown: %s", index, match.pk, why)
        raise Http404 from None
    return HttpResponse(orjson.dumps(found), content_type="application/json")


@require_safe
@cache_control(no_store=True)
def live(request: HttpRequest, match_id: int) -> HttpResponse:
    match = _visible(request, match_id)
    news = {
        "status": match.status,
        "done": match.progress_done,
        "total": match.progress_total,
        "table": _live_view(match),
    }
    return JsonResponse(news)


def _visible(request: HttpRequest, match_id: int) -> Match:
    return get_object_or_404(visible_matches(request.user), pk=match_id)


def _live_view(match: Match) -> Json | None:
    """The referee made this from a spectator's view, so it holds no secret."""
    if not (seen := match.live_view):
        return None
    names = [str(entrant) for entrant in match.entrants.all()]
    return {
        "index": seen["index"],
        "names": [names[position] for position in seen["entrants"]],
        "zones": seen["zones"],
        "facts": seen["facts"],
        "events": [as_stored(Event(**event)) for event in seen["events"]],
    }
