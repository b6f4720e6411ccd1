"""Collects the options, zones and facts that a rules class and its bases declare."""

from dataclasses import dataclass, field

from cardpit_engine.facts import Fact
from cardpit_engine.options import Option
from cardpit_engine.zones import ZoneSpec

Declaration = Option | ZoneSpec | Fact


@dataclass
class Declared:
    """A rules class's declarations by name, the inherited ones included."""

    options: dict[str, Option] = field(default_factory=dict)
    zones: dict[str, ZoneSpec] = field(default_factory=dict)
    facts: dict[str, Fact] = field(default_factory=dict)


def collect(rules: type, reserved: frozenset[str]) -> Declared:
    """Removes a class's declarations from it, and returns them merged with its bases'.

    That leaves their names free for each table's plain values. A variant drops an inherited option
    by setting a constant of the same name.
    """
    own = {name: value for name, value in vars(rules).items() if isinstance(value, Declaration)}
    for name in own:
        if name in reserved or any(callable(getattr(b, name, None)) for b in rules.__bases__):
            raise TypeError(f"{rules.__name__}.{name} hides a part of the table; rename it")
        delattr(rules, name)
    setattr(rules, _OWN_DECLARATIONS, own)

    merged: dict[str, Declaration] = {}
    for base in reversed(rules.__mro__):
        merged = {name: value for name, value in merged.items() if name not in vars(base)}
        merged |= vars(base).get(_OWN_DECLARATIONS, {})
    return Declared(
        {name: value for name, value in merged.items() if isinstance(value, Option)},
        {name: value for name, value in merged.items() if isinstance(value, ZoneSpec)},
        {name: value for name, value in merged.items() if isinstance(value, Fact)},
    )


_OWN_DECLARATIONS = "_own_declarations"
