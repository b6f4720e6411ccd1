"""Deletes old logs and ladder records. Results, seeds, faults and the ledger always stay."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from cardpit_arena.matches.models import Log, Match

log = logging.getLogger(__name__)

BATCH_SIZE = 500  # so that no transaction keeps a result waiting
# Without its row, a log would read as that of a bot which printed nothing.
EXPIRED = "[This output has expired.]"


def expire() -> None:
    """Applies KEEP_LOGS_DAYS and KEEP_RECORDS_DAYS. The scheduler calls this periodically."""
    logs = expire_logs(_ago(settings.KEEP_LOGS_DAYS)) if settings.KEEP_LOGS_DAYS else 0
    records = expire_records(_ago(settings.KEEP_RECORDS_DAYS)) if settings.KEEP_RECORDS_DAYS else 0
    if logs or records:
        log.info("Logs that have expired: %s. Ladder records: %s.", logs, records)


def expire_logs(before: datetime) -> int:
    old = Log.objects.filter(entrant__match__ended_at__lt=before).exclude(text=EXPIRED)
    return sum(Log.objects.filter(pk__in=batch).update(text=EXPIRED) for batch in _batches(old))


def expire_records(before: datetime) -> int:
    old = Match.objects.filter(kind=Match.Kind.LADDER, ended_at__lt=before).exclude(record="")
    count = 0
    for batch in _batches(old):
        matches = old.filter(pk__in=batch)
        names = list(matches.values_list("record", flat=True))
        # The rows first. A crash then leaves files for `orphans`, and no dead link.
        count += matches.update(record="")
        for name in names:
            default_storage.delete(name)
    return count


def _batches(rows: QuerySet[Any]) -> Iterator[list[int]]:
    keys, last = rows.order_by("pk").values_list("pk", flat=True), 0
    while batch := list(keys.filter(pk__gt=last)[:BATCH_SIZE]):
        yield batch
        last = batch[-1]


def _ago(days: int) -> datetime:
    """The time that many days ago, capped so that a huge number does not overflow."""
    return timezone.now() - timedelta(days=min(days, 365_000))
