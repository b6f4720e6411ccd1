"""From the closing of a tournament's entries to its first matches.

What was received by `closed_at` counts, however much later it is handled. So the tournament stays
open, and waits: first for those requests, then for the trials that decide which versions play.
Callers that change it first take its lock, and to start it `progress.lock_with_contest`.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.choices import Chosen
from cardpit_arena.bots.models import Trial
from cardpit_arena.catalog.games import game_name, is_removed, removal_notice
from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.common.errors import field_error
from cardpit_arena.contests.models import Team
from cardpit_arena.matches import trials
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.trial_matches import unfinished_matches
from cardpit_arena.operations.models import Worker
from cardpit_arena.operations.stalled_games import stalled_games
from cardpit_arena.tournaments import namesakes, notifying, opponents, progress, removals
from cardpit_arena.tournaments.models import Entry, Tournament
from cardpit_arena.tournaments.start import web_processes
from cardpit_arena.tournaments.start.seeding import seeded
from cardpit_arena.tournaments.teams import entering
from cardpit_arena.tournaments.teams.extensions import awaited_teams
from cardpit_engine.catalog import rules_for
from cardpit_engine.chance import new_seed
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.lineups import check_entrants

ON_TRIAL = Q(awaited_trial__status=Trial.Status.PENDING)
MAX_REQUEST_WAIT = timedelta(minutes=5)
MAX_TRIAL_WAIT, MAX_TRIAL_WAIT_PER_ENTRY = timedelta(minutes=10), timedelta(seconds=10)


def due() -> list[int]:
    """The tournaments for which `check` has something to do. It locks and writes nothing."""
    closed = _closed().instances(now=timezone.now())
    return [one.pk for one in closed if not _must_wait(one, one.on_trial)]


@compiled
def _closed() -> QuerySet[Any, Any]:
    """Each open tournament whose entries have closed, and whether it waits for a trial."""
    open_ = Tournament.objects.filter(status=Tournament.Status.OPEN)
    closed = open_.filter(Q(closed_at__isnull=False) | Q(starts_at__lte=Param("now")))
    on_trial = Exists(Entry.objects.filter(ON_TRIAL, tournament=OuterRef("pk")))
    return closed.annotate(on_trial=on_trial)


def awaited_trials(tournament: Tournament) -> list[Trial]:
    """The trials that it is waiting for, with their versions and bots."""
    entries = tournament.entries.filter(ON_TRIAL).select_related("awaited_trial__version__bot")
    return [entry.awaited_trial for entry in entries.order_by("pk") if entry.awaited_trial]


def check(tournament: Tournament, user: User | None = None) -> None:
    """Starts a `waiting` tournament, or has it wait on, or opens it again for too few entrants.

    `user` has just closed the entries. They get a ValidationError if there are too few already.
    """
    closed_at = tournament.deadline
    assert closed_at
    # First, so that what those requests saved is in the rows that are read next.
    handled = web_processes.all_handled(closed_at)
    entering.follow_contest(tournament)
    late = awaited_teams(tournament)
    in_time = tournament.entries.exclude(team__in=late)
    entries = list(in_time.select_related("bot", "team").order_by("pk"))
    chosen = entering.chosen_versions(tournament, entries, closed_at)
    awaited = {bot: one.pending[0] for bot, one in chosen.items() if one.pending}
    if awaited and trials_overdue(tournament, tournament.waiting_since):
        awaited = {}
    possible = sum(bool(one.version_id) or bot in awaited for bot, one in chosen.items())

    if not handled and not requests_overdue(closed_at):
        _wait(tournament, user, entries, awaited, for_requests=True)
        return
    if not handled and (tournament.awaits_requests or not tournament.waiting_since):
        text = "It stopped waiting for requests that the arena had still not handled."
        progress.add_audit_line(tournament, None, "timed_out", text)
    too_few = why_too_few(tournament, possible + len(late))
    if why := too_few or why_not_ready(tournament):
        if user:
            raise field_error(NON_FIELD_ERRORS, why, "too_few" if too_few else "not_ready")
        _reopen(tournament, why)
    elif awaited:
        _wait(tournament, user, entries, awaited, for_requests=False)
    else:
        _begin(tournament, user, entries, chosen, late)


def open_entries(tournament: Tournament) -> None:
    """Ends its waiting, and forgets a start time that has passed. The caller saves it."""
    release_trials(tournament.entries.all())
    tournament.closed_at, tournament.waiting_since, tournament.awaits_requests = None, None, False
    if tournament.starts_at and tournament.starts_at <= timezone.now():
        tournament.starts_at = None


def release_trials(entries: QuerySet[Entry]) -> None:
    """Stops waiting for these entries' trials. Each loses its priority, unless still awaited."""
    waiting = entries.filter(awaited_trial__isnull=False)
    if not (ids := list(waiting.values_list("awaited_trial", flat=True))):
        return
    waiting.update(awaited_trial=None)
    others = Entry.objects.filter(awaited_trial__in=ids).values("awaited_trial")
    matches = unfinished_matches(Trial.objects.filter(pk__in=ids).exclude(pk__in=others))
    # One that is locked is being sent or played, so its place in the queue no longer matters.
    free = matches.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)
    Match.objects.filter(pk__in=list(free)).update(awaited_by=None)


def why_too_few(tournament: Tournament, possible: int) -> str | None:
    if tournament.is_gauntlet:
        return None if possible else "A gauntlet needs an entrant that has passed its trial."
    if possible >= (least := tournament.get_format().min_entries):
        return None
    needed = f"A tournament needs at least {least} entrants that have passed their trial"
    return f"{needed} or are on trial, and this has {possible}."


