"""Writing the ledger, and the ratings that follow from it."""

from collections.abc import Sequence
from typing import Any, cast

from django.db import transaction
from django.db.models import F, QuerySet

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.batched_writes import BatchedWrites
from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.matches import blocks, pausing
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.services import end_match
from cardpit_arena.ratings import figures
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Ledger, LedgerLine, Rating
from cardpit_engine.stats import elo

PINNED_HOUSE_BOT = "random"
LEDGER_COUNTS = ("length", "house_matches", "house_lead")


def rate_match(match: Match, entrants: Sequence[Entrant], writes: BatchedWrites) -> int | None:
    """Applies the entrants' places to their ratings, and returns the match's sequence.

    None if its ladder is final, so that it counts for nothing. The caller saves the entrants, and
    sends the writes before its transaction ends.
    """
    # The lock lasts until the commit, so sequences appear in order and without gaps.
    ledger = lock_ledger(Ladder.for_match(match))
    if ledger.final_at:
        return None
    versions = {entrant.version_id: entrant.version for entrant in entrants}
    found = _ratings().instances(ladder=ledger.ladder, versions=list(versions))
    known = {rating.version_id: rating for rating in found}
    ratings = {
        pk: known.get(pk) or _first_rating(ledger, version, writes)
        for pk, version in versions.items()
    }

    before = {pk: rating.elo for pk, rating in ratings.items()}
    placings = [(entrant.version_id, cast(int, entrant.place)) for entrant in entrants]
    pinned = [pk for pk, version in versions.items() if version.bot.house == PINNED_HOUSE_BOT]
    after = elo.rate(before, placings, pinned)

    for entrant in entrants:
        pk = entrant.version_id
        entrant.elo_before, entrant.elo_after = before[pk], after[pk]
    for pk, rating in ratings.items():
        rating.elo = after[pk]
        rating.matches += 1
    writes.save(list(ratings.values()), "elo", "matches")
    _count_house_match(ledger, match, entrants, 1)
    _append(ledger, LedgerLine.Kind.MATCH, writes, match=match)
    writes.update([ledger], *LEDGER_COUNTS)
    return ledger.length


@transaction.atomic
def void_match(match_id: int) -> None:
    """Voids a match in any state, and takes back its Elo and counts. Its worker will stop."""
    match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
    if match.status == Match.Status.VOID:
        return
    if match.ended:
        blocks.note_change([match.pk])
    if match.sequence:
        _unrate_match(match)
    end_match(match, Match.Status.VOID)
    pausing.update_paused_bots(match)


@transaction.atomic
def void_unfinished(match_id: int) -> None:
    """Voids a match that is no longer wanted, unless it has ended meanwhile."""
    if Match.objects.unfinished().select_for_update(no_key=True).filter(pk=match_id).first():
        void_match(match_id)


def lock_ledger(ladder: Ladder) -> Ledger:
    """The ladder's ledger, which is created if need be, locked until the transaction ends."""
    if found := _locking().instances(ladder=ladder.key):
        return cast(Ledger, found[0])
    ledgers = Ledger.objects.select_for_update()
    return ledgers.get_or_create(ladder=ladder.key, defaults={"contest_id": ladder.contest_id})[0]


@transaction.atomic
def reopen(ladder: Ladder) -> None:
    """Lets a final ladder play and change again. It does nothing to any other."""
    if Ledger.objects.filter(ladder=ladder.key, final_at__isnull=False).update(final_at=None):
        Rating.objects.filter(ladder=ladder.key, final=True).update(final=False)


def _unrate_match(match: Match) -> None:
    """Takes back what each version gained or lost. A final ladder has to settle again."""
    ladder = Ladder.for_match(match)
    ledger = lock_ledger(ladder)
    reopen(ladder)
    gains = match.entrants.values_list("version", F("elo_after") - F("elo_before"))
    for version, gain in dict(gains).items():
        rating = Rating.objects.filter(ladder=ladder.key, version=version)
        rating.update(elo=F("elo") - gain, matches=F("matches") - 1)
    entrants = list(match.entrants.select_related("version__bot"))
    _count_house_match(ledger, match, entrants, -1)
    writes = BatchedWrites()
    figures.take_back(match, entrants, writes)
    _append(ledger, LedgerLine.Kind.VOID, writes, match=match)
    writes.update([ledger], *LEDGER_COUNTS)
    writes.send()


def _count_house_match(
    ledger: Ledger, match: Match, entrants: Sequence[Entrant], times: int
) -> None:
    """Keeps the score of `basic` against `random`, so that the matchmaker reads no history."""
    places = {entrant.version.bot.house: cast(int, entrant.place) for entrant in entrants}
    if match.kind == Match.Kind.LADDER and places.keys() == {"basic", "random"}:
        ledger.house_matches += times
        ledger.house_lead += times * round(2 * elo.outcome(places["basic"], places["random"]) - 1)


def _first_rating(ledger: Ledger, version: BotVersion, writes: BatchedWrites) -> Rating:
    """An unsaved rating, which takes over from the last earlier version rated here."""
    earlier = Rating.objects.filter(
        ladder=ledger.ladder, version__bot=version.bot_id, version__number__lt=version.number
    )
    if (latest := earlier.order_by("version__number").last()) is None:
        return Rating(version=version, ladder=ledger.ladder, elo=elo.INITIAL_RATING)
    inherited = {"version": version, "previous_id": latest.version_id, "elo": latest.elo}
    _append(ledger, LedgerLine.Kind.VERSION, writes, **inherited)
    return Rating(version=version, ladder=ledger.ladder, elo=latest.elo)


def _append(ledger: Ledger, kind: LedgerLine.Kind, writes: BatchedWrites, **fields: Any) -> None:
    """Adds a line. The caller saves the ledger."""
    ledger.length += 1
    writes.insert(LedgerLine(ladder=ledger.ladder, sequence=ledger.length, kind=kind, **fields))


@compiled
def _locking() -> QuerySet[Ledger]:
    return Ledger.objects.select_for_update().filter(ladder=Param("ladder"))


@compiled
def _ratings() -> QuerySet[Rating]:
    return Rating.objects.filter(OneOf("version", "versions"), ladder=Param("ladder"))
