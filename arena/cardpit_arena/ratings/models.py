from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.contests.models import Contest
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.ladders import Ladder

APPEND_ONLY = "The ledger is append-only: its lines are never changed or removed."


class Rating(models.Model):
    """One version's current rating on one ladder. It is created at its first rated match."""

    version = models.ForeignKey(BotVersion, models.PROTECT, related_name="ratings", db_index=False)
    ladder = models.CharField(max_length=64, help_text="A `Ladder.key`.")
    elo = models.FloatField()
    matches = models.PositiveIntegerField(default=0)
    # As of the last fit. Null before the first, and for a version that is off the leaderboard.
    fitted = models.FloatField(null=True, blank=True)
    low = models.FloatField(null=True, blank=True)
    high = models.FloatField(null=True, blank=True)
    final = models.BooleanField(default=False, help_text="Whether it is on a final leaderboard.")

    class Meta:
        # No index has a column that a match changes, so PostgreSQL updates a rating in place.
        indexes = [models.Index(fields=["ladder"], name="ratings_by_ladder")]
        constraints = [models.UniqueConstraint(fields=["version", "ladder"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.version} in {self.ladder}: {self.elo:.0f}"

    @property
    def game(self) -> str:
        return Ladder.from_key(self.ladder).game

    @property
    def earlier_version(self) -> bool:
        """Whether its version is no longer the bot's active one."""
        return self.version_id != self.version.bot.active_version_id


class Ledger(models.Model):
    """A ladder's ledger. Whoever holds this row's lock is its one writer."""

    ladder = models.CharField(max_length=64, primary_key=True, help_text="A `Ladder.key`.")
    contest = models.ForeignKey(
        Contest, models.CASCADE, null=True, blank=True, related_name="ledgers"
    )
    final_at = models.DateTimeField(
        null=True, blank=True, help_text="When a closed contest's ladder had settled."
    )
    length = models.PositiveBigIntegerField(default=0)
    house_matches = models.PositiveIntegerField(
        default=0, help_text="The ladder's matches between `basic` and `random` alone."
    )
    house_lead = models.IntegerField(
        default=0, help_text="`basic`'s wins in them, less its losses."
    )

    def __str__(self) -> str:
        return self.ladder


class Fit(models.Model):
    """The state of a ladder's last fit, so that the next need not read the whole ledger again."""

    ledger = models.OneToOneField(Ledger, models.CASCADE, primary_key=True)
    sequence = models.PositiveBigIntegerField(default=0, help_text="The last line it counted.")
    field = models.CharField(max_length=64, blank=True, help_text="A digest of who was ranked.")
    not_before = models.DateTimeField(
        default=timezone.now, help_text="Earliest time of the next refit."
    )
    tallies = models.BinaryField(default=b"")
    tallied = models.PositiveBigIntegerField(default=0, help_text="The last line in `tallies`.")

    def __str__(self) -> str:
        return f"{self.pk} through line {self.sequence}"


class LedgerLine(models.Model):
    """One step in a ladder's ratings: a rated match, its voiding, or an inherited Elo."""

    class Kind(models.TextChoices):
        MATCH = "match"
        VERSION = "version"
        VOID = "void"

    ladder = models.CharField(max_length=64, help_text="A `Ladder.key`.")
    sequence = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=16, choices=Kind)
    match = models.ForeignKey(
        Match, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    # On a `version` line: the new version, the version it inherits from, and the Elo.
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, blank=True, related_name="+")
    previous = models.ForeignKey(
        BotVersion, models.PROTECT, null=True, blank=True, related_name="+"
    )
    elo = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["kind", "id"], condition=~models.Q(kind="match"), name="rare_lines"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["ladder", "sequence"], name="one_line_a_sequence"),
            models.UniqueConstraint(fields=["match", "kind"], name="a_match_counts_once"),
        ]

    def __str__(self) -> str:
        return f"{self.ladder} line {self.sequence}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise ValueError(APPEND_ONLY)
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise ValueError(APPEND_ONLY)


class FitPoint(models.Model):
    """A version's fitted rating as the leaderboard once showed it."""

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="points", db_index=False)
    sequence = models.PositiveBigIntegerField(help_text="The last line that the fit counted.")
    matches = models.PositiveIntegerField(help_text="The version's rated matches by then.")
    fitted = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    fitted_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["rating", "id"], name="fit_points_by_rating")]

    def __str__(self) -> str:
        return f"{self.fitted:.0f} at line {self.sequence}"


class MatchCounts(models.Model):
    """What a rated match added to `TotalCounts`, so that a void can take it back."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    counts = models.JSONField(help_text="For each entrant, its counts by name.")

    def __str__(self) -> str:
        return f"Counts of match {self.pk}"


class TotalCounts(models.Model):
    """The counts behind a version's figures on a ladder, or with no version the whole field's."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="+", db_index=False)
    version = models.ForeignKey(BotVersion, models.PROTECT, null=True, blank=True, related_name="+")
    counts = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ledger", "version"], name="one_total_a_version"),
            models.UniqueConstraint(
                fields=["ledger"], condition=models.Q(version=None), name="one_total_a_field"
            ),
        ]

    def __str__(self) -> str:
        return f"Counts of {self.version or 'the field'} in {self.ledger_id}"
