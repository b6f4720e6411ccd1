"""The list of contests, and each one's page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from cardpit_arena.contests import people, permissions, queries, teams
from cardpit_arena.kit.commands import contest_commands
from cardpit_arena.ratings import closing
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import count_ranked, leaderboard, standing_of
from cardpit_arena.web import games
from cardpit_arena.web.contests import listing, progress
from cardpit_arena.web.contests.entry_details import EntryDetails
from cardpit_arena.web.contests.forms import FirstUploadForm, JoinForm
from cardpit_arena.web.contests.house_rules import house_rules
from cardpit_arena.web.contests.visits import Visit, contest_page
from cardpit_arena.web.forms import VersionForm
from cardpit_arena.web.leaderboards import STANDINGS_A_PAGE, Leaderboard
from cardpit_arena.web.tournaments.listing import running_first

CONTESTS_A_PAGE = 20
LEADERS = 8
RECENT_MATCHES = 5


@never_cache
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    visible = closing.with_state(people.contests_for(request.user))
    joined = permissions.memberships(request.user).values("contest")
    others = Paginator(visible.exclude(pk__in=joined), CONTESTS_A_PAGE)
    page = others.get_page(request.GET.get("page"))
    context = {
        "invitations": people.invitations_for(request.user),
        "own": listing.contest_rows(visible.filter(pk__in=joined)),
        "others": listing.contest_rows(page),
        "page": page,
        "may_create": permissions.may_create(request.user),
        "form": JoinForm(),
    }
    return render(request, "web/contests/index.html", context)


@contest_page
def detail(visit: Visit) -> HttpResponse:
    contest, viewer = visit.contest, visit.request.user
    ladder = Ladder.for_contest(contest)
    return visit.render(
        "detail",
        game=games.find(contest.game),
        description=games.to_html(contest.description),
        house_rules=house_rules(contest),
        board=Leaderboard(leaderboard(ladder, 0, LEADERS)),
        ranked=count_ranked(ladder),
        tournaments=running_first(viewer).filter(contest=contest),
        matches=listing.matches(visit).newest(RECENT_MATCHES),
        **(_for_player(visit, ladder) if visit.plays else {}),
        **(_for_manager(visit) if visit.manages else {}),
    )


def _for_player(visit: Visit, ladder: Ladder) -> dict[str, Any]:
    assert visit.member
    contest, team = visit.contest, visit.team
    entry = queries.entries().filter(team=team).first() if team else None
    standing = standing_of(entry.bot, ladder) if entry else None
    address = visit.request.build_absolute_uri("/").rstrip("/")
    return {
        "own": entry and EntryDetails(entry, visit.user),
        "standing": standing,
        "rank_page": standing and (standing.rank - 1) // STANDINGS_A_PAGE + 1,
        "commands": contest_commands(address, contest.pk, visit.bot_folder).values(),
        "teammates": people.members_of(contest).filter(team=team) if team else [],
        "cannot_move": contest.team_size > 1 and teams.reason_cannot_move(contest, visit.member),
        "upload_form": VersionForm() if entry else FirstUploadForm(),
        "has_other_bots": bool(listing.enterable_bots(visit)),
    }


def _for_manager(visit: Visit) -> dict[str, Any]:
    contest, rows = visit.contest, progress.member_rows(visit.contest)
    join = reverse("web:join-contest", query={"code": contest.code})
    extended = contest.teams.filter(closes_at__gt=F("contest__closes_at"))
    return {
        "players": sum(row.plays for row in rows),
        "passed": sum(row.plays and not row.stuck_at for row in rows),
        "steps": progress.steps(rows),
        "invited": contest.invitations.count(),
        "has_opponents": queries.standing_entries().filter(contest=contest, team=None).exists(),
        "extended": list(extended.order_by("closes_at").values_list("closes_at", flat=True)),
        "join_link": visit.request.build_absolute_uri(join),
    }
