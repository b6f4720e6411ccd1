"""Starts a process that Ctrl-C does not reach, and that can be killed with its children."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    import psutil

    from cardpit.referee.system.windows_jobs import CREATE_SUSPENDED, Job

    IGNORING_CTRL_C: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    class ProcessGroup:
        """A job object. Windows kills its processes when this one ends, however that happens."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            self._job = Job()
            # Suspended, so that it can start nothing before it is in the job.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED
            self.popen = subprocess.Popen(command, creationflags=flags, **options)
            try:
                self._job.add(self.popen.pid)
                psutil.Process(self.popen.pid).resume()
            except BaseException:
                self.popen.kill()
                raise

        def pids(self) -> list[int]:
            """The processes to measure.

            A virtual environment's python.exe only starts the real one, as many a java.exe does.
            """
            return self._job.pids()

        def kill(self) -> None:
            self._job.terminate()

else:
    IGNORING_CTRL_C: dict[str, Any] = {"start_new_session": True}

    class ProcessGroup:
        """A session."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            # A plain Popen: running Python between fork and exec is unsafe beside other threads.
            self.popen = subprocess.Popen(command, **IGNORING_CTRL_C, **options)

        def pids(self) -> list[int]:
            """The processes to measure."""
            return [self.popen.pid]

        def kill(self) -> None:
            # macOS refuses with EPERM when all that is left of a group has exited.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.popen.pid, signal.SIGKILL)
