"""Lets several bots share this process, each with the imports and folder of a process of its own.

Two versions of a bot both have a `helpers.py`, and each must get its own. This keeps bots from
clashing by accident. It is no sandbox.
"""

import os
import pkgutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType


class ImportIsolation:
    """One bot's modules, import path and current folder, which are in force only `inside`."""

    def __init__(self, folder: Path, entry: str) -> None:
        self._folder = str(folder)
        self._roots = {str(folder), str((folder / entry).resolve().parent)}
        self._path = list(sys.path)
        self._modules: dict[str, ModuleType] = {}
        # The command has imported far more than a bot's process does, and a bot's `statistics.py`
        # must not lose to a module that would not have been there.
        clashes = {found.name for found in pkgutil.iter_modules(self._roots)} & sys.modules.keys()
        self._hidden = clashes and clashes - _loaded_before_any_bot()

    @contextmanager
    def inside(self) -> Iterator[None]:
        outside = Path.cwd(), sys.path, sys.dont_write_bytecode
        aside = self._set_aside()
        sys.modules.update(self._modules)
        count = len(sys.modules)
        os.chdir(self._folder)
        sys.path, sys.dont_write_bytecode = self._path, True
        try:
            yield
        finally:
            self._folder, self._path = str(Path.cwd()), sys.path
            if len(sys.modules) != count:
                self._claim_modules(set(self._path) - set(outside[1]))
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(aside)
            os.chdir(outside[0])
            sys.path, sys.dont_write_bytecode = outside[1:]

    def _set_aside(self) -> dict[str, ModuleType]:
        names = self._modules.keys() & sys.modules.keys()
        if self._hidden:
            names |= {name for name in sys.modules if name.partition(".")[0] in self._hidden}
        return {name: sys.modules.pop(name) for name in names}

    def _claim_modules(self, added_to_path: set[str]) -> None:
        """A module is the bot's if it came through the bot's part of the path. numpy did not."""
        roots = {Path(root).resolve() for root in self._roots | added_to_path}
        prefixes = tuple({*self._roots, *added_to_path, *map(str, roots)})
        modules = dict(sys.modules)
        own = {
            name
            for name, module in modules.items()
            if "." not in name
            and name not in _CARDPIT
            and (place := _place(module)).startswith(prefixes)
            and Path(place).parent.resolve() in roots
        }
        self._modules = {name: modules[name] for name in modules if name.partition(".")[0] in own}
        # A relative entry, such as "lib", means another folder to the next bot.
        for entry in added_to_path:
            sys.path_importer_cache.pop(entry, None)


_CARDPIT = ("__main__", "cardpit", "cardpit_engine")


def _place(module: ModuleType) -> str:
    """A module's file, or a package's folder."""
    names = getattr(module, "__dict__", {})
    return str(next(iter(names.get("__path__") or ()), None) or names.get("__file__") or "")


@cache
def _loaded_before_any_bot() -> frozenset[str]:
    """Asking takes a moment, but few bots have a name that raises the question."""
    code = "import sys, cardpit.protocol.bot_process; print(*sys.modules)"
    return frozenset(subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split())
