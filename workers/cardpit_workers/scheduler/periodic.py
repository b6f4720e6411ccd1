"""What the scheduler does now and then. Each chore has a thread, so none holds up a match."""

from collections.abc import Callable
from typing import NamedTuple

from cardpit_arena.lifecycle import dispatch
from cardpit_arena.maintenance import retention, sweeping
from cardpit_arena.operations import workers as roll
from cardpit_arena.ratings.fitting import refit_stale


class Chore(NamedTuple):
    """`work` must bear being done twice at once, as when one scheduler takes over from another."""

    name: str
    work: Callable[[], object]
    seconds: float


CHORES = (
    Chore("Fitting ratings", refit_stale, 0.5),
    Chore("Giving up on what no worker can play", dispatch.give_up_on_unplayable, 60),
    Chore("Forgetting old workers", roll.forget_old_workers, 3600),
    Chore("Expiring logs and records", retention.expire, 3600),
    Chore("Sweeping up stray files", sweeping.sweep, 24 * 3600),
)
