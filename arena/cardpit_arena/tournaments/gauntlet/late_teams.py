"""Lets each team with an extension into its contest's gauntlet, when that extension has ended."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from cardpit_arena.common.compiled import compiled
from cardpit_arena.contests.models import ContestEntry, Team
from cardpit_arena.contests.queries import versions_at
from cardpit_arena.matches import trials
from cardpit_arena.tournaments import notifying, progress, removals, services
from cardpit_arena.tournaments.models import Entry, Fixture, Tournament
from cardpit_arena.tournaments.start import starting, web_processes
from cardpit_arena.tournaments.teams import entering
from cardpit_arena.tournaments.teams.extensions import awaited_teams


def admit_due() -> None:
    """The scheduler's step. It locks only a gauntlet in which something may have changed."""
    if not (ids := _sealed_in_contests().column()):
        return
    for tournament in Tournament.objects.filter(pk__in=ids).select_related("contest"):
        if awaited := awaited_teams(tournament):
            if min(awaited.values()) <= timezone.now():
                services.run_locked(tournament.pk, Tournament.Status.RUNNING, admit)
        elif not tournament.fixtures.filter(state=Fixture.State.PENDING).exists():
            # The last extension that it waited for has been taken back.
            services.run_locked(tournament.pk, Tournament.Status.RUNNING, progress.advance)


@compiled
def _sealed_in_contests() -> QuerySet[Any, Any]:
    running = Tournament.objects.filter(status=Tournament.Status.RUNNING, revealed_at=None)
    return running.exclude(deal_seed="").filter(contest__isnull=False).values_list("pk")


def admit(tournament: Tournament) -> None:
    """Takes the version of each team whose time has come. The caller holds the lock."""
    now = timezone.now()
    due = [(team, time) for team, time in awaited_teams(tournament).items() if time <= now]
    decided = [team for team, time in due if _decide(tournament, team, time)]
    if decided:
        progress.advance(tournament)


def _decide(tournament: Tournament, team: Team, time: datetime) -> bool:
    """Enters the team or leaves it out. False while a request or a trial may still change that."""
    if not (web_processes.all_handled(time) or starting.requests_overdue(time)):
        return False
    assert tournament.contest
    reason = removals.NO_BOT
    if entry := entering.contest_entries(tournament.contest, time).get(team.pk):
        chosen = versions_at([entry], time)[entry.bot_id]
        if chosen.pending and not starting.trials_overdue(tournament, time):
            trials.wait_for(chosen.pending[:1], tournament.organiser)
            return False
        if chosen.version_id is None:
            reason = starting.why_left_out(chosen)
        elif tournament.entries.filter(bot=entry.bot).exclude(team=team).exists():
            reason = "its bot has already played for another team"
        else:
            _enter(tournament, entry, chosen.version_id)
    row, _ = tournament.teams.get_or_create(team=team)
    row.counted_until = time
    # What it played before its extension was granted stands, if it has nothing newer.
    if tournament.entries.filter(team=team).exists():
        row.reason = ""
        row.players = sorted({*row.players, *team.members.values_list("user", flat=True)})
    else:
        row.reason = reason
        removals.record_teams_left_out(tournament, {team.pk: reason})
        text = f"{team} was left out, since {reason}."
        progress.add_audit_line(tournament, None, "dropped", text)
    row.save()
    return True


def _enter(tournament: Tournament, contest_entry: ContestEntry, version_id: int) -> None:
    team = contest_entry.team
    entry = tournament.entries.filter(team=team).first() or Entry(
        tournament=tournament, team=team, seed=tournament.entries.count() + 1
    )
    if entry.version_id == version_id:
        return
    for fixture in tournament.live_fixtures().filter(match__team=team):
        progress.void_fixture(fixture)
        text = f"Match {fixture.pk} was voided, since its team has a later version."
        progress.add_audit_line(tournament, None, "voided", text)
    entry.bot, entry.version_id = contest_entry.bot, version_id
    entry.save()
    removals.forget(tournament, entry)
    text = f"{team} plays {entry.version}, after its extension."
    progress.add_audit_line(tournament, None, "extension", text)
    notifying.started(tournament)
