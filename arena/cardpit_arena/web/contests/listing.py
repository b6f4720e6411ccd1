"""What a contest's pages list: contests, matches, entries and the bots that may be entered."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch, Q
from django.utils import timezone

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.bots.models import Bot
from cardpit_arena.bots.queries import plays
from cardpit_arena.contests import people, permissions, queries
from cardpit_arena.contests.models import Contest, ContestEntry, Member, Role, Team
from cardpit_arena.matches import indexes
from cardpit_arena.matches.lists import MatchList
from cardpit_arena.matches.models import SUMMARY_ANNOTATIONS, Entrant, Match
from cardpit_arena.ratings import closing
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web.contests.visits import Visit


@dataclass(frozen=True)
class ContestRow:
    contest: Contest
    member: Member | None
    deadline: datetime | None
    state: str


def contest_rows(contests: Iterable[Contest]) -> list[ContestRow]:
    """The contests come from `people.contests_for` and `closing.with_state`."""
    rows = []
    for contest in contests:
        member = people.own_membership(contest)
        deadline = contest.deadline_of(member.team if member else None)
        rows.append(ContestRow(contest, member, deadline, closing.ladder_state(contest)))
    return rows


def open_to_hand_in(viewer: Viewer) -> list[ContestRow]:
    """The contests that the viewer plays in, and whose deadline for them has not passed."""
    playing = permissions.memberships(viewer).filter(role=Role.PLAYER).values("contest")
    rows = contest_rows(closing.with_state(people.contests_for(viewer).filter(pk__in=playing)))
    return [row for row in rows if row.deadline is None or row.deadline > timezone.now()]


def matches(visit: Visit, team: Team | None = None) -> MatchList[Match]:
    """Those that the visitor may open, but for trials, as `parts/match_list.html` needs them.

    With a team, only those of the bots that it has entered.
    """
    if team:
        scopes = indexes.of_bots(set(team.entries.values_list("bot", flat=True)))
    else:
        scopes = indexes.of_everyone()
    scopes = scopes.where(lambda one: one.contest_id == visit.contest.pk and not one.is_trial)
    line_up = Prefetch("entrants", Entrant.objects.annotate(**SUMMARY_ANNOTATIONS), "line_up")
    visible = visible_matches(visit.request.user).prefetch_related(None)
    return MatchList(visible.prefetch_related(line_up), [scopes])  # type: ignore[no-redef]


def entries(contest: Contest) -> list[ContestEntry]:
    """The organisers' first, then the teams' by name."""
    found = queries.entries().filter(contest=contest)
    return sorted(found, key=lambda one: (one.team.name.casefold() if one.team else "", one.pk))


def entry_label(entry: ContestEntry) -> str:
    whose = entry.team or ("house bot" if entry.bot.house else "reference bot")
    return f"{entry.bot.name} ({whose})"


def enterable_bots(visit: Visit) -> list[Bot]:
    """The visitor's own that are not entered. For one who is no player, the house bots too."""
    offered = Q(owner=visit.user)
    if not visit.plays:
        house = Bot.objects.filter(plays(visit.contest.game)).exclude(house="")
        offered |= Q(pk__in=house.values("pk"))
    entered = queries.standing_entries().filter(contest=visit.contest).values("bot")
    bots = Bot.objects.filter(offered, retired=False).exclude(pk__in=entered)
    return sorted(bots, key=lambda bot: (not bot.house, bot.name.casefold()))
