"""Starts a bot inside bubblewrap: afresh, or forked from a Python that is already there."""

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
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit.runtimes.python import BOT_PROCESS, with_operators_packages
from cardpit.runtimes.registry import REGISTRY
from cardpit_workers.sandbox.bot_folder import BotFolder
from cardpit_workers.sandbox.bot_parent import BotParent
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forked_process import ForkedProcess
from cardpit_workers.sandbox.fresh_process import FreshProcess
from cardpit_workers.sandbox.mounts import mount_arguments
from cardpit_workers.sandbox.resource_limits import resource_limits
from cardpit_workers.sandbox.tmpfs import tmpfs_arguments
from cardpit_workers.sandbox.users import BotUser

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

    Python bots are forked from one parent, which the first of them starts and `close` ends.
    """

    def __init__(
        self,
        hidden: Iterable[Path],
        packages: Path | None = None,
        extend_python: Callable[[SandboxLayout], SandboxLayout] | None = None,
        on_parent_start: Callable[[int], None] = lambda pid: None,
    ) -> None:
        self._on_parent_start = on_parent_start
        self._hidden, self._packages, self._extend_python = list(hidden), packages, extend_python
        self._runtime_cache: dict[str, tuple[list[str], Sequence[str]]] = {}
        self._parent: BotParent | None = None
        self._has_forked = False
        self.why_not_forking: str | None = None
        """Once it is set, Python bots start afresh, as those of other runtimes do."""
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

    def close(self) -> None:
        """Ends the bots' parent, and any bot forked from it. A later launch starts another."""
        parent, self._parent = self._parent, None
        if parent:
            parent.close()

    def _start(self, program: Program, socket: Path, user: BotUser, limits: Limits) -> BotProcess:
        try:
            folder = BotFolder(program, user.uid)
        except OSError as error:
            raise SandboxError(str(error)) from error
        if self.why_not_forking or not _is_python_bot(program):
            return self._start_afresh(program, socket, folder, user, limits)
        try:
            process = self._fork(program, socket, folder, user, limits)
        except SandboxError as error:
            problem = str(error)
        else:
            self._has_forked = True
            return process
        if not self._has_forked:
            self.close()
        process = self._start_afresh(program, socket, folder, user, limits)
        if not self._has_forked:  # the same bot has started, so it is forking that does not work
            self.why_not_forking = problem
        return process

    def _fork(
        self, program: Program, socket: Path, folder: BotFolder, user: BotUser, limits: Limits
    ) -> BotProcess:
        if self._parent and self._parent.has_ended():
            self.close()
        if not self._parent:
            runtime = REGISTRY[program.runtime]
            runtime_arguments, interpreter = self._prepare(runtime)
            bubblewrap = [_find_tool("bwrap"), *_isolation_arguments(), *runtime_arguments]
            self._parent = BotParent(
                [*bubblewrap, *_user_arguments(user.uid)],
                [*interpreter, *runtime.flags(limits)],
                own_user_namespaces=user.uid is None,
            )
            self._on_parent_start(self._parent.pid)
        arguments = program.arguments[len(BOT_PROCESS) :]
        return ForkedProcess(self._parent, arguments, {SOCKET: socket}, folder, user, limits)

    def _start_afresh(
        self, program: Program, socket: Path, folder: BotFolder, user: BotUser, limits: Limits
    ) -> BotProcess:
        runtime, bwrap = REGISTRY[program.runtime], _find_tool("bwrap")
        runtime_arguments, interpreter = self._prepare(runtime)
        arguments = [
            *(*_isolation_arguments(), "--die-with-parent", "--new-session"),
            *tmpfs_arguments(bwrap, "/tmp", SCRATCH_BYTES),
            *(*runtime_arguments, *folder.mount_arguments(bwrap)),
            *("--ro-bind", str(socket), SOCKET),
            *("--remount-ro", "/"),
            *(*_user_arguments(user.uid), "--", *_setpriv_command(user.uid)),
            *_prlimit_command(runtime, limits),
            *(*interpreter, *runtime.flags(limits), *program.arguments),
        ]
        return FreshProcess(bwrap, arguments, folder, user, limits)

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


def _is_python_bot(program: Program) -> bool:
    """False for a program that gives Python other arguments, as a probe of its version does."""
    is_python = REGISTRY[program.runtime].is_arena_interpreter
    return is_python and tuple(program.arguments[: len(BOT_PROCESS)]) == BOT_PROCESS


def _user_arguments(uid: int | None) -> list[str]:
    if uid is None:
        # A container's root would otherwise keep its capabilities in the new namespace.
        as_nobody = [] if os.geteuid() else ["--cap-drop", "ALL", "--uid", NOBODY, "--gid", NOBODY]
        return ["--unshare-user", *as_nobody]
    return ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]


def _setpriv_command(uid: int | None) -> list[str]:
    """The command prefix that drops root, which bubblewrap's own --uid would only rename."""
    ids = f"--reuid={uid}", f"--regid={uid}", "--clear-groups"
    return [] if uid is None else ["/runtime/setpriv", *ids, "--inh-caps=-all"]


def _isolation_arguments() -> list[str]:
    """The arguments of every sandbox: no network, no other processes, no /proc."""
    arguments = [
        *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
        *("--unshare-cgroup-try", "--hostname", "cardpit"),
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


def _prlimit_command(runtime: Runtime, limits: Limits) -> list[str]:
    """The command prefix that sets a bot's resource limits."""
    options = (f"--{limit.option}={limit.most}" for limit in resource_limits(runtime, limits))
    return ["/runtime/prlimit", *options, "--"]


def _find_tool(name: str) -> str:
    if not (path := shutil.which(name)):
        raise SandboxError(f"{name} is not installed")
    return path
