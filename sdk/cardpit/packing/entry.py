"""Works out where a bot starts, from its manifest or else from its files' names."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from cardpit.archives.members import Files
from cardpit.archives.messages import WHAT_TO_SEND, BadUpload, Notes, listed
from cardpit.archives.paths import MANIFEST, base_name
from cardpit.packing.manifest import (
    EXAMPLE,
    RUNTIMES,
    Manifest,
    files_for,
    parse_manifest,
    runtime_of,
)
from cardpit.runtimes.native import is_program
from cardpit.runtimes.node import PACKAGE_JSON, is_installed, main_script

DEFAULT_ENTRY = "bot.py"
# At the same depth, an earlier one wins.
USUAL_ENTRIES = (DEFAULT_ENTRY, "bot.js", "bot.mjs", "bot.cjs", "bot.jar", "bot")


def settle_entry(files: Files, notes: Notes) -> tuple[Manifest, Files]:
    """The bot's manifest, and its other files under the names that the manifest expects."""
    own = {path: file for path, file in files.items() if not is_installed(path)}
    manifests, bots = nearest(MANIFEST, own), _usually_named(own)
    if manifests and not (bots and _depth(bots[0]) < _depth(manifests[0])):
        path = only_one(manifests)
        others = {other: file for other, file in files.items() if other != path}
        return _declared(path, files, notes), others
    found = entry = only_one(bots) if bots else _unusually_named(own)
    runtime = runtime_of(found) or "native"
    stem, dot, suffix = found.rpartition(".")
    # Under a name such as random.py or cardpit.py it would hide the module it imports.
    if runtime == "python" and not (bots and found.endswith(".py")):
        entry = found.removesuffix(base_name(found)) + DEFAULT_ENTRY
    elif runtime != "native":
        entry = stem + dot + suffix.lower()
    if entry != found:
        notes.add("Renamed {} to " + ("bot.py." if runtime == "python" else "lower case."), found)
        files = {entry if path == found else path: file for path, file in files.items()}
    elif entry not in USUAL_ENTRIES:
        notes.add("Took {} as the entry file.", entry)
    return Manifest(entry, runtime=runtime), files


def nearest(name: str, paths: Iterable[str]) -> list[str]:
    """The least deep files of this name, in any case unless some match it exactly."""
    matches = [path for path in paths if base_name(path).lower() == name]
    least = min(map(_depth, matches), default=0)
    matches = [path for path in matches if _depth(path) == least]
    return [path for path in matches if base_name(path) == name] or matches


def only_one(paths: list[str]) -> str:
    if len(paths) > 1:
        raise BadUpload(
            f"There is more than one bot here: {listed(paths)}. Send one at a time, "
            f"or put a {MANIFEST} at the top with a line like {EXAMPLE}."
        )
    return paths[0]


def no_entry(paths: Collection[str]) -> BadUpload:
    if sources := files_for("python", paths):
        return BadUpload(
            f"There is no {DEFAULT_ENTRY} or {MANIFEST} to say where the bot starts; "
            f"its Python files are {listed(sources)}. Name the main one {DEFAULT_ENTRY}, "
            f"or add a {MANIFEST} with a line like {EXAMPLE}."
        )
    if sources := files_for("node", paths) or files_for("java", paths):
        return BadUpload(
            f"There is no {MANIFEST} to say where the bot starts, among {listed(sources)}. "
            f"Name the main one bot.js or bot.jar, or add a {MANIFEST} with an `entry`."
        )
    if paths:
        return BadUpload(
            f"There is nothing to run here, only {listed(paths)}. Add a {DEFAULT_ENTRY}, "
            "a bot.js, or what you have compiled: a jar or a Linux executable."
        )
    return BadUpload(f"The archive or folder is empty. {WHAT_TO_SEND}")


def _usually_named(files: Files) -> list[str]:
    """A file called just `bot` counts only if it is a program."""
    paths = [p for p in files if base_name(p).lower() != "bot" or _is_program(p, files)]
    found = filter(None, (nearest(name, paths) for name in USUAL_ENTRIES))
    return min(found, key=lambda same: _depth(same[0]), default=[])


def _unusually_named(files: Files) -> str:
    """What package.json names, or else the only file for the first runtime that has any."""
    if (main := main_script(files)) and runtime_of(main) == "node":
        return main
    for runtime in RUNTIMES:
        paths = files_for(runtime, files)
        if runtime == "native":
            paths = [path for path in paths if _is_program(path, files)]
        if len(paths) > 1 and runtime == "node" and PACKAGE_JSON in files:
            raise BadUpload(
                f"{PACKAGE_JSON} is not valid JSON, or its `main` is none of {listed(paths)}. "
                "Mend it, or name the main script bot.js."
            )
        if len(paths) > 1 and runtime != "native":
            break
        if paths:
            return only_one(paths)
    raise no_entry(files)


def _is_program(path: str, files: Files) -> bool:
    library = path.lower().endswith((".so", ".o", ".dll", ".dylib")) or ".so." in path
    return not library and is_program(files[path].head(64))


def _declared(path: str, files: Files, notes: Notes) -> Manifest:
    """An entry is relative to its manifest, which need not be at the top."""
    folder = path.removesuffix(base_name(path))
    beside = {other.removeprefix(folder) for other in files if other.startswith(folder)}
    manifest = parse_manifest(files[path], beside, notes)
    if path != MANIFEST:
        notes.add("Took {} as the manifest.", path)
    return replace(manifest, entry=folder + manifest.entry)


def _depth(path: str) -> int:
    return path.count("/")