def why_not_ready(tournament: Tournament) -> str | None:
    """What has changed since it was planned, so that its matches could not be played."""
    if is_removed(tournament.game):
        return removal_notice(game_name(tournament.game))
    if tournament.is_gauntlet:
        return opponents.why_not_ready(tournament)
    if tournament.contest_id:
        format_, rules = tournament.get_format(), rules_for(tournament.game)
        try:
            format_.check_game(rules)
            check_entrants(rules, tournament.seats, format_.entrants_per_match)
        except BadSetup as error:
            return f"Its format no longer suits the contest's set-up: {error}."
    return None


def _must_wait(tournament: Tournament, on_trial: bool) -> bool:
    if (closed_at := tournament.closed_at) is None:
        return False
    if tournament.awaits_requests:
        return not (requests_overdue(closed_at) or web_processes.all_handled(closed_at))
    if is_removed(tournament.game):
        return False
    return on_trial and not trials_overdue(tournament, tournament.waiting_since)


def requests_overdue(closed_at: datetime) -> bool:
    return timezone.now() - closed_at > MAX_REQUEST_WAIT


def trials_overdue(tournament: Tournament, began: datetime | None) -> bool:
    """Whether a worker has been up for the whole time limit, so that an outage costs no entrant."""
    now = timezone.now()
    if not began or now - began < MAX_TRIAL_WAIT:
        return False
    since = now - MAX_TRIAL_WAIT - MAX_TRIAL_WAIT_PER_ENTRY * tournament.entries.count()
    if began > since or tournament.game in stalled_games():
        return False
    return Worker.objects.available().filter(started_at__lte=since).exists()


def _wait(
    tournament: Tournament,
    user: User | None,
    entries: list[Entry],
    awaited: dict[int, Trial],
    *,
    for_requests: bool,
) -> None:
    """Notes what it waits for, and puts those trials first. `awaited` is keyed by bot."""
    release_trials(tournament.entries.exclude(awaited_trial__in=awaited.values()))
    trials.wait_for(list(awaited.values()), tournament.organiser)
    on_trial = [entry for entry in entries if entry.bot_id in awaited]
    for entry in on_trial:
        entry.awaited_trial = awaited[entry.bot_id]
    Entry.objects.bulk_update(on_trial, ["awaited_trial"])
    if not tournament.waiting_since:
        tournament.waiting_since = timezone.now()
        text = "Entries closed. It waits for what was received in time."
        progress.add_audit_line(tournament, user, "closed", text)
    tournament.closed_at, tournament.awaits_requests = tournament.deadline, for_requests
    progress.save_revision(tournament)


def _reopen(tournament: Tournament, why: str) -> None:
    tournament.postponed_from = tournament.deadline
    open_entries(tournament)
    until = "its start time" if tournament.starts_at else "the organiser starts it"
    text = f"It could not start. {why} Entries stay open until {until}."
    progress.add_audit_line(tournament, None, "postponed", text)
    progress.save_revision(tournament)


def _begin(
    tournament: Tournament,
    user: User | None,
    entries: list[Entry],
    chosen: dict[int, Chosen],
    late: Collection[Team],
) -> None:
    """`late` are the teams that a gauntlet enters later, when their extensions end."""
    release_trials(tournament.entries.all())
    tournament.entries.filter(team__in=late).delete()
    playing, left_out, labels = [], [], namesakes.labels(tournament)
    for entry in entries:
        one = chosen.get(entry.bot_id)
        if one is None or one.version_id is None:
            left_out.append((entry, why_left_out(one)))
            continue
        if one.last_id not in (None, one.version_id):
            why = "was on trial at the time limit" if one.pending else "did not pass its trial"
            text = f"{labels[entry.bot_id]} plays its last good version, since a later one {why}."
            progress.add_audit_line(tournament, None, "earlier_version", text)
        entry.version_id = one.version_id
        playing.append(entry)
    by_seed, limit = seeded(tournament, playing), tournament.get_format().max_entries
    playing, full = by_seed[:limit], f"the format takes only the best {limit} seeds"
    left_out += [(entry, full) for entry in by_seed[limit:]]
    for entry, why in left_out:
        removals.record(tournament, entry, removals.Cause.LEFT_OUT, why)
        text = f"{labels[entry.bot_id]} was left out, since {why}."
        progress.add_audit_line(tournament, None, "dropped", text)
        entry.delete()
    for seed, entry in enumerate(playing, start=1):
        entry.seed = seed
    Entry.objects.bulk_update(playing, ["seed", "version"])
    tournament.closed_at, tournament.awaits_requests = tournament.deadline, False
    tournament.started_at = timezone.now()
    reasons = {entry.team_id: why for entry, why in left_out if entry.team_id}
    entering.record_teams(tournament, reasons, late)
    if tournament.is_gauntlet:
        tournament.deal_seed = new_seed()
        opponents.pin(tournament)
    text = f"It started with {len(playing)} entrant{'' if len(playing) == 1 else 's'}."
    progress.add_audit_line(tournament, user, "started", text)
    notifying.started(tournament, user)
    progress.advance(tournament)


def why_left_out(chosen: Chosen | None) -> str:
    if chosen is None:
        return removals.RETIRED
    return removals.STILL_ON_TRIAL if chosen.pending else removals.NOT_PASSED
