"""Keeps a tournament's matches in step with its bracket.

`advance` works out the bracket afresh and then queues what is missing and voids what no longer
belongs. So a result, a withdrawal and a void are all handled alike, and doing it twice is harmless.
Callers hold the tournament's lock.
"""

from datetime import timedelta
from typing import cast

from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings.services import void_match
from cardpit_arena.tournaments.models import Fixture, Tournament
from cardpit_arena.tournaments.state import State, state_of
from cardpit_engine.tournaments import Pairing

ENDED = (Match.Status.FINISHED, Match.Status.VOID)
MATCHES_TRIED = 3  # for one pairing, when the arena itself keeps failing
FILLER = "basic"


def locked(tournament_id: int) -> Tournament:
    tournament = Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)
    if tournament.rated:
        # A worker locks its match and then the ledger. Voiding must take them in that order too.
        pending = tournament.fixtures.filter(state=Fixture.State.PENDING).values("match")
        list(Match.objects.select_for_update(no_key=True).filter(pk__in=pending).order_by("pk"))
    return tournament


def note(tournament: Tournament, actor: User | None, action: str, text: str) -> None:
    tournament.audit.create(actor=actor, action=action, text=text)


def changed(tournament: Tournament) -> None:
    tournament.revision += 1
    tournament.save()


def advance(tournament: Tournament) -> None:
    collect_results(tournament)
    state = state_of(tournament)
    _void_what_no_longer_belongs(tournament, state)
    opening = not tournament.fixtures.exists()
    for pairing in state.bracket.ready:
        if not state.pending(pairing):
            _queue(tournament, state, pairing, 0 if opening else tournament.pause_seconds)
    tournament.draws = state.bracket.draws
    if not state.bracket.finished:
        tournament.status, tournament.ended_at = Tournament.Status.RUNNING, None
    elif tournament.status != Tournament.Status.FINISHED:
        tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    changed(tournament)


def void(fixture: Fixture) -> None:
    void_match(fixture.match_id)
    fixture.state = Fixture.State.VOID
    fixture.save(update_fields=["state"])


def collect_results(tournament: Tournament) -> None:
    ended = tournament.fixtures.filter(state=Fixture.State.PENDING, match__status__in=ENDED)
    for fixture in ended.select_related("match").prefetch_related("match__entrants"):
        if fixture.match.status == Match.Status.FINISHED:
            scores = [entrant.score for entrant in fixture.match.entrants.all()]
            fixture.state, fixture.scores = Fixture.State.COUNTED, scores[: len(fixture.entrants)]
        else:
            _count_failure(tournament, fixture)
        fixture.save()


def _count_failure(tournament: Tournament, fixture: Fixture) -> None:
    """A tournament has to end even if the arena cannot play one of its pairings."""
    earlier = tournament.fixtures.filter(pairing=fixture.pairing, state=Fixture.State.FAILED)
    if earlier.count() + 1 < MATCHES_TRIED:
        fixture.state, outcome = Fixture.State.FAILED, "It will be played again."
    else:
        fixture.state, fixture.scores = Fixture.State.COUNTED, [None] * len(fixture.entrants)
        outcome = "It counts as a fault for all its entrants, unless the organiser voids it."
    note(tournament, None, "failed", f"The arena could not play match {fixture.pk}. {outcome}")


def _void_what_no_longer_belongs(tournament: Tournament, state: State) -> None:
    """A result whose pairing is undecided is kept: the replay may send the same entrants there."""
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
                void(fixture)
                note(tournament, None, "voided", f"Match {fixture.pk} no longer fits the bracket.")


def _queue(tournament: Tournament, state: State, pairing: Pairing, pause_seconds: int) -> None:
    versions = [cast(BotVersion, state.entries[seed].version) for seed in pairing.playing]
    if tournament.format == "heats" and len(versions) < tournament.seats:
        versions += [house_versions()[FILLER]] * (tournament.seats - len(versions))
    match = create_match(
        tournament.game,
        versions,
        kind=Match.Kind.TOURNAMENT,
        # Extra deal sets are the same meeting, which has been rated once already.
        rated=tournament.rated and not pairing.played,
        requested_by=tournament.organiser,
        seats=tournament.seats,
        options=tournament.options,
        deals=tournament.deals,
        table_seconds=tournament.table_seconds,
        decision_seconds=tournament.decision_seconds,
        private=tournament.private,
        not_before=timezone.now() + timedelta(seconds=pause_seconds) if pause_seconds else None,
    )
    tournament.fixtures.create(match=match, pairing=pairing.key, entrants=list(pairing.playing))
