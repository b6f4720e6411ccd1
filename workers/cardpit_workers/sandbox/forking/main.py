"""The bots' parent. It imports what a Python bot's process does, and each child becomes a bot."""

import runpy  # noqa: F401 (as `python -m` does)
import sys
import threading
from importlib import import_module

import cardpit
from cardpit.protocol import bot_process

HELPERS = ("hands", "melds")


def main() -> None:
    _load_engine_for_helpers()
    usual = {name for name in sys.modules if not name.startswith("cardpit_workers")}
    from cardpit_workers.sandbox.forking.parent import serve

    # A bot may have a signal.py of its own, which must be found as it would be at home.
    for name in sys.modules.keys() - usual:
        del sys.modules[name]
    mount_point = sys.path.pop()
    for path in [path for path in sys.path_importer_cache if path.startswith(mount_point)]:
        del sys.path_importer_cache[path]

    arguments = serve(int(sys.argv[1]))
    # Python 3.11 leaves the parent's there.
    vars(threading.main_thread())["_native_id"] = threading.get_native_id()
    sys.orig_argv[sys.orig_argv.index("-c") :] = ["-m", bot_process.__name__, *arguments]
    sys.argv[:] = [bot_process.__file__, *arguments]
    bot_process.main(*arguments)


def _load_engine_for_helpers() -> None:
    """Loads what they need. A bot must still import them, as it must wherever it starts afresh."""
    for name in HELPERS:
        del sys.modules[import_module(f"cardpit.{name}").__name__], vars(cardpit)[name]
