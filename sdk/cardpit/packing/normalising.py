"""Picks a bot's own files out of an archive's members and gives them tidy paths."""

import re
import sys
import unicodedata
from collections.abc import Sequence

from cardpit.archives.limits import CHUNK, MAX_FILES, MAX_UNPACKED, too_big_unpacked, too_many_files
from cardpit.archives.members import Files, Kind, Member
from cardpit.archives.messages import BadUpload, Notes, quoted
from cardpit.archives.paths import MANIFEST, check_no_clash, join_path, split_path
from cardpit.packing.ignored import Clutter
from cardpit.packing.entry import DEFAULT_ENTRY
from cardpit.runtimes.node import is_installed

_PROVIDED = sys.stdlib_module_names | {"cardpit", "numpy"}
_REPLACE_IT = "Remove it, or put an ordinary file in its place."
_INSTALL_COPIES = (
    "Remove node_modules, run `npm install --omit=dev --install-links`, and send it as a zip."
)


def without_clutter(members: Sequence[Member], notes: Notes) -> list[Member]:
    paths = [split_path(member.name) for member in members]
    clutter = Clutter(paths)
    kept = []
    for member, parts in zip(members, paths, strict=True):
        if label := clutter.label(parts):
            notes.add("Left out what systems and tools had added: {}.", label)
        else:
            kept.append(member)
    return kept


def by_path(members: Sequence[Member], notes: Notes) -> Files:
    """Refuses anything but plain files and folders, each with a safe path of its own."""
    files: Files = {}
    folders = []
    for member in members:
        parts = split_path(member.name)
        if member.kind is Kind.FOLDER:
            folders.append("/".join(parts))
            continue
        path = join_path(parts)
        if member.kind is not Kind.FILE:
            advice = _INSTALL_COPIES if is_installed(path) else _REPLACE_IT
            raise BadUpload(f"{quoted(path)} is {member.kind}. {advice}")
        if path in files:
            raise BadUpload(f"{quoted(path)} is in the archive twice. Keep one and pack it again.")
        if "\\" in member.name:
            notes.add("Turned the backslashes in paths into slashes.")
        if not unicodedata.is_normalized("NFC", member.name):
            notes.add("Stored accented names in the form that Python source uses: {}.", path)
        files[path] = member
    check_no_clash(files, folders)
    return files


def check_size(files: Files) -> None:
    """A quick refusal before anything is read. The manifest is free, as we may have added it."""
    sizes = [member.size for path, member in files.items() if path != MANIFEST]
    if len(sizes) > MAX_FILES:
        raise too_many_files()
    if sum(sizes) > MAX_UNPACKED:
        raise too_big_unpacked()


def unwrapped(files: Files, notes: Notes) -> Files:
    """Takes off the folders that hold everything else."""
    wrapper = ""
    while len(tops := {path.partition("/")[:2] for path in files}) == 1:
        top, slash = tops.pop()
        if not slash or _is_imported(top, files):
            break
        wrapper += top + slash
        files = {path.removeprefix(top + slash): member for path, member in files.items()}
    if wrapper:
        notes.add("Took the files out of their wrapping folder, {}.", wrapper)
    return files


def _is_imported(folder: str, files: Files) -> bool:
    """`shark/bot.py` saying `from shark.odds import ...` makes `shark` a package, not a wrapper."""
    bot = files.get(f"{folder}/{DEFAULT_ENTRY}")
    namesakes = (f"{folder}/{folder}.py", f"{folder}/{folder}/")
    if bot is None or folder in _PROVIDED or any(path.startswith(namesakes) for path in files):
        return False
    statement = rb"(?m)^[ \t]*+(?:from|import) ++%b\b" % re.escape(folder.encode())
    return re.search(statement, bot.head(CHUNK)) is not None
