"""The bots' parent. It imports what a Python bot's process does, and each child becomes a bot."""

import runpy  # noqa: F401 (as `python -m` does)
import sys

from cardpit.protocol import bot_process


def main() -> None:
    usual = set(sys.modules)
    from cardpit_workers.sandbox.forking.parent import serve

    # A bot may have a signal.py of its own, which must be found as it would be at home.
    for name in sys.modules.keys() - usual:
        del sys.modules[name]
    mount_point = sys.path.pop()
    for path in [path for path in sys.path_importer_cache if path.startswith(mount_point)]:
        del sys.path_importer_cache[path]

    arguments = serve(int(sys.argv[1]))
    sys.orig_argv[sys.orig_argv.index("-c") :] = ["-m", bot_process.__name__, *arguments]
    sys.argv[:] = [bot_process.__file__, *arguments]
    bot_process.main(*arguments)
