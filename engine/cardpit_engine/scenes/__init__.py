"""Scenes: descriptions of where each game's cards and facts go, from which one renderer draws it.

Each family's module has `SCENES`, which maps a game's id to a function from its table to a `Scene`.
A scene is made of `pieces` and `readouts`, and `export` turns it into JSON for the browser.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from cardpit_engine.game import new_table
from cardpit_engine.scenes.base import default_scene
from cardpit_engine.scenes.export import to_json

__all__ = ["scene"]


def scene(game: str, seats: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """Where a game's zones go and how its facts are shown, as JSON for `createTable`.

    Raises BadSetup as `new_game` does.
    """
    table = new_table(game, seats, 0, options)
    declared = import_module(f"{__name__}.{table.family}").SCENES
    return to_json(declared.get(game, default_scene)(table), table)
