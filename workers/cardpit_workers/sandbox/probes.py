"""Starts each runtime as a bot's would be started, and prints the versions and problems as JSON.

It runs as a process of its own, since one that starts sandboxes adopts their orphans.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from cardpit.packing import BadUpload, pack_path, unpack
from cardpit.referee.processes import BotProcess, Launcher, Program, launch_trusted
from cardpit.runtimes.base import Runtime
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import REGISTRY

TIMEOUT_SECONDS = 120


class VersionProbe(Program):
    """A program that prints its runtime's version, where a bot would start its entry."""

    @property
    def arguments(self) -> list[str]:
        return list(REGISTRY[self.runtime].version_arguments)


class ProbeFailed(Exception):
    """The runtime is installed, but does not work."""


def main(trusted: bool, hidden: Sequence[str]) -> None:
    versions, problems = {}, {}
    for name, runtime in REGISTRY.items():
        if not runtime.is_installed():
            continue
        with TemporaryDirectory(prefix="cardpit-") as scratch:
            try:
                versions[name] = probe_version(runtime, _launcher(trusted, hidden), Path(scratch))
            except (ProbeFailed, OSError, BadUpload) as problem:
                problems[name] = str(problem)
    print(json.dumps([versions, problems]))


def probe_version(runtime: Runtime, launch: Launcher, scratch: Path) -> str:
    """Starts the runtime with a bot's flags and limits, and returns the version that it prints."""
    socket = scratch / "unused-socket"
    socket.touch()
    output = wait_for_output(launch(_make_probe(runtime, scratch), socket, Limits()))
    if (version := runtime.parse_version(output)) is None:
        raise ProbeFailed(f"It gave no version, only: {output}")
    return version


def _launcher(trusted: bool, hidden: Sequence[str]) -> Launcher:
    if trusted:
        return launch_trusted
    from cardpit_workers.sandbox.bubblewrap import Sandbox  # needs Linux and libseccomp

    return Sandbox(map(Path, hidden))


def _make_probe(runtime: Runtime, scratch: Path) -> VersionProbe:
    folder, entry = scratch / "bot", ""
    if file := runtime.version_probe_file():
        # It is packed and unpacked, so that it takes the same path as an upload.
        upload = scratch / "upload"
        upload.mkdir()
        shutil.copyfile(file, upload / file.name)
        entry = unpack(pack_path(upload).data, folder).entry
    else:
        folder.mkdir()
        folder.chmod(0o755)
    return VersionProbe(folder, entry, runtime=runtime.name)


def wait_for_output(process: BotProcess) -> str:
    """Returns the end of what the process printed. Raises ProbeFailed unless it exits cleanly."""
    try:
        status = process.exit_status(TIMEOUT_SECONDS)
    finally:
        process.stop()
    output = str(process.output).strip()[-1000:]
    if status != 0:
        ending = "never ended" if status is None else f"exited with status {status}"
        raise ProbeFailed(f"It {ending}. {output}".strip())
    return output


if __name__ == "__main__":
    main(sys.argv[1] == "trusted", sys.argv[2:])
