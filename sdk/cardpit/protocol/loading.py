"""Finds the bot in its author's file, and tells the author what it raised."""

import sys
import traceback
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from cardpit_engine.bots import Bot

_OURS = ("cardpit", "cardpit_engine", "contextlib", "importlib")


class NoBot(Exception):
    """The file ran, but it is not clear which class should play."""


def load_bot(entry: Path, name: str | None = None) -> type[Bot]:
    """Run the file, with the current folder and its own importable, and return the bot's class."""
    sys.path[:0] = dict.fromkeys([str(entry.resolve().parent), str(Path.cwd())])
    module = _run(entry)
    bots = {
        label: value
        for label, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if name:
        if name not in bots:
            raise NoBot(f"{entry.name} has no subclass of cardpit.Bot called {name}.")
        return bots[name]
    own = [kind for kind in bots.values() if kind.__module__ == module.__name__]
    found = set(own or bots.values())
    leaves = [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]
    if not leaves:
        raise NoBot(
            f"{entry.name} has no bot. Write `from cardpit import Bot`, and a `class MyBot(Bot)` "
            "with an `act(self, turn)` method."
        )
    if len(leaves) > 1:
        names = sorted(kind.__name__ for kind in leaves)
        raise NoBot(
            f"{entry.name} has several bots: {', '.join(names)}. Keep one, or choose with "
            f'`entry = "{entry.name}:{names[0]}"` in cardpit.toml.'
        )
    return leaves[0]


def explain(error: BaseException) -> str:
    """The traceback, from the first frame that is the author's."""
    if isinstance(error, NoBot):
        return str(error)
    frame = error.__traceback__
    while frame and _is_ours(frame.tb_frame.f_globals):
        frame = frame.tb_next
    return "".join(traceback.format_exception(type(error), error, frame)).rstrip()


def _is_ours(names: Mapping[str, Any]) -> bool:
    module = names.get("__package__") or names.get("__name__", "")
    return module.partition(".")[0] in _OURS


def _run(entry: Path) -> ModuleType:
    # A file called random.py must not take the place of the module of that name.
    taken = entry.stem in sys.modules or entry.stem in sys.stdlib_module_names
    loader = SourceFileLoader("cardpit_bot" if taken else entry.stem, str(entry.resolve()))
    spec = spec_from_loader(loader.name, loader)
    assert spec is not None
    sys.modules[loader.name] = module = module_from_spec(spec)
    loader.exec_module(module)
    return module
