"""Keeps a tournament's matches in step with its bracket.

`advance` derives the bracket again, queues the missing matches and voids those that no longer fit.
So a result, a withdrawal and a void are all handled alike, and doing it twice is harmless.
`follow_results` spares it where no slot could gain by it.
Callers first take the tournament's lock, with `lock`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any, cast

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.contests import locks
from cardpit_arena.matches.budget import extra_deals
from cardpit_arena.matches.deal_sets import lead_in
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings.services import void_match
from cardpit_arena.tournaments import notifying
from cardpit_arena.tournaments.models import Entry, Fixture, Tournament
from cardpit_arena.tournaments.state import State, state_of
from cardpit_arena.tournaments.teams.extensions import awaited_teams
from cardpit_engine.catalog import built_in_pages
from cardpit_engine.tournaments import Pairing

ENDED = (Match.Status.FINISHED, Match.Status.VOID)
MAX_MATCHES_PER_PAIRING = 3  # when the arena itself keeps failing to play it
PLUGIN_RETRY_DELAY = timedelta(hours=1)  # before each further one, in a plug-in's game
FILLER_BOT = "basic"
# A bracket is not derived while so many of its matches wait, and two for each that is running.
AMPLE_QUEUE = 16


def lock(tournament_id: int) -> Tournament:
    """Fetches the tournament, and locks it until the transaction ends. Http404 if it is deleted."""
    tournament = get_object_or_404(
        Tournament.objects.select_for_update(no_key=True), pk=tournament_id
    )
    if tournament.rated:
        # A worker locks its match and then the ledger. Voiding must take them in that order too.
        lock_pending_matches(tournament)
    return tournament


def lock_with_contest(tournament_id: int) -> Tournament:
    """As `lock`, and first locks any contest, so that its teams and entries stay as they are."""
    contest = Tournament.objects.filter(pk=tournament_id).values_list("contest", flat=True)
    if contest_id := contest.first():
        locks.lock(contest_id)
    return lock(tournament_id)


def lock_pending_matches(tournament: Tournament) -> None:
    """Keeps workers from reporting the tournament's matches until the transaction ends."""
    pending = tournament.fixtures.filter(state=Fixture.State.PENDING).values("match")
    list(Match.objects.select_for_update(no_key=True).filter(pk__in=pending).order_by("pk"))


def add_audit_line(tournament: Tournament, actor: User | None, action: str, text: str) -> None:
    tournament.audit.create(actor=actor, action=action, text=text)


def save_revision(tournament: Tournament) -> None:
    """Saves the tournament with its next revision, so that its watchers reload it."""
    tournament.revision += 1
    tournament.save()


def follow_results(tournament: Tournament) -> None:
    """Counts new results, and advances unless the result of a pending match can do that later."""
    ended = collect_results(tournament)
    if all(one.state == Fixture.State.COUNTED for one in ended) and _can_wait(tournament, ended):
        tournament.revision += 1
        tournament.save(update_fields=["revision"])
    else:
        advance(tournament)


def _can_wait(tournament: Tournament, ended: Sequence[Fixture]) -> bool:
    pending = tournament.fixtures.filter(state=Fixture.State.PENDING)
    by_status = Counter(dict(pending.values_list("match__status").annotate(Count("pk"))))
    whole_rounds = tournament.get_format().sections_paired_by_round
    if all(one.pairing.partition("-")[0] in whole_rounds for one in ended):
        return by_status.total() > 0
    queued, running = by_status[Match.Status.QUEUED], by_status[Match.Status.RUNNING]
    # A pause is counted from when a match is queued, so that must not be put off.
    return not tournament.pause_seconds and running > 0 and queued >= AMPLE_QUEUE + 2 * running


