"""Python bots, which the SDK loads on the interpreter that runs Cardpit."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from textwrap import fill
from typing import TYPE_CHECKING, Any

from cardpit.archives.messages import Notes
from cardpit.archives.paths import MANIFEST, base_name
from cardpit.protocol.packages import (
    BUILT_IN_MODULES,
    PACKAGES_VARIABLE,
    SDK_MODULES,
    built_in_names,
    import_names,
)
from cardpit.runtimes.base import Runtime
from cardpit.runtimes.launching import SandboxLayout
from cardpit.runtimes.limits import Limits
from cardpit_engine import catalog

if TYPE_CHECKING:
    from cardpit.archives.members import Files

ENTRY = "bot.py"
BOT_PROCESS = ("-m", "cardpit.protocol.bot_process")

SANDBOX_HOME = PurePosixPath("/runtime/python")
SANDBOX_PACKAGES = PurePosixPath("/runtime/packages")
SANDBOX_OPERATORS_PACKAGES = PurePosixPath("/runtime/site-packages")

_QUOTES = '"""'
_LINE_LENGTH = 100


class Python(Runtime):
    name = "python"
    suffixes = (".py",)
    usual_entries = (ENTRY,)
    entry_description = "a .py file, perhaps with a class: `main.py` or `src/main.py:MyBot`"
    is_arena_interpreter = True
    version_arguments = ("-c", "import sys; print('version \"%d.%d.%d\"' % sys.version_info[:3])")
    starter_files = (ENTRY, MANIFEST)

    def normalise_entry(self, path: str, notes: Notes) -> str:
        name = base_name(path)
        if name.lower() == ENTRY and name.endswith(self.suffixes):
            return path
        # Under a name such as random.py or cardpit.py it would hide the module that it imports.
        notes.add(f"Renamed {{}} to {ENTRY}.", path)
        return path.removesuffix(name) + ENTRY

    def is_valid_class(self, name: str) -> bool:
        return name.isidentifier()

    def inspect(self, files: Files, entry: str, bot_class: str | None, notes: Notes) -> str:
        if any(base_name(path).lower() == "requirements.txt" for path in files):
            notes.add(
                "Nothing is installed from requirements.txt: "
                "bots have the standard library, numpy and their own modules, "
                "and whatever else the arena lists in `runtimes/`."
            )
        return ""

    def interpreter(self) -> Path:
        return Path(sys.executable)

    def flags(self, limits: Limits) -> list[str]:
        # The bot's files must not shadow the modules that the client itself imports.
        return ["-P"]

    def arguments(self, entry: str, bot_class: str | None) -> list[str]:
        return [*BOT_PROCESS, entry, *filter(None, [bot_class])]

    def sandbox_layout(self) -> SandboxLayout:
        program = SANDBOX_HOME / "bin/python3"
        binds = {program: self.interpreter().resolve(), **dict(_package_binds())}
        for name in ("lib", sys.platlibdir):
            binds[SANDBOX_HOME / name] = Path(sys.base_prefix, name).resolve()
        environment = {
            "LD_LIBRARY_PATH": f"{SANDBOX_HOME}/lib",
            "PYTHONHOME": str(SANDBOX_HOME),
            "PYTHONPATH": str(SANDBOX_PACKAGES),
            # Conda's Python would look in its own folder, which is not in the sandbox.
            "PYTHONTZPATH": "/usr/share/zoneinfo",
            PACKAGES_VARIABLE: " ".join(sorted(built_in_names())),
        }
        return SandboxLayout(binds, (str(program), "-S"), environment)

    def starter(self, templates: Path, game: Mapping[str, Any]) -> dict[str, bytes]:
        """The game's template or else its family's, with a glossary of the game at the top.

        A variant has its parent's, and any other plug-in has the one that suits every game.
        """
        base = catalog.built_in_base(game["id"])
        template = templates / f"{base or 'any_game'}.py"
        if base and not template.exists():
            template = template.with_stem(catalog.rules_for(base).family)
        # Where the template asks for the parent by its id, it must ask for the variant.
        text = re.sub(
            f'(turn.game in .*)"{base}"', rf'\1"{game["id"]}"', template.read_text("utf-8")
        )
        source = _fill_in_template(text, game)
        return {ENTRY: source.encode(), MANIFEST: f'entry = "{ENTRY}"\n'.encode()}


def with_operators_packages(layout: SandboxLayout, folder: Path) -> SandboxLayout:
    """Python's layout with a folder that `pip install --target` made.

    pip chose the versions in it to suit each other, so they replace ours, except the SDK.
    """
    replaced = {
        SANDBOX_PACKAGES / path.relative_to(folder)
        for module in BUILT_IN_MODULES.keys() - {*SDK_MODULES}
        for suffix in ("", ".py", ".libs")
        if (path := folder / (module.replace(".", "/") + suffix)).exists()
    }
    binds = {inside: path for inside, path in layout.binds.items() if inside not in replaced}
    found = (path.name + "/__init__.py" * path.is_dir() for path in folder.iterdir())
    environment = {
        "PYTHONPATH": f"{SANDBOX_PACKAGES}:{SANDBOX_OPERATORS_PACKAGES}",
        PACKAGES_VARIABLE: " ".join(sorted(built_in_names() | import_names(found))),
    }
    binds[SANDBOX_OPERATORS_PACKAGES] = folder
    return SandboxLayout(binds, layout.interpreter, layout.environment | environment)


def _package_binds() -> Iterator[tuple[PurePosixPath, Path]]:
    """One by one, so that the rest of the environment, and of a checkout, stays out of sight."""
    for module in BUILT_IN_MODULES:
        if (spec := find_spec(module)) is None:
            continue
        *parents, _ = module.split(".")
        source = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
        # A wheel keeps the C libraries that it brings in a folder beside the package.
        for part in (source, source.with_name(f"{source.name}.libs")):
            if part.exists():
                yield SANDBOX_PACKAGES.joinpath(*parents, part.name), part.resolve()


def _fill_in_template(template: str, game: Mapping[str, Any]) -> str:
    """Names the template's class after the game, and describes the game in its docstring."""
    game_id = game["id"]
    strategy, _, code = template.removeprefix(_QUOTES).partition(_QUOTES)
    moves = ((move["usage"], move["doc"]) for move in game["moves"])
    zones = ((_first_to_last(zone["names"]), zone["doc"]) for zone in game["zones"])
    facts = ((fact["name"], fact["doc"]) for fact in game["facts"])
    sections = (
        fill(f"A bot for {game['name']}. {game['summary']}", _LINE_LENGTH, initial_indent=_QUOTES),
        strategy.strip(),
        f"`cardpit rules {game_id}` has the rules.\n`cardpit play {game_id} me` deals you in.",
        _glossary("turn.moves lists the legal moves. Return one:", moves),
        _glossary('turn.zones, such as turn.hand, are lists like ["2c", "Td", "??"]:', zones),
        _glossary("turn.facts:", facts),
    )
    name = "".join(re.findall("[A-Za-z0-9]+", game_id.title()))
    code = code.replace("class Starter(", f"class {name}Bot(")
    return "\n\n".join(sections) + f"\n{_QUOTES}{code}"


def _first_to_last(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]}..{names[-1]}"


def _glossary(heading: str, entries: Iterable[tuple[str, str]]) -> str:
    meanings = dict(entries)
    width = max(map(len, meanings)) + 2
    indent = " " * (width + 4)
    lines = (
        fill(meaning, _LINE_LENGTH, initial_indent=f"    {term:{width}}", subsequent_indent=indent)
        for term, meaning in meanings.items()
    )
    return "\n".join([heading, *lines])
