"""A private temporary folder for each match, and the removal of those that killed workers left.

A folder is locked for as long as it is in use. The lock ends with its process, however that ends,
so workers that share a temporary folder can tell whose folders are abandoned.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

PREFIX = "cardpit-job-"

_in_use: set[str] = set()  # by this process, whose other slots need not try their locks


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a new folder, and removes it afterwards. Abandoned ones are removed first."""
    remove_abandoned()
    while True:
        with (
            TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as name,
            ExitStack() as stack,
        ):
            folder = Path(name)
            _in_use.add(folder.name)
            stack.callback(_in_use.discard, folder.name)
            with suppress(OSError):  # where nobody can lock a folder, nobody removes one
                stack.enter_context(_locked(folder, fcntl.LOCK_EX))
            if folder.is_dir():  # another worker may have removed it before it was locked
                yield folder
                return


def remove_abandoned() -> None:
    """Removes this user's scratch folders that no process is using."""
    with suppress(OSError):
        names = {name for name in os.listdir(gettempdir()) if name.startswith(PREFIX)}  # noqa: PTH208
        for folder in (Path(gettempdir(), name) for name in names - _in_use):
            with suppress(OSError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                if folder.lstat().st_uid == os.getuid():
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path, operation: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)
