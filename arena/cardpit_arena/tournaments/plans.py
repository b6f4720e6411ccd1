"""What an organiser chooses, checked."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils import timezone

from cardpit.runtimes.limits import Limits
from cardpit_arena.common.refusals import blame, refusal
from cardpit_arena.tournaments.models import Tournament
from cardpit_engine.catalog import rules_for
from cardpit_engine.matches.setups import Setup
from cardpit_engine.tournaments import KINDS, Format

BOUNDS = {
    "deals": (1, 256),
    "table_seconds": (0.1, 60),
    "decision_seconds": (0, 1),
    "pause_seconds": (0, 600),
}


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    game: str
    format: str
    format_settings: dict[str, Any] = field(default_factory=dict)
    """Fields of `cardpit_engine.tournaments.Format`, of the right types."""
    options: dict[str, Any] = field(default_factory=dict)
    deals: int | None = None
    table_seconds: float = Limits.table_seconds
    decision_seconds: float = Limits.decision_seconds
    pause_seconds: int = 0
    seeding: str = Tournament.Seeding.ELO
    one_entry_per_owner: bool = True
    rated: bool = False
    private: bool = False
    starts_at: datetime | None = None

    def checked(self) -> Tournament:
        """An unsaved tournament. Raises ValidationError, keyed by the field at fault."""
        self._check_values()
        with blame("game"):
            rules = rules_for(self.game)
        with blame("format"):
            format_ = Format(self.format, **self.format_settings)
            format_.check_game(rules)
        entrants = format_.table_size if format_.kind == "heats" else 2
        with blame("options"):
            setup = Setup.from_ladder(self.game, entrants, options=self.options, deals=self.deals)
        derived = {
            "name": self.name.strip(),
            "format_settings": {name: getattr(format_, name) for name in KINDS[format_.kind]},
            "seats": setup.seats,
            "options": {
                name: setup.options[name] for name in (*rules.ladder.options, *self.options)
            },
            "deals": setup.deals,
        }
        tournament = Tournament(**vars(self) | derived)
        tournament.clean_fields(exclude=["organiser"])
        return tournament

    def _check_values(self) -> None:
        if not self.name.isprintable():
            raise refusal("name", "A name is one line of printable characters.")
        for name, (least, most) in BOUNDS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise refusal(name, f"This must be from {least} to {most}.")
        if self.starts_at and self.starts_at <= timezone.now():
            raise refusal("starts_at", "That time has passed. Leave it out to start by hand.")
        if self.rated and (self.private or not self.one_entry_per_owner):
            raise refusal("rated", "A rated tournament must be public, with one entry per owner.")
