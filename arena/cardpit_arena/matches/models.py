from collections.abc import Iterable
from typing import Any, NamedTuple, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils.functional import cached_property

from cardpit.runtimes.limits import Limits
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.contests.models import Contest, Team
from cardpit_arena.matches.scopes import TRIAL_KEYS, Scope


class MatchQuerySet(models.QuerySet["Match"]):
    def queued(self) -> Self:
        return self.filter(status=Match.Status.QUEUED)

    def unfinished(self) -> Self:
        return self.filter(status__in=[Match.Status.QUEUED, Match.Status.RUNNING])

    def trials_of(self, version: BotVersion) -> Self:
        trials = Entrant.objects.filter(bot=version.bot_id, scope__range=TRIAL_KEYS)
        return self.filter(pk__in=trials.filter(version=version).values("match"))


class Match(models.Model):
    """A match, and its state in the queue. A broker's message holds only this row's id."""

    class Kind(models.TextChoices):
        TRIAL = "trial"
        LADDER = "ladder"
        CHALLENGE = "challenge"
        TOURNAMENT = "tournament"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        VOID = "void"

    game = models.CharField(max_length=64)
    kind = models.CharField(max_length=16, choices=Kind)
    rated = models.BooleanField()
    contest = models.ForeignKey(
        Contest, models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    setup_number = models.PositiveIntegerField(
        null=True, blank=True, help_text="Its contest's, when it was queued."
    )
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="A trial's owner, a challenger or an organiser. Its time is charged to them.",
    )
    awaited_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="For a trial: the organiser of a tournament that waits for it to start.",
    )
    cancelled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
    )
    private = models.BooleanField(default=False, help_text="Copied from its tournament.")
    fixed_seed = models.CharField(
        max_length=128,
        blank=True,
        editable=False,
        help_text="In a gauntlet: the seed of every attempt. Other matches draw one for each.",
    )
    team = models.ForeignKey(
        Team,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="In a contest's gauntlet: the team that it grades. No other may open it.",
    )
    sealed = models.BooleanField(
        default=False, help_text="In a gauntlet: some entrant may still have to play its deals."
    )
    # Copied from a tournament or from the game's ladder setup, which a later release may change.
    seats = models.PositiveSmallIntegerField()
    options = models.JSONField(default=dict, blank=True)
    deals = models.PositiveIntegerField()
    table_seconds = models.FloatField(default=Limits.table_seconds)
    decision_seconds = models.FloatField(default=Limits.decision_seconds)

    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0, help_text="The arena's, not a bot's.")
    outages = models.PositiveIntegerField(default=0, help_text="Attempts cut short by an outage.")
    last_failure = models.TextField(blank=True, help_text="For staff alone.")
    worker = models.TextField(blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    seed = models.CharField(max_length=128, blank=True, editable=False)
    seed_hash = models.CharField(max_length=128, blank=True)
    progress_done = models.PositiveIntegerField(default=0)
    progress_total = models.PositiveIntegerField(default=0)
    live_view = models.JSONField(
        db_column="glimpse",
        null=True,
        blank=True,
        help_text="While it runs: a spectator's view of one table.",
    )

    sequence = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="A rated match's place in its ladder's ledger."
    )
    decisions = models.PositiveBigIntegerField(null=True, blank=True)
    tables = models.PositiveIntegerField(null=True, blank=True)
    capped = models.PositiveIntegerField(null=True, blank=True)
    record = models.FileField(blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    not_before = models.DateTimeField(
        null=True, blank=True, help_text="It is not sent before this time."
    )
    sent_at = models.DateTimeField(null=True, blank=True, help_text="When it went to the broker.")
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["status", "id"], name="matches_by_status"),
            # Partial, or SQLite would take it for a quick way to the public matches.
            models.Index(
                fields=["contest", "id"],
                condition=Q(contest__isnull=False),
                name="matches_by_contest",
            ),
            # The scheduler finds each user's next match in this index alone.
            models.Index(
                fields=[
                    "status",
                    "kind",
                    "requested_by",
                    "awaited_by",
                    "contest",
                    "id",
                    "sent_at",
                    "not_before",
                ],
                name="matches_by_user",
            ),
            models.Index(fields=["status", "sent_at"], name="matches_by_sending"),
            models.Index(fields=["ended_at"], name="matches_by_end"),
            # Partial, since a ladder's matches have none of these, and are written four times.
            *(
                models.Index(
                    fields=[name], condition=Q((f"{name}__isnull", False)), name=f"matches_{name}"
                )
                for name in ("requested_by", "awaited_by", "cancelled_by", "team")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "sequence"], condition=Q(contest=None), name="one_match_a_sequence"
            ),
            models.UniqueConstraint(
                fields=["contest", "setup_number", "sequence"],
                condition=Q(contest__isnull=False),
                name="one_contest_match_a_sequence",
            ),
            models.CheckConstraint(
                condition=Q(rated=False) | ~Q(kind__in=["trial", "challenge"]),
                name="trials_and_challenges_are_unrated",
            ),
            models.CheckConstraint(
                condition=Q(fixed_seed="") | Q(rated=False, private=True),
                name="gauntlets_are_unrated_and_private",
            ),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk} ({self.game})"

    @cached_property
    def line_up(self) -> list["Entrant"]:
        """Its entrants, cached. `public_matches` prefetches them for a whole list."""
        return list(self.entrants.all())

    @property
    def scope(self) -> Scope:
        return Scope(
            self.kind, self.game, self.contest_id, self.setup_number, self.rated, self.private
        )

    @property
    def kind_name(self) -> str:
        """Its kind as the pages call it: a challenge in a contest is a scrimmage."""
        return "scrimmage" if self.contest_id and self.kind == self.Kind.CHALLENGE else self.kind

    @property
    def ended(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.VOID)

    @property
    def cancelled(self) -> bool:
        return self.cancelled_by_id is not None

    @property
    def status_name(self) -> str:
        """Its status as the pages call it: a void match that somebody cancelled is cancelled."""
        return "cancelled" if self.status == self.Status.VOID and self.cancelled else self.status

    @property
    def record_expired(self) -> bool:
        """Whether the match had a record, which retention has since deleted."""
        return self.decisions is not None and not self.record

    @property
    def released_seed(self) -> str | None:
        """The seed once the match has ended and is not sealed, else None.

        Show `access.visible_seed` and never `seed`, which gives away every hidden card.
        """
        return self.seed if self.ended and not self.sealed else None


