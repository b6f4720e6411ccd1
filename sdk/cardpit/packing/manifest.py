"""cardpit.toml, which says how a bot starts."""

import difflib
import json
import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cardpit.archives.members import Member
from cardpit.archives.messages import BadUpload, Notes, listed, quoted
from cardpit.archives.paths import MANIFEST, join_path, split_path
from cardpit.packing.text import tidy_text
from cardpit.runtimes.node import is_installed

RUNTIMES = ("python", "node", "java", "native")
SUFFIXES = {"python": (".py",), "node": (".js", ".mjs", ".cjs"), "java": (".jar",)}
EXAMPLE = '`entry = "main.py"`'

# Small, because tomllib takes quadratic time and memory on a long dotted key.
MAX_MANIFEST = 8 * 1024

_FOR_UPLOADING = {"name", "games"}  # read by `cardpit upload`
_ENTRIES = {
    "python": "a .py file, perhaps with a class: `main.py` or `src/main.py:MyBot`",
    "node": "a .js, .mjs or .cjs file",
    "java": "a .jar, perhaps with its main class: `bot.jar` or `bot.jar:com.example.Main`",
    "native": "a Linux executable",
}
_JAVA_CLASS = re.compile(r"[\w$]+(\.[\w$]+)*")


@dataclass(frozen=True)
class Manifest:
    entry: str
    """The file to start, relative to the bot's folder, with forward slashes."""
    bot_class: str | None = None
    runtime: str = "python"

    def to_toml(self) -> bytes:
        entry = f"{self.entry}:{self.bot_class}" if self.bot_class else self.entry
        # Without control characters, a JSON string is also a TOML one.
        lines = f'entry = {json.dumps(entry, ensure_ascii=False)}\nruntime = "{self.runtime}"\n'
        return lines.encode()


def parse_manifest(file: Member, paths: Collection[str], notes: Notes) -> Manifest:
    """Reads a manifest whose entry must be one of `paths`."""
    settings = _settings(file, notes)
    runtime = _runtime(settings.pop("runtime")) if "runtime" in settings else None
    if "entry" not in settings:
        found = f" It has only {listed(settings)}." if settings else ""
        raise BadUpload(f"{MANIFEST} has no `entry`.{found} Begin it with a line like {EXAMPLE}.")
    written = settings.pop("entry")
    entry, bot_class = _entry(written)
    runtime = runtime or runtime_of(entry) or ("native" if entry in paths else "python")
    if not _suits(runtime, entry, bot_class):
        raise BadUpload(
            f"`entry` in {MANIFEST} is {quoted(str(written))}. "
            f"For the runtime `{runtime}` it must be {_ENTRIES[runtime]}."
        )
    if entry not in paths or entry == file.name.rpartition("/")[2]:
        raise BadUpload(
            f"{MANIFEST} names {quoted(entry)} as the entry, but the bot has no such file. "
            + _suggestion(entry, paths, runtime)
        )
    if unknown := settings.keys() - _FOR_UPLOADING:
        notes.add(f"Ignored unknown keys in {MANIFEST}: {{}}.", *unknown)
    return Manifest(entry, bot_class, runtime)


def runtime_of(path: str) -> str | None:
    """The runtime that a file's suffix stands for. An executable needs none."""
    return next((name for name, ends in SUFFIXES.items() if path.lower().endswith(ends)), None)


def files_for(runtime: str, paths: Iterable[str]) -> list[str]:
    """The bot's own files that could be an entry in this runtime, going by their names."""
    return [p for p in paths if (runtime_of(p) or "native") == runtime and not is_installed(p)]


def _settings(file: Member, notes: Notes) -> dict[str, object]:
    data = file.head(MAX_MANIFEST + 1)
    if len(data) > MAX_MANIFEST:
        raise BadUpload(f"{MANIFEST} is over {MAX_MANIFEST // 1024} KB. It needs only {EXAMPLE}.")
    try:
        return tomllib.loads(tidy_text(data, MANIFEST, notes).decode())
    except (ValueError, RecursionError) as error:
        raise BadUpload(
            f"{MANIFEST} is not valid TOML: {quoted(str(error))}. "
            f"Write lines like {EXAMPLE}, with straight quotes and forward slashes."
        ) from error


def _runtime(value: object) -> str:
    runtime = value.strip().lower() if isinstance(value, str) else None
    if runtime is None or runtime not in RUNTIMES:
        asked = "that is not in quotes" if runtime is None else quoted(runtime)
        raise BadUpload(f"{MANIFEST} asks for a runtime {asked}. Choose from {listed(RUNTIMES)}.")
    return runtime


def _entry(value: object) -> tuple[str, str | None]:
    if not isinstance(value, str):
        raise BadUpload(f"`entry` in {MANIFEST} must be a file's name in quotes, like {EXAMPLE}.")
    if not value.isprintable() and any(escape in value for escape in "\b\t\n\f\r"):
        raise BadUpload(
            f"`entry` in {MANIFEST} is {quoted(value)}, since TOML reads a backslash as an escape. "
            "Use forward slashes."
        )
    path, bot_class = value.strip(), None
    before, _, after = (part.strip() for part in path.rpartition(":"))
    if runtime_of(before) and not path.endswith(".py"):
        path, bot_class = before, after
    try:
        return join_path(split_path(path)), bot_class
    except BadUpload as error:
        raise BadUpload(f"`entry` in {MANIFEST}: {error}") from error


def _suits(runtime: str, entry: str, bot_class: str | None) -> bool:
    if runtime == "native":
        return runtime_of(entry) is None
    if not entry.endswith(SUFFIXES[runtime]):
        return False
    if bot_class is None:
        return True
    if runtime == "java":
        return _JAVA_CLASS.fullmatch(bot_class) is not None
    return runtime == "python" and bot_class.isidentifier()


def _suggestion(entry: str, paths: Collection[str], runtime: str) -> str:
    sources = files_for(runtime, paths)
    # Comparing is slow, and only helps when the names are few and short.
    if len(sources) <= 100 and (close := difflib.get_close_matches(entry[-80:], sources, n=1)):
        return f"Did you mean {quoted(close[0])}?"
    return f"It has {listed(sources)}." if sources else f"It has none for the runtime `{runtime}`."
