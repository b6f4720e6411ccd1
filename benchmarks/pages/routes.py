"""What to ask an `Arena` for: every route of the URL configuration, and the lists' filters."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from benchmarks.pages.arena import GAME, Arena, ended_at
from cardpit_arena.accounts.models import User
from cardpit_arena.accounts.services import issue_token

# These read no match. They are slow to build, never end, or answer only with an error.
LEFT_OUT = {
    "/api/",
    "/api/schema/",
    "/sdk/<str:filename>",
    "/welcome/<uidb64>/<token>/",
    "/api/v1/tournaments/<int:id>/events/",
}
# The routes that need more to give an answer.
QUERIES = {
    "export/matches/": f"game={GAME}",
    **dict.fromkeys(("figures/", "fits/", "opponents/", "<int:bot_id>/challenge/"), f"game={GAME}"),
}
MATCH_FILTERS = """
    game=hearts game=golf game=war kind=challenge kind=tournament kind=trial status=void
    status=running status=queued status=finished&game=golf tournament={cup} mine=1 mine=1&lost=1
    mine=1&opponent={rare} mine=1&game=golf bot={busy} bot={basic} bot={rare} bot={basic}&game=golf
    bot={busy}&status=void bot={busy}&kind=trial bot={busy}&lost=1 bot={busy}&opponent={basic}
    bot={basic}&opponent={rare} bot={rare}&opponent={busy}&lost=1 since=2999-01-01 until=2000-01-01
    until={old} since={older}&until={old} bot={basic}&since={older}&until={old} mine=1&until={old}
    status=finished&kind=ladder since={old} since={old}&until=2999-01-01&game=hearts
"""
OTHERS = """
    owner /bots/{busy}/?contest={contest} /bots/{busy}/logs/?faults=on /bots/{busy}/logs/?before=500
    owner /matches/?bot={busy} /matches/?bot={basic} /matches/?bot={rare} /matches/?game=golf
    owner /matches/?bot={basic}&game=golf /matches/?before=500 /games/golf/ /games/war/
    owner /bots/{basic}/ /bots/{basic}/?game=golf /bots/{rare}/ /bots/?q=rare
    owner /contests/{contest}/matches/?mine=on /contests/{contest}/matches/?before=500
    owner /api/v1/bots/{basic}/ratings/ /api/v1/bots/{rare}/ratings/
    owner /api/v1/bots/{basic}/opponents/?game=golf /api/v1/bots/{busy}/opponents/?contest={contest}
    owner /api/v1/export/matches/?contest={contest} /api/v1/bots/{busy}/figures/?contest={contest}
    mate /bots/{busy}/ /bots/{busy}/logs/ /api/v1/matches/?mine=1
    rare /bots/{rare}/logs/ /api/v1/matches/?mine=1 /account/storage/ /account/delete/
    talker /bots/{talker}/ /bots/{talker}/logs/
    nobody / /bots/{busy}/ /matches/?bot={busy} /queue/
    staff /queue/ /contests/{contest}/ /contests/{old_contest}/ /contests/{old_contest}/matches/
    staff /api/v1/matches/?kind=trial /api/v1/matches/?kind=trial&game=golf
    staff /admin/matches/match/?game=golf /admin/matches/match/?kind__exact=tournament
    staff /admin/matches/match/?status__exact=void /admin/matches/match/?before=500
    staff /admin/matches/match/?status__exact=finished&kind__exact=ladder
    staff /admin/ratings/ledgerline/?ladder=golf /admin/ratings/ledgerline/?kind__exact=void
    staff /admin/ratings/ledgerline/?ladder=hearts&kind__exact=match
"""


class Page(NamedTuple):
    viewer: str
    path: str


class Visitors:
    """A logged-in client for each viewer."""

    def __init__(self) -> None:
        self._clients: dict[str, Client] = {"nobody": Client(headers={"Host": "localhost"})}
        for user in User.objects.filter(username__in=["owner", "mate", "rare", "talker", "staff"]):
            headers = {"Host": "localhost", "Authorization": f"Bearer {issue_token(user)}"}
            client = self._clients[user.username] = Client(headers=headers)
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def get(self, page: Page) -> int:
        """Returns the status. Of a stream, it reads the first part."""
        response: Any = self._clients[page.viewer].get(page.path)
        if response.streaming:
            next(iter(response), None)
        return int(response.status_code)


def pages(arena: Arena) -> Iterator[list[Page]]:
    """For each thing to measure, the ways to ask for it. The first that is allowed counts."""
    ids = _ids(arena)
    for route in _routes(get_resolver().url_patterns, "/"):
        if route not in LEFT_OUT:
            query = next((f"?{q}" for end, q in QUERIES.items() if route.endswith(end)), "")
            paths = [_path(route, one) + query for one in (ids, ids | _other_ids(arena))]
            yield [Page(viewer, path) for path in paths for viewer in ("owner", "staff")]
    yield [Page("staff", reverse("admin:index"))]
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield [Page("staff", reverse(f"{name}_changelist"))]
        if row := model._default_manager.order_by("pk").first():
            yield [Page("staff", reverse(f"{name}_change", args=[row.pk]))]
    for query in MATCH_FILTERS.format(**ids).split():
        yield [Page("owner", f"/api/v1/matches/?{query}")]
    for viewer, *paths in map(str.split, OTHERS.format(**ids).strip().splitlines()):
        yield from ([Page(viewer, path)] for path in paths)


def _routes(patterns: Iterable[Any], prefix: str) -> Iterator[str]:
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if route.startswith("/admin/"):
            continue
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, route)
        elif "get" in getattr(pattern.callback, "actions", ["get"]):
            yield route


def _path(route: str, ids: dict[str, Any]) -> str:
    """Each parameter is found by the segment before it. A new kind is a KeyError."""
    for _ in range(route.count("<")):
        route = re.sub(r"([\w-]+)/<[^>]+>", lambda at: f"{at[1]}/{ids[at[1]]}", route, count=1)
    return route


def _ids(arena: Arena) -> dict[str, Any]:
    busy = arena.busy[1]
    assert arena.team
    return {
        **dict.fromkeys(("bots", "busy"), busy.bot_id),
        **dict.fromkeys(("contests", "contest"), arena.contest.pk),
        **dict.fromkeys(("tournaments", "cup"), arena.cup.pk),
        **dict.fromkeys(("games", "start"), GAME),
        **dict.fromkeys(("replay", "deal-sets"), 0),
        **dict.fromkeys(("files", "source"), "examples/cautious.py"),
        **{name: getattr(arena, name).bot_id for name in ("basic", "rare", "talker")},
        GAME: "python",
        "versions": busy.pk,
        "old_contest": arena.old_contest.pk,
        "matches": arena.replayed.pk,
        "users": arena.owner.username,
        "people": arena.owner.pk,
        "members": arena.contest.members.get(user=arena.mate).pk,
        "teams": arena.team.pk,
        "entries": arena.entry.pk,
        "invitations": arena.invitation.pk,
        "notifications": arena.notification.pk,
        "roster": arena.roster.pk,
        "links": arena.owner.pk,
        "play": arena.practice.pk,
        "docs": "tutorial",
        "older": f"{ended_at(300):%FT%TZ}",
        "old": f"{ended_at(450):%FT%TZ}",
    }


def _other_ids(arena: Arena) -> dict[str, Any]:
    """For the routes that refuse those of `_ids`."""
    return {"users": arena.owner.pk, "games": "golf", "tournaments": arena.open_cup.pk}