class EntrantSummary(NamedTuple):
    """What a list of matches shows of an entrant's bot and version."""

    bot_id: int
    bot_name: str
    owner_id: int | None
    version_number: int


SUMMARY_ANNOTATIONS = {
    "bot_name": F("version__bot__name"),
    "owner_id": F("version__bot__owner"),
    "version_number": F("version__number"),
}


ListedRow = TypeVar("ListedRow", bound="Listed")


class ListedManager(models.Manager[ListedRow]):
    def bulk_create(  # type: ignore[override]
        self, objs: Iterable[ListedRow], **options: Any
    ) -> list[ListedRow]:
        rows = list(objs)
        for row in rows:
            if not row.scope:
                row.copy_keys()
        return super().bulk_create(rows, **options)


class Listed(models.Model):
    """A row with copies of its bot's id and its match's scope, for the indexes of `lists`.

    They are filled in when it is first saved, and never change.
    """

    bot = models.ForeignKey(
        Bot, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    scope = models.CharField(max_length=128, editable=False, help_text="A `Scope.key`.")

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if self._state.adding and not self.scope:
            self.copy_keys()
        super().save(**options)

    def copy_keys(self) -> None:
        raise NotImplementedError


class Entrant(Listed):
    """One version in one match, with its result. In a trial, position 0 is the one on trial."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="entrants", db_index=False)
    position = models.PositiveSmallIntegerField()
    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="entrants", db_index=False)

    score = models.BigIntegerField(null=True, blank=True)
    deal_scores = models.JSONField(default=list, blank=True, help_text="Its score by deal set.")
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    fault_kind = models.CharField(max_length=16, blank=True)
    fault_table = models.PositiveIntegerField(null=True, blank=True)
    fault_turn = models.PositiveIntegerField(null=True, blank=True)
    fault_detail = models.TextField(blank=True, help_text="For the owner and staff alone.")
    elo_before = models.FloatField(null=True, blank=True)
    elo_after = models.FloatField(null=True, blank=True)

    objects = ListedManager["Entrant"]()

    team_name = ""
    """In a contest, the team that it played for. `entrant_owners.mark` sets it."""
    told_apart_by = ""
    """That team, or else its owner if another bot in the match has the same name."""
    shows_version = False
    """Whether another version of its bot is in the match, or its name alone would be unclear."""
    letter = ""
    """Which copy it is, if its version is in the match several times: the B of "basic (B)"."""

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["version", "match"], name="entrants_by_version"),
            models.Index(fields=["bot", "scope", "match"], name="entrants_by_bot"),
            models.Index(
                fields=["bot", "scope", "match"], condition=~Q(fault_kind=""), name="faults_by_bot"
            ),
            # Here it is written once for a match. On `Match` it would be at each change of state.
            models.Index(
                fields=["scope", "match"],
                condition=Q(position=0),
                name="matches_by_scope",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["match", "position"], name="one_entrant_a_position")
        ]

    def __str__(self) -> str:
        return str(self.version)

    def copy_keys(self) -> None:
        self.bot_id, self.scope = self.version.bot_id, self.match.scope.key

    @cached_property
    def summary(self) -> EntrantSummary:
        """Its bot and version, from `SUMMARY_ANNOTATIONS` if the query had them.

        Lists use the annotations to avoid building a Bot and a BotVersion for each entrant.
        """
        if "version_number" in vars(self):
            return EntrantSummary(self.bot_id, *(vars(self)[name] for name in SUMMARY_ANNOTATIONS))
        version = self.version
        return EntrantSummary(
            version.bot_id, version.bot.name, version.bot.owner_id, version.number
        )


class Log(Listed):
    """What an entrant printed. It has a table of its own so that lists never load it."""

    entrant = models.OneToOneField(Entrant, models.CASCADE, primary_key=True, related_name="log")
    match = models.ForeignKey(
        Match, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    text = models.TextField()

    objects = ListedManager["Log"]()

    class Meta:
        indexes = [models.Index(fields=["bot", "scope", "match"], name="logs_by_bot")]

    def __str__(self) -> str:
        return f"Output of {self.entrant}"

    def copy_keys(self) -> None:
        entrant = self.entrant
        self.bot_id, self.scope, self.match_id = entrant.bot_id, entrant.scope, entrant.match_id


class Block(models.Model):
    """A summary of the matches with `blocks.SIZE` ids in a row, made once they have all ended."""

    number = models.PositiveBigIntegerField(primary_key=True)
    first_end = models.DateTimeField(null=True, blank=True)
    last_end = models.DateTimeField(null=True, blank=True)
    sequences = models.JSONField(help_text="For each game: its lowest and highest public one.")
    counts = models.JSONField(help_text="By name, as `blocks.totals` gives them.")

    def __str__(self) -> str:
        return f"Block {self.number}"


class BlockChange(models.Model):
    """Says that a block's summary is out of date. It is a new row, so that no writer waits."""

    number = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"A change in block {self.number}"
