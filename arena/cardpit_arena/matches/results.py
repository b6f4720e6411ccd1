"""Reads a running match's rows, and writes its result. Every match does, so both are brief."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.common.batched_writes import BatchedWrites
from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.common.database import storable
from cardpit_arena.matches.models import Entrant, Log, Match
from cardpit_arena.matches.services import ENDED_FIELDS, set_ended
from cardpit_engine.matches.results import MatchResult

AnyModel = TypeVar("AnyModel", bound=Model)

OUTCOME_FIELDS = ("score", "deal_scores", "place", "elo_before", "elo_after")
FAULT_FIELDS = ("fault_kind", "fault_detail", "fault_table", "fault_turn")
RESULT_FIELDS = ("progress_done", "decisions", "tables", "capped", "record", "rated", "sequence")


def load_match(match_id: int) -> Match:
    """Raises Match.DoesNotExist."""
    if not (found := _match().instances(match=match_id)):
        raise Match.DoesNotExist(f"There is no match {match_id}.")
    match: Match = found[0]
    return match


def load_entrants(match: Match) -> list[Entrant]:
    """The match's entrants in order, with their versions and bots."""
    entrants = []
    for row in _entrants().rows(match=match.pk):
        values = list(row)
        entrant, version, bot = (
            _take(Entrant, values),
            _take(BotVersion, values),
            _take(Bot, values),
        )
        entrant.match, entrant.version, version.bot = match, version, bot
        entrants.append(entrant)
    return entrants


def set_result(
    match: Match, entrants: Sequence[Entrant], result: MatchResult, deal_scores: Sequence[list[int]]
) -> None:
    """Sets each entrant's outcome and the match's totals, for `save_finished` to save."""
    for entrant, scores in zip(entrants, deal_scores, strict=False):
        entrant.deal_scores = scores
    for entrant, outcome in zip(entrants, result.entrants, strict=True):
        entrant.score, entrant.place = outcome.score, outcome.place
        if fault := outcome.fault:
            entrant.fault_kind, entrant.fault_detail = fault.kind, storable(fault.detail)
            entrant.fault_table, entrant.fault_turn = fault.table, fault.turn
    match.decisions, match.tables, match.capped = result.decisions, result.tables, result.capped
    match.progress_done = match.progress_total


def save_logs(entrants: Sequence[Entrant], logs: Sequence[str]) -> None:
    printed = zip(entrants, logs, strict=True)
    Log.objects.bulk_create(Log(entrant=one, text=storable(text)) for one, text in printed if text)


def save_finished(match: Match, entrants: Sequence[Entrant], writes: BatchedWrites) -> None:
    """Saves the match as finished, with its entrants. The caller holds its lock."""
    faulted = any(entrant.fault_kind for entrant in entrants)
    writes.update(entrants, *OUTCOME_FIELDS, *(FAULT_FIELDS if faulted else ()))
    set_ended(match, Match.Status.FINISHED)
    writes.update([match], *ENDED_FIELDS, *RESULT_FIELDS)


@compiled
def _match() -> QuerySet[Match]:
    return Match.objects.filter(pk=Param("match"))


@compiled
def _entrants() -> QuerySet[Entrant]:
    """A row has the entrant's columns, then its version's, then that version's bot's."""
    return Entrant.objects.filter(match=Param("match")).select_related("version__bot")


def _take(model: type[AnyModel], values: list[Any]) -> AnyModel:
    names = [field.attname for field in model._meta.concrete_fields]
    own, values[: len(names)] = values[: len(names)], []
    return model.from_db("default", names, own)
