"""A private PostgreSQL. `python -m tests.e2e.servers COMMAND...` runs a command beside one."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from random import SystemRandom

import psycopg

from tests.waiting import eventually


def free_port():
    """An unused port on loopback.

    It is below the range of outgoing connections, so that it stays free while its server restarts.
    """
    while True:
        port = SystemRandom().randrange(10_000, 32_000)
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return port


def postgres_programs():
    """The folder of PostgreSQL's programs, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0
    )
    return Path(found).resolve().parent if found else None


class Postgres:
    """A server on loopback, in a folder of its own, for the length of a `with`."""

    def __init__(self, durable=False):
        # Without fsync it still survives its own crash, though not the machine's.
        self._fsync = f"fsync={'on' if durable else 'off'}"
        self.programs, self.port = postgres_programs(), free_port()
        self._numbers, self._server = count(), None
        # PostgreSQL refuses to run as root.
        as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        self._as_user = [] if os.geteuid() else as_nobody

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cardpit-postgres-", dir="/tmp"))
        self.log = self.folder / "log"
        if self._as_user:
            os.chown(self.folder, 65534, 65534)
        flags = "--username=cardpit", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"
        try:
            assert self._run("initdb", "--no-sync", *flags).wait() == 0, self.log.read_text()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return self._server.pid

    def url(self, database="postgres"):
        return f"postgres://cardpit@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """Creates an empty database, and returns its URL."""
        name = f"arena{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        flags = "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-c", self._fsync
        self._server = self._run("postgres", *flags)
        eventually(self._accepts_connections)

    def stop(self, crash=False):
        """Stops the server. After a crash, the next start recovers from the write-ahead log."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._server.wait()

    def _run(self, program, *flags):
        command = [*self._as_user, self.programs / program, "-D", self.folder / "data", *flags]
        with self.log.open("ab") as log:
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)

    def _accepts_connections(self):
        assert self._server.poll() is None, self.log.read_text()
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True


if __name__ == "__main__":
    if not postgres_programs():
        sys.exit("PostgreSQL is not installed. On Debian: sudo apt-get install postgresql")
    with Postgres() as server:
        status = subprocess.call(sys.argv[1:], env={**os.environ, "DATABASE_URL": server.url()})
    sys.exit(status)
