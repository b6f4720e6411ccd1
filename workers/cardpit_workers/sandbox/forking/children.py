"""Turns a new child of the parent into two processes: an init process, and a confined bot.

A bot cannot be process 1 itself, since that ignores most of the signals that it sends itself.
"""

import os
import resource
import signal
from pathlib import Path
from typing import NoReturn

from cardpit_workers.sandbox.forking import linux
from cardpit_workers.sandbox.forking.linux import MS_BIND, MS_NODEV, MS_NOSUID, MS_RDONLY, MS_REC
from cardpit_workers.sandbox.forking.messages import HOST, Channel, Mounts, Settings, Start

NEW_ROOT = "/tmp"  # where a bot's root is put together
RUNTIME_FOLDERS = ("/dev", "/etc", "/lib", "/lib64", "/runtime", "/usr")


class Children:
    """Made once, in the parent, so that each child has less to do."""

    def __init__(self, settings: Settings) -> None:
        self._calls = linux.Calls(settings.call_numbers)
        self._bot_filter = bytes.fromhex(settings.bot_filter)
        self._supervised_filter = bytes.fromhex(settings.supervised_filter)
        self._init_filter = bytes.fromhex(settings.init_filter)
        self._folders = [folder for folder in RUNTIME_FOLDERS if Path(folder).exists()]
        self._identity = {}
        if settings.own_user_namespaces:
            uid, gid = os.getuid(), os.getgid()
            self._identity = {
                f"{HOST}/proc/self/setgroups": b"deny",
                f"{HOST}/proc/self/uid_map": b"%d %d 1" % (uid, uid),
                f"{HOST}/proc/self/gid_map": b"%d %d 1" % (gid, gid),
            }

    def start(self, output: int, for_init: int, for_bot: int) -> list[str]:
        """Call it in process 1 of new namespaces. It returns in process 2, with its arguments.

        The caller has closed every descriptor but these and the standard three.
        """
        # Opened anew, since the flags of one open file are the same for all who have it.
        null = os.open("/dev/null", os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        _close(null, output)
        # Or a signal to its process group would reach other bots. It stays in the parent's session,
        # whose priority is low: Linux lets only root lower over ten new sessions a second.
        os.setpgid(0, 0)
        for path, content in self._identity.items():
            file = os.open(path, os.O_WRONLY)
            os.write(file, content)
            os.close(file)
        linux.empty_bounding_set()
        if pid := os.fork():  # which gives `random` a new seed
            os.close(for_bot)
            self._run_init(Channel(for_init), pid)
        os.close(for_init)
        return self._confine_bot(Channel(for_bot))

    def _run_init(self, runner: Channel, bot: int) -> NoReturn:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that the bot cannot signal it
        mounts = Mounts(*runner.receive()[0])
        self._mount(mounts)
        folders = [os.open(path, linux.O_PATH) for path, _, _ in mounts.writable]
        self._calls.drop_capabilities()
        linux.set_dumpable(False)
        self._calls.add_filter(self._init_filter)
        runner.send(None, folders)
        _close(0, 1, 2, *folders)
        status = os.waitstatus_to_exitcode(os.waitpid(bot, 0)[1])
        runner.send(128 - status if status < 0 else status)  # as bubblewrap gives a signal
        os._exit(0)

    def _mount(self, mounts: Mounts) -> None:
        """Gives this namespace a new root, with the parent's runtime and nothing of the host's."""
        os.umask(0o022)
        linux.mount("", "/", MS_REC | linux.MS_PRIVATE)
        _mount_tmpfs(NEW_ROOT, "mode=755")
        for folder in self._folders:
            os.mkdir(NEW_ROOT + folder)  # noqa: PTH102 (here pathlib would copy many pages)
            linux.mount(folder, NEW_ROOT + folder, MS_BIND | MS_REC)
        for path, size, mode in mounts.writable:
            os.mkdir(NEW_ROOT + path)  # noqa: PTH102
            _mount_tmpfs(NEW_ROOT + path, f"size={size},mode={mode:o}")
        for path, source in mounts.files.items():
            target = NEW_ROOT + path
            os.makedirs(target.rpartition("/")[0], exist_ok=True)  # noqa: PTH103
            os.close(os.open(target, os.O_CREAT, 0o444))
            linux.mount(HOST + source, target, MS_BIND)
            _make_read_only(target)
        _make_read_only(NEW_ROOT)
        self._calls.enter_root(NEW_ROOT)

    def _confine_bot(self, runner: Channel) -> list[str]:
        start = Start(*runner.receive()[0])
        if start.uid is not None:
            os.setgroups([])
            os.setresgid(start.uid, start.uid, start.uid)
            os.setresuid(start.uid, start.uid, start.uid)
        self._calls.drop_capabilities()
        linux.set_dumpable(True)  # as after an exec, so that the runner may read its futexes
        for kind, most in start.resource_limits:
            resource.setrlimit(kind, (most, most))
        pidfd = linux.open_pidfd(os.getpid())
        listener = self._calls.add_filter(self._supervised_filter, linux.FLAG_NEW_LISTENER)
        self._calls.add_filter(self._bot_filter)
        runner.send(None, [pidfd, listener])
        runner.receive()  # once its root is in place, and its folder is filled
        runner.close()
        _close(pidfd, listener)
        os.chdir(start.folder)
        os.environ["PWD"] = start.folder
        return start.arguments


def _mount_tmpfs(target: str, options: str) -> None:
    linux.mount("tmpfs", target, MS_NOSUID | MS_NODEV, "tmpfs", options)


def _make_read_only(target: str) -> None:
    locked = os.statvfs(target).f_flag & os.ST_NOEXEC  # a user namespace may not clear it
    linux.mount("", target, linux.MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | MS_NODEV | locked)


def _close(*descriptors: int) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
