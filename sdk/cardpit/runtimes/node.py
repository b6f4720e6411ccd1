"""JavaScript bots, which run on Node and bring their own node_modules."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from cardpit.archives.limits import CHUNK, MB
from cardpit.archives.messages import Notes, listed
from cardpit.archives.paths import MANIFEST
from cardpit.runtimes.base import Runtime, garbage_collected_heap
from cardpit.runtimes.launching import SandboxLayout, bind_in_place, find_program
from cardpit.runtimes.limits import Limits

if TYPE_CHECKING:
    from cardpit.archives.members import Files

NODE_MODULES = "node_modules"
PACKAGE_JSON = "package.json"

SANDBOX_HOME = PurePosixPath("/runtime/node")
# Debian keeps some of Node's built-in modules outside the program.
_BUILT_IN_MODULES = ("/usr/share/nodejs",)
# Node 24 maps 512 MB for the main thread's compiled code, and touches little of it. As much again
# is for that of its `Worker` threads, which this script gives less.
_CODE_RANGES_BYTES = 2 * 512 * MB
_WORKERS_SCRIPT = Path(__file__).with_name("node_workers.cjs")

_SHEBANG = rb"#!.{0,80}\bnode\b"
# It also proves that HTTP/2 and threads work.
_VERSION_SCRIPT = """
require('node:http2');
new (require('node:worker_threads').Worker)('', { eval: true })
  .on('exit', () => console.log(`version "${process.versions.node}"`));
"""


class Node(Runtime):
    name = "node"
    suffixes = (".js", ".mjs", ".cjs")
    usual_entries = ("bot.js", "bot.mjs", "bot.cjs")
    entry_description = "a .js, .mjs or .cjs file"
    compiled_from = (".ts", ".mts", ".cts")
    compiled_to = "JavaScript"
    linked_dependency_advice = (
        "Remove node_modules, run `npm install --omit=dev --install-links`, and send it as a zip."
    )
    out_of_memory_output = ("JavaScript heap out of memory",)
    version_arguments = ("-e", _VERSION_SCRIPT)
    starter_files = ("bot.js", "cardpit.js", MANIFEST, PACKAGE_JSON, "protobuf.js")

    def name_for_script(self, data: bytes, filename: str) -> str | None:
        by_suffix = super().name_for_script(data, filename)
        return by_suffix or ("bot.js" if re.match(_SHEBANG, data) else None)

    def ignored_folder(self, parts: Sequence[str]) -> str | None:
        # It holds links to tools, which no bot can run.
        is_tools = parts[-1].lower() == ".bin" and NODE_MODULES in parts[-2:-1]
        return f"{NODE_MODULES}/.bin" if is_tools else None

    def is_dependency(self, path: str) -> bool:
        return NODE_MODULES in path.split("/")

    def project_entry(self, files: Files) -> str | None:
        """The script that `node .` would start, if there is a package.json at the top."""
        if PACKAGE_JSON not in files:
            return None
        main = posixpath.normpath(str(_read_package_json(files).get("main", "index.js")))
        found = next((path for path in (main, f"{main}.js", "index.js") if path in files), None)
        return found if found and self.has_suffix(found) else None

    def explain_ambiguous_entry(self, candidates: Sequence[str], files: Files) -> str | None:
        if PACKAGE_JSON not in files:
            return None
        return (
            f"{PACKAGE_JSON} is not valid JSON, or its `main` is none of {listed(candidates)}. "
            "Mend it, or name the main script bot.js."
        )

    def inspect(self, files: Files, entry: str, bot_class: str | None, notes: Notes) -> str:
        dependencies = _read_package_json(files).get("dependencies")
        for name in dependencies if isinstance(dependencies, dict) else ():
            if f"{NODE_MODULES}/{name}/{PACKAGE_JSON}" not in files:
                notes.add(
                    "Nothing is installed from package.json, and node_modules lacks {}. "
                    "Unless the bot is bundled, run `npm install` and send that folder too.",
                    name,
                )
        return ""

    def flags(self, limits: Limits) -> list[str]:
        heap = self.heap_bytes(limits) // MB
        return [f"--max-old-space-size={heap}", "--max-semi-space-size=16", "--v8-pool-size=1"]

    def data_limit(self, limits: Limits) -> int:
        return super().data_limit(limits) + _CODE_RANGES_BYTES

    def heap_bytes(self, limits: Limits) -> int:
        return garbage_collected_heap(limits)

    def sandbox_layout(self) -> SandboxLayout:
        program, inside = find_program(self.name).resolve(), SANDBOX_HOME / "bin/node"
        script = SANDBOX_HOME / _WORKERS_SCRIPT.name
        binds = {
            inside: program,
            script: _WORKERS_SCRIPT.resolve(),
            **bind_in_place(_BUILT_IN_MODULES),
        }
        libraries = program.parent.parent / "lib"
        if any(libraries.glob("libnode.so*")):  # most builds are one file, but conda's is not
            binds[SANDBOX_HOME / "lib"] = libraries.resolve()
        environment = {
            "LD_LIBRARY_PATH": f"{SANDBOX_HOME}/lib",
            "NODE_OPTIONS": f"--require={script}",
        }
        return SandboxLayout(binds, (str(inside),), environment)


def _read_package_json(files: Files) -> dict[str, Any]:
    """The content of package.json, or nothing if it is missing or cannot be read.

    If that matters, Node will say so in the trial.
    """
    try:
        package = json.loads(files[PACKAGE_JSON].head(CHUNK))
    except (KeyError, ValueError, RecursionError):
        return {}
    return package if isinstance(package, dict) else {}
