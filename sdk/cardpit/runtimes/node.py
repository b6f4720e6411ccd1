"""What a Node project's package.json says."""

import json
import posixpath
from typing import Any

from cardpit.archives.limits import CHUNK
from cardpit.archives.members import Files
from cardpit.archives.messages import Notes

MODULES = "node_modules"
PACKAGE_JSON = "package.json"


def is_installed(path: str) -> bool:
    """Other people's code, in which the bot's own entry is never sought."""
    return MODULES in path.split("/")


def main_script(files: Files) -> str | None:
    """The script that `node .` would start, if there is a package.json at the top."""
    if PACKAGE_JSON not in files:
        return None
    main = posixpath.normpath(str(_package(files).get("main", "index.js")))
    return next((path for path in (main, f"{main}.js", "index.js") if path in files), None)


def note_missing_packages(files: Files, notes: Notes) -> None:
    wanted = _package(files).get("dependencies")
    for name in wanted if isinstance(wanted, dict) else ():
        if f"{MODULES}/{name}/{PACKAGE_JSON}" not in files:
            notes.add(
                "Nothing is installed from package.json, and node_modules lacks {}. "
                "Unless the bot is bundled, run `npm install` and send that folder too.",
                name,
            )


def _package(files: Files) -> dict[str, Any]:
    """Empty if it cannot be read. If that matters, Node will say so in the trial."""
    try:
        package = json.loads(files[PACKAGE_JSON].head(CHUNK))
    except (KeyError, ValueError, RecursionError):
        return {}
    return package if isinstance(package, dict) else {}
