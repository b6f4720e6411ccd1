"""A game's options: how one is declared, and how users' values are read."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from cardpit_engine.errors import BadSetup

Value = bool | int | str | None
T = TypeVar("T", bound=Value)


@dataclass(frozen=True)
class TextPattern:
    """The allowed values of an option that is text, such as blinds.

    `read` returns a value in its canonical form, or raises ValueError.
    """

    description: str
    read: Callable[[str], str]
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Option:
    """An option's declaration, as `option` makes it."""

    default: Value
    doc: str
    allowed: range | TextPattern | Sequence[Value]

    def read(self, value: object) -> Value:
        """Validates a value, or its text as typed on a command line. Raises ValueError."""
        typed = format_value(value).strip().lower()
        if typed == format_value(self.default).lower():
            return self.default
        if isinstance(self.allowed, TextPattern):
            return self.allowed.read(typed)
        if isinstance(self.allowed, range):
            if re.fullmatch(r"-?[0-9]{1,12}", typed) and int(typed) in self.allowed:
                return int(typed)
        else:
            for choice in self.allowed:
                if typed == format_value(choice).lower():
                    return choice
        raise ValueError(typed)

    @property
    def values(self) -> str:
        """The allowed values, in words."""
        if isinstance(self.allowed, TextPattern):
            return self.allowed.description
        if isinstance(self.allowed, range):
            steps = f" in steps of {self.allowed.step}" if self.allowed.step != 1 else ""
            unset = ", or none" if self.default is None else ""
            return f"{self.allowed[0]} to {self.allowed[-1]}{steps}{unset}"
        return ", ".join(map(format_value, self.allowed))


def option(
    default: T, doc: str, allowed: range | TextPattern | Sequence[Value] = (True, False)
) -> T:
    """Declares an option on a rules class. A table has its value under the same name."""
    return cast(T, Option(default, doc, allowed))


def format_value(value: object) -> str:
    """Formats an option's value as users write it: `true`, `none`, `100`."""
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def read_options(
    game: str, declared: Mapping[str, Option], given: Mapping[str, Any]
) -> dict[str, Value]:
    """Returns every option's value: the given one, or else the default. Raises BadSetup."""
    values = {name: declaration.default for name, declaration in declared.items()}
    for name, value in given.items():
        if name not in declared:
            raise BadSetup(f"{game} has no option {name!r}; it has {', '.join(declared)}")
        try:
            values[name] = declared[name].read(value)
        except ValueError:
            allowed = declared[name].values
            raise BadSetup(f"{game}'s {name} cannot be {value!r}; it takes {allowed}") from None
    return values
