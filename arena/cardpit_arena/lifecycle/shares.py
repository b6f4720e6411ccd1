"""Stores what the scheduler has counted and chosen, for its workers, the pages and its standby."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Now

from cardpit_arena.common.compiled import compiled
from cardpit_arena.lifecycle.policy import Shares
from cardpit_arena.operations.models import QueueState

_state = QueueState.objects.filter(pk=QueueState.ID)


def load() -> Shares:
    """The shares as last saved, faded for the time since."""
    if (row := _state.values_list("shares", "saved_at", Now()).first()) is None:
        return Shares()
    fields, saved_at, now = row
    shares = Shares(**fields)
    shares.fade(max((now - saved_at).total_seconds(), 0))
    return shares


def save(shares: Shares) -> None:
    _update(shares=vars(shares), saved_at=Now())


def successors_of(match_id: int) -> list[int]:
    """The matches that may take this one's slot when it ends, best first."""
    return [pk for plan in _successors().column() for pk in plan.get(str(match_id), ())]


@compiled
def _successors() -> QuerySet[Any, Any]:
    return _state.values_list("successors")


def save_successors(successors: Mapping[int, Sequence[int]]) -> None:
    _update(successors=successors)


def _update(**fields: object) -> None:
    if not _state.update(**fields):
        QueueState.objects.get_or_create(pk=QueueState.ID, defaults=fields)
