"""/bot: a private copy of a bot's files, in memory, with room for it to write more."""

import mmap
import os
from pathlib import Path

from cardpit.referee.processes import Program
from cardpit.referee.system.private_folder import list_unpacked
from cardpit.runtimes.limits import SCRATCH_BYTES
from cardpit_workers.sandbox.tmpfs import tmpfs_arguments

BOT_FOLDER = "/bot"


class BotFolder:
    """A file that the bot would have no room to rewrite is not copied, but mounted read-only."""

    def __init__(self, program: Program, owner: int | None) -> None:
        """`owner` is the bot's user, if that is not ours."""
        self.listing, self._entry = list_unpacked(program.folder), program.entry
        self._owner = owner
        self._large = {path for path, size in self.listing.sizes.items() if size > SCRATCH_BYTES}
        copied = (size for path, size in self.listing.sizes.items() if path not in self._large)
        self.size = SCRATCH_BYTES + sum(size + -size % mmap.PAGESIZE for size in copied)

    def mount_arguments(self, bwrap: str) -> list[str]:
        """Bubblewrap's arguments for the folder, which `fill` then completes."""
        arguments = [*tmpfs_arguments(bwrap, BOT_FOLDER, self.size), "--chdir", BOT_FOLDER]
        for target, source in self.mounted_files().items():
            arguments += ["--ro-bind", str(source), target]
        return arguments

    def mounted_files(self) -> dict[str, Path]:
        """The files that are too large to copy, by their paths in the sandbox."""
        names = {path: path for path in self._large} | self.listing.aliases(self._entry)
        return {
            f"{BOT_FOLDER}/{name}": self.listing.root / path
            for name, path in names.items()
            if path in self._large
        }

    def fill(self, target: Path) -> None:
        """Copies the files into the mounted folder. The bot must not have started yet."""
        self.listing.copy_to(target, self._entry, self._large, self._copy_file)
        if self._owner is not None:
            for folder, _, _ in os.walk(target, topdown=False):
                os.chown(folder, self._owner, self._owner)

    def _copy_file(self, source: str, target: str) -> None:
        """As `shutil.copy`, with fewer system calls, which counts for a node_modules."""
        with open(source, "rb", 0) as reader, open(target, "xb", 0) as writer:  # noqa: PTH123
            status = os.fstat(reader.fileno())
            while os.sendfile(writer.fileno(), reader.fileno(), None, SCRATCH_BYTES):
                pass
            os.fchmod(writer.fileno(), status.st_mode)
            if self._owner is not None:
                os.fchown(writer.fileno(), self._owner, self._owner)
