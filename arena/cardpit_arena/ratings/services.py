"""Writing the ledger, and the ratings that follow from it."""

from collections.abc import Sequence
from typing import Any, cast

from django.db import transaction
from django.db.models import F

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.matches import blocks, pausing
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.matches.services import end_match
from cardpit_arena.ratings import figures
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Ledger, LedgerLine, Rating
from cardpit_engine.stats import elo

PINNED_HOUSE_BOT = "random"


@transaction.atomic
def rate_match(match: Match, entrants: Sequence[Entrant]) -> int | None:
    """Applies the entrants' places to their ratings, and returns the match's sequence.

    None if its ladder is final, so that it counts for nothing.
    """
    # The lock lasts until the commit, so sequences appear in order and without gaps.
    ledger = lock_ledger(Ladder.for_match(match))
    if ledger.final_at:
        return None
    versions = dict.fromkeys(entrant.version for entrant in entrants)
    ratings = {version: _rating(ledger, version) for version in versions}

    before = {version: rating.elo for version, rating in ratings.items()}
    placings = [(entrant.version, cast(int, entrant.place)) for entrant in entrants]
    pinned = [version for version in versions if version.bot.house == PINNED_HOUSE_BOT]
    after = elo.rate(before, placings, pinned)

    for entrant in entrants:
        entrant.elo_before, entrant.elo_after = before[entrant.version], after[entrant.version]
        entrant.save(update_fields=["elo_before", "elo_after"])
    for version, rating in ratings.items():
        rating.elo = after[version]
        rating.matches += 1
        rating.save()
    _count_house_match(ledger, match, entrants, 1)
    return _append(ledger, LedgerLine.Kind.MATCH, match=match)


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
    figures.take_back(match, entrants)
    _append(ledger, LedgerLine.Kind.VOID, match=match)


def _count_house_match(
    ledger: Ledger, match: Match, entrants: Sequence[Entrant], times: int
) -> None:
    """Keeps the score of `basic` against `random`, so that the matchmaker reads no history."""
    places = {entrant.version.bot.house: cast(int, entrant.place) for entrant in entrants}
    if match.kind == Match.Kind.LADDER and places.keys() == {"basic", "random"}:
        ledger.house_matches += times
        ledger.house_lead += times * round(2 * elo.outcome(places["basic"], places["random"]) - 1)
        ledger.save(update_fields=["house_matches", "house_lead"])


def _rating(ledger: Ledger, version: BotVersion) -> Rating:
    """The version's rating. A new one takes over from the last earlier version rated here."""
    earlier = Rating.objects.filter(
        ladder=ledger.ladder, version__bot=version.bot_id, version__number__lte=version.number
    )
    latest = earlier.order_by("version__number").last()
    if latest is None:
        return Rating(version=version, ladder=ledger.ladder, elo=elo.INITIAL_RATING)
    if latest.version_id == version.pk:
        return latest
    _append(
        ledger, LedgerLine.Kind.VERSION, version=version, previous=latest.version, elo=latest.elo
    )
    return Rating(version=version, ladder=ledger.ladder, elo=latest.elo)


def _append(ledger: Ledger, kind: LedgerLine.Kind, **fields: Any) -> int:
    ledger.length += 1
    ledger.save(update_fields=["length"])
    LedgerLine.objects.create(ladder=ledger.ladder, sequence=ledger.length, kind=kind, **fields)
    return ledger.length
