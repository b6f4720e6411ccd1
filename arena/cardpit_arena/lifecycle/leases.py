"""Renews leases: all of one worker's at once."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models.functions import Now

from cardpit_arena.lifecycle.claims import Claim

LEASE = timedelta(seconds=12)

# A locked match is skipped, since its result may be waiting for the ledger's lock, and the other
# leases must not wait with it. The scheduler skips it too, so it is not taken from its worker.
RENEW_ALL = """
WITH claimed (id, attempt, done, total, live_view) AS (VALUES {rows}),
unlocked AS (
    SELECT claimed.* FROM claimed JOIN matches_match USING (id, attempt) WHERE status = 'running'
    FOR NO KEY UPDATE OF matches_match SKIP LOCKED
),
renewed AS (
    UPDATE matches_match
    SET lease_until = statement_timestamp() + %s,
        progress_done = done, progress_total = total, glimpse = live_view::jsonb
    FROM unlocked WHERE matches_match.id = unlocked.id
)
SELECT id, attempt FROM claimed JOIN matches_match USING (id, attempt) WHERE status = 'running'
"""


class Progress(NamedTuple):
    done: int = 0
    total: int = 0
    live_view: dict[str, Any] | None = None


def renew_all(progress: Mapping[Claim, Progress]) -> set[Claim]:
    """Extends the leases and saves the progress. Returns the claims that are not stale."""
    if connection.vendor == "postgresql":
        return _renew_in_one_statement(progress)
    with transaction.atomic():
        return {claim for claim, made in progress.items() if _renew_one(claim, made)}


def _storable_json(view: dict[str, Any] | None) -> str | None:
    """None if a database would refuse the view, which would cost every match its lease."""
    try:
        text = json.dumps(view, allow_nan=False, ensure_ascii=False)
        text.encode()  # which fails for a lone surrogate
    except ValueError:
        return None
    return None if view is None or r"\u0000" in text else text


def _renew_one(claim: Claim, made: Progress) -> bool:
    view = made.live_view if _storable_json(made.live_view) else None
    fields = {"progress_done": made.done, "progress_total": made.total, "live_view": view}
    return bool(claim.current().update(lease_until=Now() + LEASE, **fields))


def _renew_in_one_statement(progress: Mapping[Claim, Progress]) -> set[Claim]:
    values: list[Any] = []
    for claim, (done, total, view) in progress.items():
        values += claim.match_id, claim.attempt, done, total, _storable_json(view)
    values.append(LEASE)
    rows = ", ".join(["(%s, %s, %s, %s, %s)"] * len(progress))
    with connection.cursor() as cursor:
        cursor.execute(RENEW_ALL.format(rows=rows), values)
        current = set(cursor.fetchall())
    return {claim for claim in progress if (claim.match_id, claim.attempt) in current}
