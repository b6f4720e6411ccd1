"""Scenes: the layout hints from which one renderer draws every game.

Each family's module has `SCENES`, which maps a game's id to a function from its table to a `Scene`.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from cardpit_engine.game import new_table
from cardpit_engine.scenes.export import plain, staged

__all__ = ["scene"]


def scene(game: str, seats: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """Where a game's zones go and how its facts are shown, as JSON for `createTable`.

    Raises BadSetup as `new_game` does.
    """
    table = new_table(game, seats, 0, options)
    declared = import_module(f"{__name__}.{table.family}").SCENES
    return staged(declared.get(game, plain)(table), table)
