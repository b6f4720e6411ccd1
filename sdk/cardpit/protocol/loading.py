"""Loads a bot's class from its author's file, and formats the errors that a bot raises."""

import sys
import traceback
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from cardpit_engine.bots import Bot

_INTERNAL_PACKAGES = ("cardpit", "cardpit_engine", "contextlib", "importlib")


class BotNotFound(Exception):
    """The file ran, but it is not clear which class should play."""


def load_bot(entry: Path, name: str | None = None) -> type[Bot]:
    """Imports the file and returns the bot's class: the one named, or else the most derived.

    The file's folder and the current folder are put on `sys.path`.
    """
    sys.path[:0] = dict.fromkeys([str(entry.resolve().parent), str(Path.cwd())])
    module = _import_file(entry)
    bots = {
        attribute: value
        for attribute, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if name:
        if name not in bots:
            raise BotNotFound(f"{entry.name} has no subclass of cardpit.Bot called {name}.")
        return bots[name]
    own = [cls for cls in bots.values() if cls.__module__ == module.__name__]
    found = set(own or bots.values())
    leaves = [cls for cls in found if not any(cls in other.__mro__[1:] for other in found)]
    if not leaves:
        raise BotNotFound(
            f"{entry.name} has no bot. Write `from cardpit import Bot`, and a `class MyBot(Bot)` "
            "with an `act(self, turn)` method."
        )
    if len(leaves) > 1:
        names = sorted(cls.__name__ for cls in leaves)
        raise BotNotFound(
            f"{entry.name} has several bots: {', '.join(names)}. Keep one, or choose with "
            f'`entry = "{entry.name}:{names[0]}"` in cardpit.toml.'
        )
    return leaves[0]


def format_error(error: BaseException) -> str:
    """Returns the traceback as text, starting at the first frame that is the author's."""
    if isinstance(error, BotNotFound):
        return str(error)
    frame = error.__traceback__
    while frame and _is_internal(frame.tb_frame.f_globals):
        frame = frame.tb_next
    return "".join(traceback.format_exception(type(error), error, frame)).rstrip()


def _is_internal(frame_globals: Mapping[str, Any]) -> bool:
    module = frame_globals.get("__package__") or frame_globals.get("__name__", "")
    return module.partition(".")[0] in _INTERNAL_PACKAGES


def _import_file(entry: Path) -> ModuleType:
    # A file called random.py must not take the place of the module of that name.
    taken = entry.stem in sys.modules or entry.stem in sys.stdlib_module_names
    loader = SourceFileLoader("cardpit_bot" if taken else entry.stem, str(entry.resolve()))
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    sys.modules[loader.name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module
