from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q

from cardpit_engine.catalog import game_ids


class Bot(models.Model):
    """A user's bot, or a house bot, which has no owner and plays every game."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="bots"
    )
    name = models.CharField(max_length=64)
    house = models.CharField(
        max_length=32, blank=True, help_text="The engine's name for a house bot."
    )
    active_version = models.OneToOneField(
        "BotVersion", models.PROTECT, null=True, blank=True, related_name="active_for"
    )
    retired = models.BooleanField(default=False)
    paused = models.BooleanField(default=False, help_text="Off the ladder, for faulting often.")
    paused_reason = models.TextField(blank=True)
    resumed_at = models.DateTimeField(null=True, blank=True, help_text="Older faults are forgiven.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_name_per_owner"),
            models.UniqueConstraint(fields=["house"], condition=~Q(house=""), name="one_house_bot"),
            models.CheckConstraint(
                condition=Q(owner__isnull=False, house="") | Q(owner__isnull=True) & ~Q(house=""),
                name="owned_or_house",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def games(self) -> list[str]:
        """The ids of the games it plays. Prefetch `entered` when listing bots."""
        return game_ids() if self.house else sorted(row.game for row in self.entered.all())


class BotGame(models.Model):
    """One game that a user's bot has entered."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="entered")
    game = models.CharField(max_length=64, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "game"], name="enter_a_game_once")]

    def __str__(self) -> str:
        return f"{self.bot} in {self.game}"


class BotVersion(models.Model):
    """One upload. Only the outcome of its trials may be changed afterwards."""

    class Status(models.TextChoices):
        CHECKING = "checking"
        READY = "ready"
        REJECTED = "rejected"

    MUTABLE_FIELDS = ("status", "fault_kind", "error")

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    file = models.FileField(blank=True, help_text="The canonical zip. House bots have none.")
    sha256 = models.CharField(max_length=64, blank=True)
    entry = models.TextField(blank=True)
    runtime = models.CharField(max_length=32, blank=True)
    needs = models.CharField(max_length=32, blank=True, help_text="A Java release, or a CPU.")
    notes = models.JSONField(default=list, blank=True, help_text="What was tidied in the upload.")
    status = models.CharField(max_length=16, choices=Status, default=Status.CHECKING)
    fault_kind = models.CharField(max_length=16, blank=True)
    error = models.TextField(blank=True, help_text="For the owner and staff alone.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "number"], name="one_version_number")]

    def __str__(self) -> str:
        return self.bot.name if self.bot.house else f"{self.bot.name} v{self.number}"

    def save(self, *, update_fields: Iterable[str] | None = None, **options: Any) -> None:
        if not self._state.adding and not set(update_fields or ["all"]) <= set(self.MUTABLE_FIELDS):
            raise ValueError(f"{self} cannot be changed. Upload a new version instead.")
        super().save(update_fields=update_fields, **options)
