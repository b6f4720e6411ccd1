"""Writing a match's rows. `lifecycle.steps` shows the order in which these are called."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.catalog.games import game_info
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Entrant, Match
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.lineups import check_entrants
from cardpit_engine.matches.trials import trial_settings

ENDED_FIELDS = ("status", "lease_until", "live_view", "ended_at")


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


def end_match(match: Match, status: Match.Status) -> None:
    """Saves the match as finished or void. The caller holds its lock."""
    set_ended(match, status)
    match.save()


def set_ended(match: Match, status: Match.Status) -> None:
    """As `end_match`, but the caller saves the `ENDED_FIELDS`."""
    match.status, match.lease_until, match.live_view = status, None, None
    match.ended_at = match.ended_at or timezone.now()


def _check_different_owners(owners: Sequence[int]) -> None:
    if len(set(owners)) < len(owners):
        raise BadSetup("A rated match cannot seat two bots of one user: they could collude.")