def advance(tournament: Tournament) -> None:
    """Counts new results, voids and queues matches to fit the bracket, and updates the status."""
    collect_results(tournament)
    state = state_of(tournament)
    while _withdraw_entry_without_code(tournament, state):
        state = state_of(tournament)
    _void_stale_fixtures(tournament, state)
    opening = not tournament.fixtures.exists()
    pause_seconds = 0 if opening else tournament.pause_seconds
    unplayed = [pairing for pairing in state.bracket.ready if not state.pending(pairing)]
    if tournament.is_gauntlet:
        _queue_gauntlet_matches(tournament, state, unplayed)
    else:
        for pairing in unplayed:
            _queue_match(tournament, state, pairing, pause_seconds)
    tournament.draws = state.bracket.draws
    if not state.bracket.finished or awaited_teams(tournament):
        tournament.status, tournament.ended_at = Tournament.Status.RUNNING, None
    elif tournament.status != Tournament.Status.FINISHED:
        tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
        if tournament.is_gauntlet and not tournament.revealed_at:
            _reveal(tournament)
        notifying.finished(tournament)
    save_revision(tournament)


def _withdraw_entry_without_code(tournament: Tournament, state: State) -> bool:
    """Withdraws an entry that is to play again, after a void, but whose account is deleted."""
    for pairing in state.bracket.ready:
        for entry in (state.entries[seed] for seed in pairing.playing):
            if (
                entry.status == Entry.Status.ENTERED
                and entry.version
                and entry.version.file_deleted
            ):
                entry.status, entry.left_at_revision = Entry.Status.WITHDRAWN, tournament.revision
                entry.save()
                text = f"{entry.label} was withdrawn, since its code has been deleted."
                add_audit_line(tournament, None, "withdrawn", text)
                return True
    return False


def _reveal(tournament: Tournament) -> None:
    """Unseals a gauntlet's matches. From now on, no other version may play its deals."""
    tournament.revealed_at = timezone.now()
    Match.objects.filter(pk__in=tournament.fixtures.values("match")).update(sealed=False)
    text = "All have played. Each entrant can now see its own results and records."
    add_audit_line(tournament, None, "revealed", text)


def void_fixture(fixture: Fixture) -> None:
    void_match(fixture.match_id)
    fixture.state = Fixture.State.VOID
    fixture.save(update_fields=["state"])


def void_with_extra_deals(tournament: Tournament, fixture: Fixture) -> None:
    """Voids the fixture and its pairing's later ones, which were played only because of it."""
    for each in tournament.live_fixtures().filter(pairing=fixture.pairing, pk__gte=fixture.pk):
        void_fixture(each)


def ended_fixtures(tournament: Tournament) -> QuerySet[Fixture]:
    """The fixtures whose matches have ended, and are still to be counted."""
    return tournament.fixtures.filter(state=Fixture.State.PENDING, match__status__in=ENDED)


def collect_results(tournament: Tournament) -> list[Fixture]:
    """Copies the outcome of each match that has ended to its pending fixture. Returns those."""
    ended = ended_fixtures(tournament).select_related("match").prefetch_related("match__entrants")
    for fixture in ended:
        if fixture.match.status == Match.Status.FINISHED:
            scores = [entrant.score for entrant in fixture.match.entrants.all()]
            fixture.state, fixture.scores = Fixture.State.COUNTED, scores[: len(fixture.entrants)]
            if tournament.is_gauntlet:
                fixture.margin = _margin(fixture.match)
        else:
            _count_failure(tournament, fixture)
        fixture.save()
    return list(ended)


def _margin(match: Match) -> dict[str, Any] | None:
    """The first entrant's lead. It is kept, since a page shows those of hundreds of matches."""
    entrant, opponent = match.entrants.all()
    found = lead_in(match, entrant, opponent)
    return asdict(found) if found else None


def _count_failure(tournament: Tournament, fixture: Fixture) -> None:
    """Records a match that the arena could not play. The last attempt is a fault for all.

    A tournament has to end even if the arena cannot play one of its pairings. But a plug-in's
    failing rules would decide a whole tournament by its seeds, so there it waits for a correction.
    """
    earlier = tournament.fixtures.filter(pairing=fixture.pairing, state=Fixture.State.FAILED)
    if earlier.count() + 1 < MAX_MATCHES_PER_PAIRING:
        fixture.state, outcome = Fixture.State.FAILED, "It will be played again."
    elif tournament.game not in built_in_pages():
        fixture.state = Fixture.State.FAILED
        outcome = "It will be tried again in an hour. Ask the operator to check the game's plug-in."
    else:
        fixture.state, fixture.scores = Fixture.State.COUNTED, [None] * len(fixture.entrants)
        outcome = "It counts as a fault for all its entrants, unless the organiser voids it."
    add_audit_line(
        tournament, None, "failed", f"The arena could not play match {fixture.pk}. {outcome}"
    )


