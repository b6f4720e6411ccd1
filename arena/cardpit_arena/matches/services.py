"""Writing a match's rows. `lifecycle.steps` shows the order in which these are called."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.catalog.games import game_info
from cardpit_arena.common.database import storable
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Entrant, Log, Match
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.lineups import check_entrants
from cardpit_engine.matches.results import EntrantResult, MatchResult
from cardpit_engine.matches.trials import trial_settings


@transaction.atomic
def create_match(
    game: str,
    versions: Sequence[BotVersion],
    *,
    kind: str,
    rated: bool,
    contest: Contest | None = None,
    **fields: Any,
) -> Match:
    """Queues a `new_match`. Raises BadSetup."""
    owners = [version.bot.owner_id if rated else None for version in versions]
    match = new_match(game, owners, kind=kind, rated=rated, contest=contest, **fields)
    match.save()
    Entrant.objects.bulk_create(
        Entrant(match=match, position=position, version=version)
        for position, version in enumerate(versions)
    )
    return match


def new_match(
    game: str,
    owners: Sequence[int | None],
    *,
    kind: str,
    rated: bool,
    contest: Contest | None = None,
    **fields: Any,
) -> Match:
    """An unsaved match, on its contest's set-up or its game's, unless `fields` say otherwise.

    `owners` has each entrant's, or None for a house bot. Raises BadSetup.
    """
    rules = game_info(game)
    ladder = rules.ladder
    usual = {"seats": ladder.seats, "options": dict(ladder.options), "deals": ladder.deals}
    defaults = trial_settings(game) if kind == Match.Kind.TRIAL else usual
    if contest:
        if rated and kind != Match.Kind.LADDER:
            raise BadSetup("In a contest, only the ladder's matches are rated.")
        fields = {**contest.setup, "setup_number": contest.setup_number, **fields}
    match = Match(game=game, kind=kind, rated=rated, contest=contest, **{**defaults, **fields})
    check_entrants(rules, match.seats, len(owners))
    if rated:
        _check_different_owners([owner for owner in owners if owner is not None])
    return match


def save_result(
    match: Match,
    entrants: Sequence[Entrant],
    result: MatchResult,
    logs: Sequence[str],
    deal_scores: Sequence[list[int]],
) -> None:
    """Saves each entrant's outcome, and sets the match's totals for `end_match` to save."""
    for entrant, scores in zip(entrants, deal_scores, strict=False):
        entrant.deal_scores = scores
    for entrant, outcome, output in zip(entrants, result.entrants, logs, strict=True):
        _save_outcome(entrant, outcome, output)
    match.decisions, match.tables, match.capped = result.decisions, result.tables, result.capped
    match.progress_done = match.progress_total


def end_match(match: Match, status: Match.Status) -> None:
    """Saves the match as finished or void. The caller holds its lock."""
    match.status, match.lease_until, match.live_view = status, None, None
    match.ended_at = match.ended_at or timezone.now()
    match.save()


def _save_outcome(entrant: Entrant, outcome: EntrantResult, output: str) -> None:
    entrant.score, entrant.place = outcome.score, outcome.place
    if fault := outcome.fault:
        entrant.fault_kind, entrant.fault_detail = fault.kind, storable(fault.detail)
        entrant.fault_table, entrant.fault_turn = fault.table, fault.turn
    entrant.save()
    if output:
        Log.objects.create(entrant=entrant, text=storable(output))


def _check_different_owners(owners: Sequence[int]) -> None:
    if len(set(owners)) < len(owners):
        raise BadSetup("A rated match cannot seat two bots of one user: they could collude.")
