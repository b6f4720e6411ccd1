"""Summaries of ended matches, by blocks of ids, so that no request reads the whole history.

The scheduler makes them, so they add nothing to a match's own transactions. A block that has no
summary, or has changed since, is read from its matches: an answer is right either way.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet, Sum
from django.db.models.fields.json import KeyTransform
from django.utils import timezone

from cardpit_arena.matches.models import Block, BlockChange, Entrant, Match

SIZE = 1000  # a change needs a migration that deletes every Block and BlockChange
MAX_ID = 2**63 - 1
BLOCKS_A_CALL = 200
# A missing id is that of a deleted match, or of one whose transaction has yet to commit.
LONGEST_TRANSACTION = timedelta(hours=1)


class Span(NamedTuple):
    """The matches with the ids from `first` to `last`."""

    first: int
    last: int


ALL = (Span(0, MAX_ID),)


def note_change(match_ids: Iterable[int]) -> None:
    """Call it in any transaction that deletes an ended match, or changes what a summary counts."""
    numbers = {pk // SIZE for pk in match_ids}
    BlockChange.objects.bulk_create(BlockChange(number=number) for number in numbers)


def summarise() -> int:
    """Summarises blocks that have no current summary. Returns how many: BLOCKS_A_CALL at most."""
    newest = Match.objects.aggregate(last=Max("pk", default=0))["last"] // SIZE
    current = set(_current().values_list("number", flat=True))
    wanted = {*range(newest), *BlockChange.objects.values_list("number", flat=True)} - current
    made = (number for number in sorted(wanted, reverse=True) if _summarise(number))
    return len(list(islice(made, BLOCKS_A_CALL)))


def totals() -> Counter[str]:
    """Counts over all matches: `KIND STATUS`, `outages`, `failures` and `fault KIND`."""
    summaries = dict(_current().values_list("number", "counts"))
    found = Counter[str]()
    for counts in (*summaries.values(), *map(_count, _outside(summaries))):
        found.update(counts)
    return found


def ended_between(since: datetime | None, until: datetime | None) -> list[Span]:
    """Spans that hold every match which ended at `since` or later, and before `until`."""
    other = Q(first_end=None)
    other |= Q(last_end__lt=since) if since else Q()
    other |= Q(first_end__gte=until) if until else Q()
    return _outside(_current().filter(other).values_list("number", flat=True))


class Sequences:
    """Where the matches of a game's public ledger are among the ids."""

    def __init__(self, game: str) -> None:
        self._bounds = dict(_current().values_list("number", KeyTransform(game, "sequences")))

    def spans(self, after: int, through: int) -> list[Span]:
        """Spans that hold every match with a sequence from `after + 1` to `through`."""
        return _outside(
            number
            for number, bounds in self._bounds.items()
            if not bounds or bounds[1] <= after or bounds[0] > through
        )


def _current() -> QuerySet[Block]:
    return Block.objects.exclude(number__in=BlockChange.objects.values("number"))


def _outside(numbers: Iterable[int]) -> list[Span]:
    """All ids but those of these blocks, in order."""
    spans, first = [], 0
    for number in sorted(numbers):
        if first < number * SIZE:
            spans.append(Span(first, number * SIZE - 1))
        first = (number + 1) * SIZE
    return [*spans, Span(first, MAX_ID)]


def _summarise(number: int) -> bool:
    span = Span(number * SIZE, (number + 1) * SIZE - 1)
    if not _has_ended(span):
        return False
    with transaction.atomic():
        # The lock is against a second scheduler, whose older summary might be saved last.
        empty: dict[str, object] = {"sequences": {}, "counts": {}}
        Block.objects.select_for_update().get_or_create(number=number, defaults=empty)
        # Read before the matches, so that a change which this summary misses stays noted.
        changes = list(BlockChange.objects.filter(number=number).values_list("pk", flat=True))
        matches = Match.objects.filter(pk__range=span)
        ends, sequences = [], dict[str, list[int]]()
        rows = matches.values_list("ended_at", "game", "contest", "sequence")
        for ended_at, game, contest, sequence in rows:
            ends += [ended_at] if ended_at else []
            if sequence and not contest:
                sequences.setdefault(game, []).append(sequence)
        Block.objects.filter(number=number).update(
            first_end=min(ends, default=None),
            last_end=max(ends, default=None),
            sequences={game: [min(found), max(found)] for game, found in sequences.items()},
            counts=_count(span),
        )
        BlockChange.objects.filter(pk__in=changes).delete()
    return True


def _has_ended(span: Span) -> bool:
    """Whether all the span's matches have ended, and it can gain no other."""
    found = Match.objects.filter(pk__range=span).aggregate(
        all=Count("pk"), unfinished=Count("pk", filter=Q(ended_at=None))
    )
    if found["unfinished"]:
        return False
    if found["all"] == span.last + 1 - max(span.first, 1):
        return True
    later = Match.objects.filter(pk__gt=span.last).order_by("pk")
    made = later.values_list("created_at", flat=True).first()
    return made is not None and made < timezone.now() - LONGEST_TRANSACTION


def _count(span: Span) -> Counter[str]:
    counts = Counter[str]()
    groups = Match.objects.filter(pk__range=span).values_list("kind", "status")
    rows = groups.annotate(Count("pk"), Sum("outages"), Sum("failures"))
    for kind, status, matches, outages, failures in rows:
        counts.update({f"{kind} {status}": matches, "outages": outages, "failures": failures})
    # In this form, since a planner would read the whole index of faults for `exclude`.
    faults = Entrant.objects.filter(match__id__range=span, fault_kind__gt="")
    for kind, count in faults.values_list("fault_kind").annotate(Count("pk")):
        counts[f"fault {kind}"] = count
    return counts
