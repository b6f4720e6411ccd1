"""The scheduler's periodic tasks. Each has its own thread, so that none delays a match."""

from collections.abc import Callable
from typing import NamedTuple

from cardpit_arena.accounts import signup_quota
from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.lifecycle.plugin_changes import follow_plugins
from cardpit_arena.maintenance import orphans, retention
from cardpit_arena.matches import blocks
from cardpit_arena.notifications import services as notifications
from cardpit_arena.operations import workers
from cardpit_arena.ratings.fit_process import fit_elsewhere
from cardpit_arena.ratings.refitter import Refitter
from cardpit_arena.rosters.services import delete_old_previews
from cardpit_workers.scheduler.settling import follow_contests


class PeriodicTask(NamedTuple):
    """A function that the leading scheduler calls every so many `seconds`.

    `work` must be safe to run twice at once, as when one scheduler takes over from another.
    """

    name: str
    work: Callable[[], object]
    seconds: float

    @property
    def keeps_connection(self) -> bool:
        """Whether it runs so often that connecting each time would be most of its cost."""
        return self.seconds <= 1


PERIODIC_TASKS = (
    PeriodicTask("Fitting ratings", Refitter(fit_elsewhere).refit_stale, 0.2),
    PeriodicTask("Settling contests' ladders", follow_contests, 1),
    PeriodicTask("Entering teams in tournaments", steps.enter_teams, 1),
    PeriodicTask("Following removed and returned plug-ins", follow_plugins, 10),
    PeriodicTask("Voiding matches that no worker can play", retries.void_unplayable, 60),
    PeriodicTask("Summarising blocks of matches", blocks.summarise, 30),
    PeriodicTask("Deleting old workers", workers.delete_old_workers, 3600),
    PeriodicTask("Expiring logs and records", retention.expire, 3600),
    PeriodicTask("Forgetting addresses that signed up", signup_quota.delete_expired, 3600),
    PeriodicTask("Deleting old previews of rosters", delete_old_previews, 3600),
    PeriodicTask("Deleting old notifications", notifications.delete_old, 3600),
    PeriodicTask("Deleting orphaned files", orphans.delete_orphans, 24 * 3600),
)
