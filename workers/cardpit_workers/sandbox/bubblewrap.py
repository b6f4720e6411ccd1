"""Starts a bot inside bubblewrap."""

import ctypes
import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from cardpit.protocol import constants
from cardpit.referee import processes
from cardpit.referee.processes import BotProcess, Program
from cardpit.referee.system.addresses import TRANSPORT_VARIABLE, Address
from cardpit.runtimes.base import Runtime
from cardpit.runtimes.launching import CannotStart, SandboxLayout
from cardpit.runtimes.limits import OPEN_FILES, SCRATCH_BYTES, THREADS, Limits
from cardpit.runtimes.python import with_operators_packages
from cardpit.runtimes.registry import REGISTRY
from cardpit_workers.sandbox.bot_folder import BotFolder
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.mounts import mount_arguments
from cardpit_workers.sandbox.process import SandboxedProcess
from cardpit_workers.sandbox.tmpfs import tmpfs_arguments
from cardpit_workers.sandbox.users import BotUser

ADDRESS_SPACE = 2**40  # runtimes reserve far more than they use: 10 GB for a WebAssembly memory
NOBODY = "65534"
PR_SET_CHILD_SUBREAPER = 36
SOCKET = "/run/referee"
ENVIRONMENT = {
    **processes.ENVIRONMENT,
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "USER": "bot",
    constants.TARGET_VARIABLE: f"unix:{SOCKET}",
}


class Sandbox:
    """The referee's Launcher that starts each bot in a sandbox, where `hidden` is out of sight.

    `packages` is the operator's folder of Python packages, if there is one. `extend_python` adds
    what else Python bots need in this match.
    """

    def __init__(
        self,
        hidden: Iterable[Path],
        packages: Path | None = None,
        extend_python: Callable[[SandboxLayout], SandboxLayout] | None = None,
    ) -> None:
        self._hidden, self._packages, self._extend_python = list(hidden), packages, extend_python
        self._runtime_cache: dict[str, tuple[list[str], Sequence[str]]] = {}
        # Adopt the sandboxes' orphans. In a container, process 1 may never reap them.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def __call__(self, program: Program, socket: Address, limits: Limits) -> BotProcess:
        if not isinstance(socket, Path):
            raise SandboxError(f"A sandbox has no network. Unset {TRANSPORT_VARIABLE}.")
        socket.chmod(0o666)  # its folder is private, and only this sandbox gets the socket
        user = BotUser()
        try:
            return self._start(program, socket, user, limits)
        except BaseException:
            user.release()
            raise

    def _start(self, program: Program, socket: Path, user: BotUser, limits: Limits) -> BotProcess:
        runtime, bwrap = REGISTRY[program.runtime], _find_tool("bwrap")
        runtime_arguments, interpreter = self._prepare(runtime)
        try:
            folder = BotFolder(program, user.uid)
        except OSError as error:
            raise SandboxError(str(error)) from error
        arguments = [
            *(*_isolation_arguments(bwrap), *runtime_arguments, *folder.mount_arguments(bwrap)),
            *("--ro-bind", str(socket), SOCKET),
            *("--remount-ro", "/"),
            *_drop_privileges_arguments(user.uid),
            *_prlimit_command(limits),
            *(*interpreter, *runtime.flags(limits), *program.arguments),
        ]
        return SandboxedProcess(bwrap, arguments, folder, user, limits)

    def close(self) -> None:
        """Ends what it keeps from one launch to the next. A later launch starts that again."""
        self._runtime_cache.clear()

    def _prepare(self, runtime: Runtime) -> tuple[list[str], Sequence[str]]:
        """Returns bubblewrap's arguments for a runtime, and its interpreter's command. Cached."""
        if runtime.name not in self._runtime_cache:
            try:
                layout = runtime.sandbox_layout()
            except CannotStart as error:
                raise SandboxError(str(error)) from error
            if self._packages and runtime.is_arena_interpreter:
                layout = with_operators_packages(layout, self._packages)
            if self._extend_python and runtime.is_arena_interpreter:
                layout = self._extend_python(layout)
            arguments = mount_arguments(layout.binds, self._hidden) + _setenv_arguments(
                layout.environment
            )
            self._runtime_cache[runtime.name] = arguments, layout.interpreter
        return self._runtime_cache[runtime.name]


def _drop_privileges_arguments(uid: int | None) -> list[str]:
    if uid is None:
        # A container's root would otherwise keep its capabilities in the new namespace.
        as_nobody = [] if os.geteuid() else ["--cap-drop", "ALL", "--uid", NOBODY, "--gid", NOBODY]
        return ["--unshare-user", *as_nobody, "--"]
    # For root, bubblewrap's own --uid would only rename it.
    return [
        *("--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
        *("/runtime/setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"),
        "--inh-caps=-all",
    ]


def _isolation_arguments(bwrap: str) -> list[str]:
    """The arguments of every sandbox: no network, no other processes, no /proc, a small /tmp."""
    arguments = [
        *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
        *("--unshare-cgroup-try", "--hostname", "cardpit", "--die-with-parent", "--new-session"),
        *tmpfs_arguments(bwrap, "/tmp", SCRATCH_BYTES),
    ]
    # Bubblewrap would make missing parents private, and so close them to the bot's user.
    for folder in ("/dev", "/run", "/runtime"):
        arguments += ["--dir", folder]
    for device in ("/dev/null", "/dev/random", "/dev/urandom"):
        arguments += ["--dev-bind", device, device]
    arguments += ["--symlink", "/tmp", "/dev/shm"]  # where semaphores are made
    for tool in ("setpriv", "prlimit"):
        arguments += ["--ro-bind", _find_tool(tool), f"/runtime/{tool}"]
    return arguments + _setenv_arguments(ENVIRONMENT)


def _setenv_arguments(environment: Mapping[str, str]) -> list[str]:
    return [word for name, value in environment.items() for word in ("--setenv", name, value)]


def _prlimit_command(limits: Limits) -> list[str]:
    """The command prefix that sets a bot's resource limits.

    The referee polls resident memory. The data limit stops a bot between two polls.
    """
    return [
        *("/runtime/prlimit", f"--data={2 * limits.memory}", f"--as={ADDRESS_SPACE}"),
        *(f"--nproc={THREADS}", f"--nofile={OPEN_FILES}", "--core=0", "--"),
    ]


def _find_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SandboxError(f"{name} is not installed")
    return path
