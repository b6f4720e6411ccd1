"""Turns the results of a version's trials into its status: ready or rejected."""

from django.db import transaction

from cardpit_arena.bots import services as bots
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.matches.models import Entrant, Match


def apply_result(trial: Match, candidate: Entrant) -> None:
    """Applies one finished trial. It is passed unless the version on trial faulted."""
    if kind := candidate.fault_kind:
        error = f"The {trial.game} trial ended in a fault: {kind}.\n{candidate.fault_detail}"
        reject(candidate.version, error, kind)
    else:
        accept_if_all_passed(candidate.version)


@transaction.atomic
def accept_if_all_passed(version: BotVersion) -> None:
    """Marks the version ready once none of its trials is left to play."""
    bot = bots.lock(version.bot_id)
    version.refresh_from_db()
    unfinished = Match.objects.trials_of(version).exclude(status=Match.Status.FINISHED)
    if version.status == BotVersion.Status.CHECKING and not unfinished.exists():
        bots.mark_ready(bot, version)


@transaction.atomic
def reject(version: BotVersion, error: str, fault_kind: str = "") -> None:
    """Rejects the version and deletes its queued trials. The owner sees the first error only."""
    bots.lock(version.bot_id)
    version.refresh_from_db()
    if version.status == BotVersion.Status.CHECKING:
        bots.mark_rejected(version, error, fault_kind)
        delete_queued(version)


@transaction.atomic
def delete_queued(version: BotVersion) -> None:
    """Deletes the version's trials that no worker has claimed."""
    queued = Match.objects.trials_of(version).filter(status=Match.Status.QUEUED)
    # Locked first, so that no worker claims one between our finding it and deleting it.
    for trial in queued.select_for_update(of=["self"]):
        trial.delete()
