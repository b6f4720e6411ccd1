"""Unpacks a bot into a folder, and reads the manifest of one that is in a folder already."""

from collections.abc import Iterable
from pathlib import Path

from cardpit.archives.limits import SizeLimit
from cardpit.archives.members import Kind
from cardpit.archives.messages import Notes, damaged
from cardpit.archives.paths import MANIFEST
from cardpit.archives.zips import list_zip
from cardpit.packing.entry import DEFAULT_ENTRY, no_entry_error, only_one, shallowest_named
from cardpit.packing.folders import list_folder, local_file
from cardpit.packing.manifest import Manifest, parse_manifest
from cardpit.packing.normalising import check_size, drop_ignored, index_by_path
from cardpit.runtimes.registry import REGISTRY


def unpack(data: bytes, folder: Path) -> Manifest:
    """Writes a `Package.data` into an empty or new folder, for the sandbox's user to read.

    Paths are checked before anything is written. Failing to write is no fault of the bot's,
    so that raises `OSError`.
    """
    files = index_by_path(list_zip(data), Notes())
    check_size(files)
    if MANIFEST not in files:
        raise damaged(f"it has no {MANIFEST}")
    manifest = parse_manifest(files[MANIFEST], files, Notes())
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise FileExistsError(f"{folder} must be empty to unpack a bot into it")
    folder.chmod(0o755)
    _write(folder, Path(MANIFEST), files.pop(MANIFEST).chunks())
    size_limit = SizeLimit()
    for path, member in files.items():
        _write(folder, Path(path), size_limit.enforce(member.chunks()))
    if REGISTRY[manifest.runtime].entry_is_executable:
        # Whatever mode it came with, since zips and browsers lose it.
        (folder / manifest.entry).chmod(0o755)
    return manifest


def read_manifest(folder: Path) -> Manifest:
    """Reads a folder's cardpit.toml, or else returns a manifest that names its bot.py."""
    members = drop_ignored(list_folder(folder), Notes())
    paths = {member.name for member in members if member.kind is not Kind.FOLDER}
    at_top = [path for path in paths if "/" not in path and (folder / path).is_file()]
    if manifests := shallowest_named(MANIFEST, at_top):
        return parse_manifest(local_file(folder / only_one(manifests)), paths, Notes())
    if bots := shallowest_named(DEFAULT_ENTRY, at_top):
        return Manifest(only_one(bots))
    raise no_entry_error(paths)


def _write(folder: Path, path: Path, chunks: Iterable[bytes]) -> None:
    for parent in reversed(path.parents):
        if not (folder / parent).is_dir():
            (folder / parent).mkdir()
            (folder / parent).chmod(0o755)
    with (folder / path).open("xb") as file:
        file.writelines(chunks)
    (folder / path).chmod(0o644)
