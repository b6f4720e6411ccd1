"""A claim: one worker's right to play one attempt at a match."""

from dataclasses import dataclass, field
from secrets import token_hex

from django.db.models import QuerySet

from cardpit_arena.common.compiled import Param, compiled
from cardpit_arena.matches.models import Match


@dataclass(frozen=True)
class Claim:
    """A claim goes stale when its match is queued again, finished or voided."""

    match_id: int
    attempt: int
    seed: str = field(repr=False)
    # Not derived from the seed, which all the attempts at a gauntlet's match share.
    record_id: str = field(default_factory=lambda: token_hex(6))

    @property
    def record_name(self) -> str:
        """The record's path in the file store.

        Each attempt has its own, so that a stale one cannot overwrite the one that counted.
        """
        return f"records/{self.match_id // 1000}/{self.match_id}-{self.record_id}.cardpit"

    def current(self) -> QuerySet[Match]:
        """The claimed match, or no row if the claim is stale."""
        return Match.objects.filter(
            pk=self.match_id, attempt=self.attempt, status=Match.Status.RUNNING
        )

    def has_counted(self) -> bool:
        """Whether the match has this attempt's result."""
        return Match.objects.filter(pk=self.match_id, record=self.record_name).exists()

    def lock(self) -> Match | None:
        """Locks and returns the claimed match, or None if the claim is stale."""
        return next(iter(_locking().instances(match=self.match_id, attempt=self.attempt)), None)


@compiled
def _locking() -> QuerySet[Match]:
    running = Match.objects.filter(status=Match.Status.RUNNING).select_for_update(no_key=True)
    return running.filter(pk=Param("match"), attempt=Param("attempt"))
