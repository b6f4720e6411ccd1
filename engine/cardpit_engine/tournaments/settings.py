"""How a tournament's setting is declared. The page's form and the API make their fields from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Setting:
    value_type: type
    default: Any
    label: str
    help_text: str = ""
    placeholder: str = ""
    """Shown in the form's empty box, in place of the default."""
    api_help_text: str | None = None
    nullable: bool = False
    """Whether the API accepts null for it."""
    max_value: int | None = None
    """The form and the API refuse anything greater."""
    choices: Sequence[tuple[str, Any]] = ()
    """Each allowed value, with its label."""
    about_entries: bool = False
    """Whether the form shows it under "Entries and start", and not with the matches' settings."""


def setting(value_type: type, default: Any, label: str, help_text: str, **details: Any) -> Any:
    """Declares a setting on a format's class. An instance has its value under the same name."""
    return Setting(value_type, default, label, help_text, **details)
