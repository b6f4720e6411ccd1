"""A worker's copies of bots' files, by hash. No file is used unless it has the hash it should."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, storages

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.folder_store import FolderStore


class DamagedFile(Exception):
    """The store holds something other than what was uploaded."""


class BotCache:
    """An LRU cache of bots' zips in a folder, by SHA-256.

    Workers on one machine may share the folder. If it cannot be written, they do without.
    """

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder, self._max_bytes = folder, max_bytes

    def read(self, version: BotVersion) -> bytes:
        copy = self._folder / f"{version.sha256}.zip"
        with suppress(OSError):
            if _hash_matches(data := copy.read_bytes(), version):
                copy.touch()
                return data
        data = _from_the_store(version)
        if len(data) <= self._max_bytes:
            with suppress(OSError):
                FolderStore(location=self._folder).save(copy.name, ContentFile(data))
                self._evict()
        return data

    def _evict(self) -> None:
        """Deletes the least recently used files until the cache fits its limit."""
        kept = 0
        for stat, path in sorted(
            ((path.stat(), path) for path in self._folder.iterdir()),
            key=lambda copy: -copy[0].st_mtime_ns,
        ):
            kept += stat.st_size
            if kept > self._max_bytes:
                path.unlink(missing_ok=True)


def bot_file(version: BotVersion) -> bytes:
    """The version's zip, through the cache unless the file store is on this disk."""
    store = storages["default"]
    if isinstance(store, FileSystemStorage) and store.location == str(settings.DATA_DIR / "files"):
        return _from_the_store(version)  # a copy on the same disk would save nothing
    return BotCache(settings.DATA_DIR / "bot-cache", settings.BOT_CACHE_BYTES).read(version)


def _from_the_store(version: BotVersion) -> bytes:
    with version.file.open("rb") as file:
        data: bytes = file.read()
    if not _hash_matches(data, version):
        raise DamagedFile(f"the stored file of {version} is damaged")
    return data


def _hash_matches(data: bytes, version: BotVersion) -> bool:
    return sha256(data).hexdigest() == version.sha256
