"""Which paths a bot's files may have."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from cardpit.archives.messages import BadUpload, quoted

MANIFEST = "cardpit.toml"
MAX_DEPTH = 32
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 512

Parts = tuple[str, ...]

_DRIVE = re.compile(r"[A-Za-z]:")
# Control codes, line separators, and the overrides that make a name display as another.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def split_path(name: str) -> Parts:
    """Splits a path into its parts, with accents composed. Refuses one that leaves the bot."""
    # Composing takes quadratic time on a long run of accents, so length comes first.
    if len(name) > 2 * MAX_PATH_BYTES:
        raise _too_long(name)
    path = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    # Some services list the archive's own root as `/`.
    if (parts and path.startswith("/")) or any(_DRIVE.match(part) for part in parts):
        raise BadUpload(f"{quoted(name)} is an absolute path. Use paths within the bot's folder.")
    if ".." in parts:
        raise BadUpload(f"{quoted(name)} leads outside the bot's folder. Use paths without `..`.")
    if len(parts) > MAX_DEPTH:
        raise BadUpload(f"{quoted(name)} is more than {MAX_DEPTH} levels deep. Move it higher up.")
    return parts


def join_path(parts: Parts) -> str:
    """Joins the path to store a file under. Refuses one that a file system might not hold."""
    path = "/".join(parts)
    if not path:
        raise BadUpload("A file in the archive has no name. Pack the bot's folder again.")
    if _CONTROL.search(path):
        raise BadUpload(f"{quoted(path)} has a control character in its name. Rename it.")
    if len(path.encode()) > MAX_PATH_BYTES or any(len(p.encode()) > MAX_NAME_BYTES for p in parts):
        raise _too_long(path)
    return path


def check_no_clash(files: Collection[str], folders: Iterable[str] = ()) -> None:
    """Refuses a name that both a file and a folder have."""
    clashes = [folder for folder in folders if folder in files]
    for path in files:
        while path := path.rpartition("/")[0]:
            if path in files:
                clashes.append(path)
    if clashes:
        raise BadUpload(f"{quoted(clashes[0])} is both a file and a folder. Rename one of them.")


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def _too_long(path: str) -> BadUpload:
    return BadUpload(
        f"{quoted(path)} is too long: a name may have {MAX_NAME_BYTES} bytes "
        f"and a whole path {MAX_PATH_BYTES}. Shorten it."
    )
