"""Packs a bot as one canonical zip."""

import hashlib
import io
import stat
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from cardpit.archives.limits import CHUNK, MAX_PACKED, MB, Meter, too_big_packed
from cardpit.archives.members import Files, Member
from cardpit.archives.messages import WHAT_TO_SEND, BadUpload, Notes, quoted
from cardpit.archives.paths import MANIFEST, base_name, check_no_clash, join_path, split_path
from cardpit.packing.entry import settle_entry
from cardpit.packing.file_types import open_upload
from cardpit.packing.folders import list_folder, reading
from cardpit.packing.manifest import Manifest, files_for
from cardpit.packing.normalising import by_path, check_size, unwrapped, without_clutter
from cardpit.packing.text import tidy_text
from cardpit.runtimes.java import check_jar
from cardpit.runtimes.native import check_executable
from cardpit.runtimes.node import note_missing_packages

# Tidying holds a few copies of a file in memory. Larger source is generated, and stays as it is.
MAX_TIDIED = 8 * MB
# The default level is up to six times slower on tables of digits, for 5% less size.
LEVEL = 4
UNIX = 3


@dataclass(frozen=True)
class Package:
    """The same files give the same `data`, however and whenever they were packed."""

    data: bytes = field(repr=False)
    sha256: str
    notes: tuple[str, ...]
    entry: str
    runtime: str
    needs: str = ""
    """The Java release that a jar was compiled for, or the CPU that an executable was."""


def pack_upload(file: BinaryIO, filename: str) -> Package:
    """Packs the rest of `file`: a bot in one file, a zip, or a tar with or without gzip."""
    notes = Notes()
    with open_upload(_read_upload(file), filename, notes) as members:
        return _pack(members, notes)


def pack_path(path: Path) -> Package:
    """Packs a local folder, or any file that `pack_upload` takes."""
    with reading(path):
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            return _pack(list_folder(path), Notes())
        if not stat.S_ISREG(mode):
            raise BadUpload(f"{quoted(str(path))} is not an ordinary file. {WHAT_TO_SEND}")
        with path.open("rb") as file:
            return pack_upload(file, path.name)


def _read_upload(file: BinaryIO) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(CHUNK):
        data.write(chunk)
        if data.tell() > MAX_PACKED:
            raise too_big_packed()
    return data.getvalue()


def _pack(members: Sequence[Member], notes: Notes) -> Package:
    files = unwrapped(by_path(without_clutter(members, notes), notes), notes)
    check_size(files)
    manifest, files = settle_entry(files, notes)
    # The entry may have a new name by now, and the manifest is about to join the files.
    join_path(split_path(manifest.entry))
    check_no_clash({*files, MANIFEST})
    needs = _inspect(manifest, files, notes)
    data = _write_zip(manifest, files, notes)
    digest = hashlib.sha256(data).hexdigest()
    return Package(data, digest, notes.sentences(), manifest.entry, manifest.runtime, needs)


def _inspect(manifest: Manifest, files: Files, notes: Notes) -> str:
    """Says now what would go wrong in the trial, and returns what the bot needs of its runtime."""
    entry = manifest.entry
    if manifest.runtime == "native":
        return check_executable(files[entry], entry, notes)
    if manifest.runtime == "java":
        return check_jar(files[entry], entry, manifest.bot_class)
    if manifest.runtime == "node":
        note_missing_packages(files, notes)
    elif any(base_name(path).lower() == "requirements.txt" for path in files):
        notes.add(
            "Nothing is installed from requirements.txt: "
            "bots have the standard library, numpy and their own modules."
        )
    return ""


def _write_zip(manifest: Manifest, files: Files, notes: Notes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=LEVEL) as archive:
        for path, chunks in _contents(manifest, files, notes):
            # Opened by name, an entry is dated 1980 and not today.
            with archive.open(path, "w") as stored:
                for chunk in chunks:
                    stored.write(chunk)
                    if packed.tell() > MAX_PACKED:
                        raise too_big_packed()
            header = archive.getinfo(path)
            header.create_system, header.external_attr = UNIX, (stat.S_IFREG | 0o644) << 16
    if packed.tell() > MAX_PACKED:
        raise too_big_packed()
    return packed.getvalue()


def _contents(
    manifest: Manifest, files: Files, notes: Notes
) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield MANIFEST, [manifest.to_toml()]
    meter = Meter()
    sources = set(files_for("node" if manifest.runtime == "node" else "python", files))
    for path, member in sorted(files.items()):
        chunks = member.chunks()
        if path in sources and member.size <= MAX_TIDIED:
            chunks = [tidy_text(b"".join(chunks), path, notes)]
        yield path, meter.count(chunks)
