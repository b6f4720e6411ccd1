"""Queueing matches. What workers then do with them is in `jobs`."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction

from cardpit_arena.accounts import services as accounts
from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.common.refusals import OverQuota, blame, refusal
from cardpit_arena.matches.models import Entrant, Match
from cardpit_engine.catalog import rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.matches.lineups import check_entrants

# Solitaire and casino games take any number of entrants, but each one costs a worker's time.
MAX_CHALLENGERS = 16


@transaction.atomic
def create_match(
    game: str,
    versions: Sequence[BotVersion],
    *,
    kind: str,
    rated: bool,
    **fields: Any,
) -> Match:
    """Queues a match, on the game's ladder setup unless `fields` say otherwise. Raises BadSetup."""
    rules = rules_for(game)
    usual = {
        "seats": rules.ladder.seats,
        "options": dict(rules.ladder.options),
        "deals": 1 if kind == Match.Kind.TRIAL else rules.ladder.deals,
    }
    match = Match(game=game, kind=kind, rated=rated, **usual | fields)
    check_entrants(rules, match.seats, len(versions))
    if rated:
        _check_rivals(versions)
    match.save()
    Entrant.objects.bulk_create(
        Entrant(match=match, position=position, version=version)
        for position, version in enumerate(versions)
    )
    return match


@transaction.atomic
def challenge(user: User, game: str, bot_ids: Sequence[int]) -> Match:
    """Queues an unrated match. Raises ValidationError, keyed by `game` or `bots`."""
    with blame("game"):
        rules_for(game)
    if len(bot_ids) > MAX_CHALLENGERS:
        raise refusal("bots", f"A challenge takes at most {MAX_CHALLENGERS} bots.")
    versions = [_challenger(bot_id, game) for bot_id in bot_ids]
    accounts.lock(user)
    limit = settings.MAX_QUEUED_CHALLENGES
    challenges = Match.objects.filter(requested_by=user, kind=Match.Kind.CHALLENGE)
    if challenges.filter(status=Match.Status.QUEUED).count() >= limit:
        raise OverQuota(f"The limit is {limit} queued challenges. Wait for one of yours to start.")
    with blame("bots"):
        return create_match(
            game, versions, kind=Match.Kind.CHALLENGE, rated=False, requested_by=user
        )


@transaction.atomic
def drop_queued_trials(version: BotVersion) -> None:
    queued = Match.objects.trials_of(version).filter(status=Match.Status.QUEUED)
    # Locked first, so that no worker claims one between our finding it and deleting it.
    for trial in queued.select_for_update(of=["self"]):
        trial.delete()


def _check_rivals(versions: Sequence[BotVersion]) -> None:
    owners = [version.bot.owner_id for version in versions if not version.bot.house]
    if len(set(owners)) < len(owners):
        raise BadSetup("A rated match cannot seat two bots of one user: they could collude.")


def _challenger(bot_id: int, game: str) -> BotVersion:
    bot = Bot.objects.select_related("active_version").filter(pk=bot_id).first()
    if bot is None:
        raise refusal("bots", f"There is no bot with the id {bot_id}.")
    if bot.retired:
        raise refusal("bots", f"{bot} (bot {bot_id}) is retired.")
    if game not in bot.games:
        raise refusal("bots", f"{bot} (bot {bot_id}) plays {', '.join(bot.games)}, not {game}.")
    if bot.active_version is None:
        raise refusal("bots", f"{bot} (bot {bot_id}) has no version that has passed its trial.")
    return bot.active_version
