"""A match as the queue's policy sees it, and the accounts that its time is charged to."""

from functools import lru_cache
from typing import NamedTuple

LADDER = "ladder"
KINDS = ("trial", "tournament", "challenge", LADDER)  # in the order that one account's are played


class Job(NamedTuple):
    """A queued or running match, as far as the policy cares."""

    match: int
    kind: str
    user: int | None = None
    """Who asked for it: a trial's owner, a challenger or an organiser."""
    awaited_by: int | None = None
    """For a trial, the organiser of a tournament that waits for it."""
    staff: bool = False
    """Whether it is played in, or awaited by, a tournament of staff's or of a contest."""
    resumed: bool = False
    """For a waiting match, whether an earlier attempt at it was lost."""
    contest: int | None = None

    @property
    def accounts(self) -> tuple[str, ...]:
        """Who is charged. An awaited trial may start on its tournament's turn or on its owner's."""
        return _accounts(self.kind, self.user, self.awaited_by, self.staff, self.contest)

    @property
    def order(self) -> tuple[bool, int, int]:
        """Its order among one account's matches. A retry keeps its id, and so its place."""
        return self.awaited_by is None, KINDS.index(self.kind), self.match


@lru_cache(maxsize=16_384)
def _accounts(
    kind: str, user: int | None, awaited_by: int | None, staff: bool, contest: int | None
) -> tuple[str, ...]:
    if contest is not None and kind != "challenge":
        account = f"{'staff' if staff else 'contest'}:contest {contest}"
        if kind != "trial":
            return (account,)
        return (account, user_account(user)) if staff else (user_account(user), account)
    if kind == LADDER:
        return (LADDER,)
    group = "staff" if staff else "user"
    if awaited_by is None:
        return (f"{group}:{user}",)
    tournament, owner = f"{group}:{awaited_by}", user_account(user)
    return (tournament,) if tournament == owner else (tournament, owner)


def user_account(user: int | None) -> str:
    return f"user:{user}"
