"""The two installations that are compared: this checkout's, and release 0.1.0 beside it."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

COMMIT = "9a953d7"
ROOT = Path(__file__).parents[3]

Probe = Callable[..., Any]
"""Calls a function of `probe.py`, by its name, in an installation's own process."""


@dataclass(frozen=True)
class Installation:
    root: Path
    python: Path

    @contextmanager
    def probe(self) -> Iterator[Probe]:
        """A process that has this installation's packages, and its `benchmarks` and `tests`."""
        with subprocess.Popen(
            [self.python, "-P", Path(__file__).with_name("probe.py")],
            env=os.environ | {"PYTHONPATH": str(self.root)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:

            def call(name: str, *arguments: object) -> Any:
                assert process.stdout is not None
                print(json.dumps([name, *arguments]), file=process.stdin, flush=True)
                if not (answer := process.stdout.readline()):
                    raise RuntimeError(f"{name} failed in {self.root}")
                return json.loads(answer)

            yield call


CURRENT = Installation(ROOT, Path(sys.executable))


@cache
def baseline() -> Installation:
    """Installs the commit the first time, on the same Python and with its own pinned packages."""
    root = ROOT.joinpath(".tools", "baseline").resolve()
    installed, python = root / ".installed", root / ".venv/bin/python"
    if not installed.exists() or installed.read_text() != sys.base_prefix:
        print(f"Installing commit {COMMIT} into {root}.", file=sys.stderr)
        shutil.rmtree(root, ignore_errors=True)
        _run("git", "clone", "--quiet", "--no-checkout", ROOT, root)
        _run("git", "-C", root, "checkout", "--quiet", COMMIT)
        _run(sys.executable, "-m", "venv", root / ".venv")
        pinned = "-r", root / "requirements.txt", "-c", root / "requirements-dev.txt"
        _run(python, "-m", "pip", "install", "--quiet", *pinned, "-e", f"{root}[postgres]", "httpx")
        _run(
            python, "-m", "compileall", "-q", *(root / one for one in ("engine", "sdk", "workers"))
        )
        installed.write_text(sys.base_prefix)
    return Installation(root, python)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, umask=0o022)  # bots read these files as another user
