"""A claim: one worker's right to play one attempt at a match."""

from dataclasses import dataclass, field

from django.db.models import QuerySet

from cardpit_arena.matches.models import Match
from cardpit_engine.chance import seed_hash


@dataclass(frozen=True)
class Claim:
    """A claim goes stale when its match is queued again, finished or voided."""

    match_id: int
    attempt: int
    seed: str = field(repr=False)

    @property
    def record_name(self) -> str:
        """The record's path in the file store.

        Each attempt has its own, so that a stale one cannot overwrite the one that counted.
        """
        name = f"{self.match_id}-{seed_hash(self.seed)[:12]}"
        return f"records/{self.match_id // 1000}/{name}.cardpit"

    def current(self) -> QuerySet[Match]:
        """The claimed match, or no row if the claim is stale."""
        return Match.objects.filter(
            pk=self.match_id, attempt=self.attempt, status=Match.Status.RUNNING
        )

    def lock(self) -> Match | None:
        """Locks and returns the claimed match, or None if the claim is stale."""
        return self.current().select_for_update(no_key=True).first()
