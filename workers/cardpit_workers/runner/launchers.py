"""Chooses how a job's bots are started, and keeps the sandbox from one match to the next."""

import os
import sysconfig
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cardpit.referee.processes import BotProcess, Launcher, Program, launch_trusted
from cardpit.referee.system.addresses import Address
from cardpit.runtimes.limits import Limits
from cardpit_workers.runner import priority
from cardpit_workers.runner.job import Job

if TYPE_CHECKING:
    from cardpit_engine.plugins import Plugin
    from cardpit_workers.sandbox.bubblewrap import Sandbox

# These change whenever a package or a shared library is installed, replaced or removed.
INSTALLED = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"), "/etc/ld.so.cache")


class Launchers:
    """All of a worker's jobs ask for the same sandbox, so only the latest is kept.

    It is made anew when packages change, since its mounts would still show the old ones.
    """

    def __init__(self) -> None:
        self._sandbox: Sandbox | None = None
        self._made_for: object = None

    def for_job(self, job: Job, plugin: "Plugin | None") -> Launcher:
        if job.trust_bots or all(entrant.house for entrant in job.entrants):
            if job.packages:  # which the bots inherit
                path = [job.packages, os.environ.get("PYTHONPATH")]
                os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, path))
            return _lowering(launch_trusted)
        versions = [_version_of(path) for path in (job.packages, *INSTALLED)]
        wanted = job.hidden, job.packages, plugin and job.scratch, versions
        if not self._sandbox or wanted != self._made_for:
            self.close()
            self._sandbox, self._made_for = _new_sandbox(job, plugin), wanted
        return _lowering(self._sandbox)

    def close(self) -> None:
        sandbox, self._sandbox = self._sandbox, None
        if sandbox:
            sandbox.close()


def _version_of(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib reads "" as the current folder)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _lowering(launch: Launcher) -> Launcher:
    def launch_and_lower(program: Program, address: Address, limits: Limits) -> BotProcess:
        process = launch(program, address, limits)
        priority.lower_session(process.pid)
        return process

    return launch_and_lower


def _new_sandbox(job: Job, plugin: "Plugin | None") -> "Sandbox":
    from cardpit_workers.sandbox.bubblewrap import Sandbox  # needs Linux and libseccomp

    hidden, packages = map(Path, job.hidden), Path(job.packages) if job.packages else None
    if not plugin:
        return Sandbox(hidden, packages, on_parent_start=priority.lower_session)
    from cardpit_workers.sandbox.plugin_files import with_plugin

    extend = partial(with_plugin, plugin=plugin, folder=Path(job.scratch, "plugin"))
    return Sandbox(hidden, packages, extend, priority.lower_session)
