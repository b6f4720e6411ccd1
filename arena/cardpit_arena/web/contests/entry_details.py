"""An entry as its team and the organisers see it: its versions, and why one did not pass."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Max, Q
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import BotVersion, Trial
from cardpit_arena.contests import bot_access, queries
from cardpit_arena.contests.models import ContestEntry
from cardpit_arena.matches.models import Match
from cardpit_arena.web.delays import Delay, delay_of

MAX_RECENT = 4


@dataclass(frozen=True)
class VersionRow:
    version: BotVersion
    received_at: datetime
    """Of its last upload or choice."""
    trial: Trial | None
    late: bool


@dataclass
class EntryDetails:
    """The entry comes from `queries.entries()`."""

    entry: ContestEntry
    viewer: User

    @cached_property
    def state(self) -> queries.EntryState:
        return queries.entry_state(self.entry)

    @property
    def frozen(self) -> bool:
        deadline = queries.deadline(self.entry)
        return deadline is not None and deadline <= timezone.now()

    @cached_property
    def may_change(self) -> bool:
        """Whether the viewer may upload and choose versions now. Organisers only read a team's."""
        return not self.frozen and bot_access.own_entries(self.viewer).contains(self.entry)

    @cached_property
    def versions(self) -> list[VersionRow]:
        """Only those that were entered here, newest first."""
        entry, deadline = self.entry, queries.deadline(self.entry)
        of_contest = Trial.objects.filter(contest=entry.contest_id, version__bot=entry.bot_id)
        trials = {trial.version_id: trial for trial in of_contest}
        in_time = Q(entry_choices__received_at__lte=deadline or queries.NEVER)
        versions = BotVersion.objects.filter(entry_choices__entry=entry).annotate(
            last=Max("entry_choices__received_at"),
            last_in_time=Max("entry_choices__received_at", filter=in_time),
        )
        return [
            VersionRow(one, one.last_in_time or one.last, trials.get(one.pk), not one.last_in_time)
            for one in versions.order_by("-number")
        ]

    @property
    def recent_versions(self) -> list[VersionRow]:
        """The newest few, and the one that plays."""
        rows = enumerate(self.versions)
        return [row for at, row in rows if at < MAX_RECENT or row.version == self.entry.version]

    @property
    def chosen(self) -> VersionRow | None:
        chosen_id = self.state.chosen_version_id
        return next((row for row in self.versions if row.version.pk == chosen_id), None)

    @cached_property
    def delay(self) -> Delay | None:
        if self.state.state != queries.State.ON_TRIAL:
            return None
        chosen = BotVersion(pk=self.state.chosen_version_id, bot_id=self.entry.bot_id)
        return delay_of(Match.objects.trials_of(chosen).filter(contest=self.entry.contest_id))
