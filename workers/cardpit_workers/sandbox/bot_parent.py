"""The runner's end of the process from which its Python bots are forked."""

import os
import socket
import subprocess
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardpit.referee.system.process_groups import ProcessGroup
from cardpit_workers.sandbox import forking, syscalls
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.sandbox.forking import linux
from cardpit_workers.sandbox.forking.messages import HOST, Channel, Settings

CODE = "/parent"  # where it has our `forking` package. No bot has this folder
SCRIPT = f"import sys; sys.path.append({CODE!r}); import {forking.__name__}.main as m; m.main()"
ROOT_CAPABILITIES = ("CAP_SYS_ADMIN", "CAP_SETPCAP", "CAP_DAC_OVERRIDE")  # besides changing user
EXIT_SECONDS = 5


class BotParent:
    """A Python in bubblewrap that has imported the SDK. It is never told of a bot or a match."""

    def __init__(
        self, bubblewrap: Sequence[str], python: Sequence[str], *, own_user_namespaces: bool
    ) -> None:
        """`bubblewrap` is the start of its command, with the mounts that every Python bot has."""
        self._channel, theirs = Channel.open()
        package = f"{CODE}/{forking.__name__.replace('.', '/')}"
        kept = () if own_user_namespaces else ROOT_CAPABILITIES
        command = [
            *(*bubblewrap, "--as-pid-1", "--dir", "/tmp", "--chdir", "/"),
            *("--ro-bind", str(Path(forking.__file__).parent), package),
            *("--ro-bind", "/", HOST, "--bind", "/proc", f"{HOST}/proc", "--remount-ro", "/"),
            *(word for name in kept for word in ("--cap-add", name)),
            *("--", *python, "-c", SCRIPT, str(theirs)),
        ]
        settings = Settings(
            call_numbers={name: syscalls.number(name) for name in linux.NUMBERED_BY_CPU},
            bot_filter=syscalls.compiled_filter().hex(),
            supervised_filter=syscalls.supervised_filter().hex(),
            init_filter=syscalls.init_filter().hex(),
            own_user_namespaces=own_user_namespaces,
        )
        try:
            self._channel.send(settings)
            self._group = ProcessGroup(
                command,
                env={},
                pass_fds=[theirs],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,  # as a bot's, so that its `sys.stdout` is the same
                stderr=subprocess.STDOUT,
            )
        except BaseException:
            self._channel.close()
            raise
        finally:
            os.close(theirs)
        self.pid = self._group.popen.pid
        self._printed = ""
        self._finalizer = weakref.finalize(self, _end, self._channel, self._group)
        self._finalizer.atexit = False  # it then exits by itself

    def fork(self, output: int, for_init: int, for_bot: int) -> None:
        """Asks for an init process and a bot with these descriptors, which stay open here."""
        try:
            self._channel.send(None, [output, for_init, for_bot])
        except OSError as error:
            raise SandboxError(str(error)) from error

    def has_ended(self) -> bool:
        """It says nothing, so its socket is readable only once it has gone."""
        return not self._finalizer.alive or linux.is_ready(self._channel.socket.fileno())

    def close(self) -> str:
        """Ends it, and any bot that is left. Returns what it printed."""
        self._printed = self._finalizer() or self._printed
        return self._printed


def _end(channel: Channel, group: ProcessGroup) -> str:
    with suppress(OSError):
        channel.socket.shutdown(socket.SHUT_WR)
    if not linux.is_ready(channel.socket.fileno(), EXIT_SECONDS):
        group.kill()
    channel.close()
    printed: bytes = group.popen.communicate()[0]
    with suppress(ChildProcessError):  # we have adopted the parent if bubblewrap was killed
        os.waitpid(-group.popen.pid, 0)
    return printed.decode(errors="replace").strip()