def _void_stale_fixtures(tournament: Tournament, state: State) -> None:
    """Voids the fixtures that no longer fit the bracket.

    A result is kept while its pairing's entrants are unknown: a replay may send the same ones.
    """
    pairings = {pairing.key: pairing for pairing in state.bracket.pairings}
    for key, fixtures in state.fixtures.items():
        pairing = pairings.get(key)
        for fixture in fixtures:
            if fixture.state == Fixture.State.PENDING:
                belongs = pairing is not None and list(pairing.playing) == fixture.entrants
            elif pairing is None or not pairing.known:
                belongs = not state.bracket.finished
            else:
                belongs = fixture in state.counted(pairing)
            if not belongs:
                void_fixture(fixture)
                add_audit_line(
                    tournament, None, "voided", f"Match {fixture.pk} no longer fits the bracket."
                )


def _queue_match(
    tournament: Tournament, state: State, pairing: Pairing, pause_seconds: int
) -> None:
    versions = [cast(BotVersion, state.entries[seed].version) for seed in pairing.playing]
    if state.format.house_bots_fill_tables and len(versions) < tournament.seats:
        versions += [house_versions()[FILLER_BOT]] * (tournament.seats - len(versions))
    deals = tournament.deals
    if pairing.played:
        deals = extra_deals(tournament, len(versions), tournament.organiser)
    _create_fixture(
        tournament,
        pairing,
        versions,
        # Extra deal sets are the same meeting, which has been rated once already.
        rated=tournament.rated and not pairing.played,
        deals=deals,
        private=tournament.private,
        not_before=timezone.now() + timedelta(seconds=pause_seconds) if pause_seconds else None,
    )


def _queue_gauntlet_matches(tournament: Tournament, state: State, pairings: list[Pairing]) -> None:
    """The entrant is always first, so that all get the same seats as well as the same cards."""
    assert tournament.deal_seed
    opponents = {one.number: one.version for one in tournament.opponents.select_related("version")}
    for pairing in pairings:
        entry = state.entries[pairing.playing[0]]
        _create_fixture(
            tournament,
            pairing,
            [cast(BotVersion, entry.version), opponents[pairing.round]],
            rated=False,
            deals=tournament.deals,
            private=True,
            fixed_seed=tournament.deal_seed,
            team_id=entry.team_id,
            sealed=not tournament.revealed_at,
        )


def _keeps_failing(tournament: Tournament, pairing: Pairing) -> bool:
    """False once the organiser has voided the match that waited, to have it played now."""
    fixtures = tournament.fixtures.filter(pairing=pairing.key).order_by("-pk")
    states = list(fixtures.values_list("state", flat=True))
    failed = Fixture.State.FAILED
    return states.count(failed) >= MAX_MATCHES_PER_PAIRING and states[0] == failed


def _create_fixture(
    tournament: Tournament, pairing: Pairing, versions: list[BotVersion], **fields: Any
) -> None:
    if tournament.game not in built_in_pages() and _keeps_failing(tournament, pairing):
        fields["not_before"] = timezone.now() + PLUGIN_RETRY_DELAY
        fields["last_failure"] = "The earlier matches of its pairing failed."
    match = create_match(
        tournament.game,
        versions,
        kind=Match.Kind.TOURNAMENT,
        contest=tournament.contest,
        requested_by=tournament.organiser,
        seats=tournament.seats,
        options=tournament.options,
        table_seconds=tournament.table_seconds,
        decision_seconds=tournament.decision_seconds,
        **fields,
    )
    tournament.fixtures.create(match=match, pairing=pairing.key, entrants=list(pairing.playing))
