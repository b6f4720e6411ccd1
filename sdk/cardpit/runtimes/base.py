"""The questions that packing, the referee, the sandbox and the arena ask about a language."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardpit.archives.messages import Notes
from cardpit.runtimes.launching import CannotStart, SandboxLayout, find_program
from cardpit.runtimes.limits import Limits

if TYPE_CHECKING:
    from cardpit.archives.members import Files, Member


class Runtime(ABC):
    """A language that bots can be written in.

    A bot's entry is the file at which it starts. The defaults suit an interpreter that is on the
    PATH under the runtime's name, and is given the entry as its argument.
    """

    name: str
    """As `runtime` in cardpit.toml."""
    suffixes: tuple[str, ...]
    """Those of an entry, in lower case."""
    usual_entries: tuple[str, ...]
    """The file names that are taken as the entry if there is no manifest, best first."""
    entry_description: str
    """Completes the sentence "`entry` must be ..."."""

    runs_source = True
    """Whether the files with its suffixes are text, which packing converts to UTF-8."""
    compiled_from: tuple[str, ...] = ()
    """The suffixes of source files that an author must compile before uploading."""
    compiled_to = ""
    """Completes the sentence "It must be compiled to ..."."""
    linked_dependency_advice = ""
    """What to tell an author whose dependencies are links, which no upload may hold."""

    is_arena_interpreter = False
    """Whether Cardpit itself runs on it. Then every worker has it, and `--debug` can load a bot."""
    entry_is_executable = False
    """Whether unpacking must set the entry's executable bit."""
    out_of_memory_output: tuple[str, ...] = ()
    """What the interpreter prints as it dies with a full heap."""

    version_arguments: tuple[str, ...]
    """Given in place of a bot's arguments, these print what `parse_version` reads."""

    starter_files: tuple[str, ...] = ()
    """The files that `cardpit new` writes, if any: the one to edit first, and a cardpit.toml."""

    # Recognising an upload of one file. Each returns the name to store it under, or None.

    def name_for_zip(self, members: Sequence[Member], filename: str) -> str | None:
        """Names a zip that is itself this runtime's entry, and not a folder of files."""
        return None

    def name_for_binary(self, data: bytes) -> str | None:
        """Names a file that its first bytes show to be this runtime's entry."""
        return None

    def name_for_script(self, data: bytes, filename: str) -> str | None:
        """Names a text file in this language. It keeps its suffix, which may affect how it runs."""
        if self.runs_source and self.has_suffix(filename):
            return f"bot.{filename.rpartition('.')[2].lower()}"
        return None

    def check_not_foreign(self, head: bytes, filename: str) -> None:
        """Raises BadUpload for a file that this runtime could run, if it were built for Linux."""
        return

    def explain_unusable_file(self, head: bytes) -> str | None:
        """Completes "FILE is ..." for a file that its first bytes show to be a mistaken build."""
        return None

    # Finding the entry among several files

    def ignored_folder(self, parts: Sequence[str]) -> str | None:
        """Names the folder with this path, if packing should leave it out."""
        return None

    def has_suffix(self, path: str) -> bool:
        return path.lower().endswith(self.suffixes)

    def is_dependency(self, path: str) -> bool:
        """Whether a package manager installed the file. The entry is never sought among those."""
        return False

    def could_be_entry(self, path: str, file: Member) -> bool:
        """Whether a file whose name suits this runtime has suitable content too."""
        return True

    def project_entry(self, files: Files) -> str | None:
        """The entry that the language's own project file names, if the bot has one."""
        return None

    def explain_ambiguous_entry(self, candidates: Sequence[str], files: Files) -> str | None:
        """The refusal for a bot with several possible entries. None gives the general one."""
        return None

    def normalise_entry(self, path: str, notes: Notes) -> str:
        """The path to store an entry under, if no manifest named it. A change gets a note."""
        stem, dot, suffix = path.rpartition(".")
        if suffix != suffix.lower():
            notes.add("Renamed {} to lower case.", path)
        return stem + dot + suffix.lower()

    def is_valid_entry(self, entry: str, bot_class: str | None) -> bool:
        """Whether a manifest may name this file and class."""
        return entry.endswith(self.suffixes) and (
            bot_class is None or self.is_valid_class(bot_class)
        )

    def is_valid_class(self, name: str) -> bool:
        return False

    # Matching a bot with a worker

    def inspect(self, files: Files, entry: str, bot_class: str | None, notes: Notes) -> str:
        """Returns what an upload needs of a worker's version, or "" if any version will do.

        Raises BadUpload if the bot could not start, and notes what may go wrong in its trial.
        """
        return ""

    def needs_met_by(self, version: str) -> list[str]:
        """Every result of `inspect` that a worker with this version can run."""
        return [""]

    def explain_unmet_needs(self, needs: str, versions: Sequence[str]) -> str:
        """The refusal for a bot that none of the workers' versions, oldest first, can run."""
        return f"This bot needs {self.name} {needs}, and this arena has {', '.join(versions)}."

    # Starting a bot. The command is the interpreter, then its flags, then the arguments.

    def interpreter(self) -> Path | None:
        """This machine's interpreter, or None if a bot is run directly.

        Raises CannotStart if it is not installed.
        """
        return find_program(self.name)

    def flags(self, limits: Limits) -> list[str]:
        """The interpreter's own flags.

        All CPU time is charged to the bot, so they should turn off helper threads.
        """
        return []

    def arguments(self, entry: str, bot_class: str | None) -> list[str]:
        """What follows the interpreter and its flags."""
        return [f"./{entry}"]  # so that no file's name is taken for a flag

    def data_limit(self, limits: Limits) -> int:
        """The sandbox's hard limit on private writable mappings, whether touched or not."""
        return 2 * limits.memory

    def heap_bytes(self, limits: Limits) -> int | None:
        """The size at which the flags cap the heap, if they do."""
        return None

    def check_can_start(self, entry: Path) -> None:
        """Raises CannotStart if this machine could not run the bot."""
        self.interpreter()

    @abstractmethod
    def sandbox_layout(self) -> SandboxLayout:
        """What the sandbox must mount. Raises CannotStart if the runtime is not installed."""

    # A worker's self-test

    def is_installed(self) -> bool:
        try:
            self.interpreter()
        except CannotStart:
            return False
        return True

    def version_probe_file(self) -> Path | None:
        """A file of the host's to upload as the probe, if there is no interpreter to ask."""
        return None

    def parse_version(self, output: str) -> str | None:
        """The version in what the probe printed, or None if there is none."""
        found = re.search(r'version "(\d[^"]*)"', output)
        return found[1] if found else None

    # `cardpit new`

    @property
    def starter_language(self) -> str:
        """As `--language`, and the name of its templates' folder."""
        return self.name

    def starter(self, templates: Path, game: Mapping[str, Any]) -> dict[str, bytes]:
        """The content of each of `starter_files`, given their folder and the game's description."""
        files = {name: (templates / name).read_bytes() for name in self.starter_files}
        first = self.starter_files[0]
        return files | {first: files[first].replace(b"GAME", game["id"].encode())}


def garbage_collected_heap(limits: Limits) -> int:
    """The heap that leaves room for the rest of the process within the memory limit.

    A collector must be given a cap, or it lets garbage pile up beyond the limit.
    """
    return limits.memory * 5 // 8


def version_numbers(version: str) -> list[int]:
    """The numbers in a version, by which versions are sorted."""
    return [int(number) for number in re.findall(r"\d+", version)] or [0]
