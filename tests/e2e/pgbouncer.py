"""A private PgBouncer, in front of a private PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.e2e.servers import free_port
from tests.waiting import eventually


class PgBouncer:
    """Listens on loopback for the length of a `with`. Any setting not given has its default."""

    def __init__(self, postgres, **settings):
        self._program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        if not self._program:
            pytest.skip("PgBouncer is not installed")
        self._postgres, self._settings, self.port = postgres, settings, free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cardpit-pgbouncer-", dir="/tmp"))
        self.folder.chmod(0o755)
        self.log, users, config = (self.folder / name for name in ("log", "users", "config.ini"))
        settings = {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        settings |= {"auth_type": "trust", "auth_file": users, **self._settings}
        lines = ["[databases]", f"* = host=127.0.0.1 port={self._postgres.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in settings.items()]
        for file, text in {config: "\n".join(lines), users: '"cardpit" ""'}.items():
            file.write_text(f"{text}\n")
            file.chmod(0o644)
        as_user = [] if os.geteuid() else ["--user", "nobody"]  # it refuses to run as root
        with self.log.open("wb") as log:
            self._server = subprocess.Popen([self._program, *as_user, config], stderr=log)
        try:
            eventually(self._listens)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._server.kill()
        self._server.wait()
        shutil.rmtree(self.folder)

    def url(self, direct):
        """The URL that leads through PgBouncer to the same database."""
        return direct.replace(f":{self._postgres.port}/", f":{self.port}/")

    def _listens(self):
        assert self._server.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
