"""Starts each runtime as a bot's would be started, and asks it for its version.

It runs as a process of its own, since one that starts sandboxes adopts their orphans.
"""

import json
import platform
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cardpit.packing import RUNTIMES, BadUpload, pack_path, unpack
from cardpit.referee.processes import BotProcess, Program, launch_trusted
from cardpit.runtimes.launching import CannotStart, interpreter
from cardpit.runtimes.limits import Limits

PATIENCE_SECONDS = 120

NODE_PROBE = """
require('node:http2');
new (require('node:worker_threads').Worker)('', { eval: true })
  .on('exit', () => console.log(`version "${process.versions.node}"`));
"""
QUESTIONS = {
    "python": ["-c", "import sys; print('version \"%d.%d.%d\"' % sys.version_info[:3])"],
    "node": ["-e", NODE_PROBE],
    "java": ["-version"],
}


class Question(Program):
    """Has the interpreter answer for itself, where a bot would have it start the entry."""

    @property
    def arguments(self) -> list[str]:
        return QUESTIONS.get(self.runtime) or [*super().arguments, "-m"]


class NoAnswer(Exception):
    """The runtime is installed, but does not work."""


def main(trusted: bool, hidden: Sequence[str]) -> None:
    versions, problems = {}, {}
    for runtime in filter(_is_installed, RUNTIMES):
        with TemporaryDirectory(prefix="cardpit-") as scratch:
            try:
                start = _starter(Path(scratch), trusted, hidden)
                versions[runtime] = _version(runtime, Path(scratch, "bot"), start)
            except (NoAnswer, OSError, BadUpload) as problem:
                problems[runtime] = str(problem)
    print(json.dumps([versions, problems]))


def _is_installed(runtime: str) -> bool:
    if runtime == "native":
        return sys.platform == "linux"
    try:
        return bool(interpreter(runtime))
    except CannotStart:
        return False


def _starter(scratch: Path, trusted: bool, hidden: Sequence[str]) -> Callable[..., BotProcess]:
    socket = scratch / "nobody"
    socket.touch()
    if trusted:
        return partial(launch_trusted, socket=socket, limits=Limits())
    from cardpit_workers.sandbox.bubblewrap import Sandbox  # needs Linux and libseccomp

    return partial(Sandbox(map(Path, hidden)), socket=socket, limits=Limits())


def _version(runtime: str, folder: Path, start: Callable[..., BotProcess]) -> str:
    if runtime == "native":
        # The host's own `uname` goes the way of an upload, and answers with the CPU.
        manifest = unpack(pack_path(_with_uname(folder.with_name("upload"))).data, folder)
        cpu = _answer(start(Question(folder, manifest.entry, runtime=runtime)))
        return " ".join([cpu, *platform.libc_ver()]).strip()
    folder.mkdir()
    folder.chmod(0o755)
    answer = _answer(start(Question(folder, "", runtime=runtime)))
    if not (version := re.search(r'version "(?:1\.(?=8\.))?(\d[^"]*)"', answer)):  # 1.8 is Java 8
        raise NoAnswer(f"It gave no version, only: {answer}")
    return version[1]


def _with_uname(folder: Path) -> Path:
    folder.mkdir()
    shutil.copyfile(shutil.which("uname") or "/bin/uname", folder / "uname")
    return folder


def _answer(process: BotProcess) -> str:
    try:
        status = process.exit_status(PATIENCE_SECONDS)
    finally:
        process.stop()
    printed = str(process.output).strip()[-1000:]
    if status != 0:
        ending = "never ended" if status is None else f"exited with status {status}"
        raise NoAnswer(f"It {ending}. {printed}".strip())
    return printed


if __name__ == "__main__":
    main(sys.argv[1] == "trusted", sys.argv[2:])
