"""PostgreSQL on two hosts, as a primary and a synchronous standby, set up as in docs/cluster.md."""

import shutil
import signal
from contextlib import suppress
from threading import local

import psycopg

from tests.e2e.cluster.faults.waits import until
from tests.e2e.servers import postgres_programs

NOBODY = 65534  # PostgreSQL refuses to run as root
SETTINGS = """
listen_addresses = '*'
unix_socket_directories = ''
wal_keep_size = 256MB
wal_retrieve_retry_interval = 200ms
shared_buffers = 32MB
max_connections = 200
"""


class Server:
    """One host's PostgreSQL."""

    def __init__(self, host, scratch):
        self.host, self.process = host, None
        (home := scratch / host.name).mkdir()
        shutil.chown(home, NOBODY, NOBODY)
        self._data = home / "data"

    def create(self):
        flags = "--username=cardpit", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"
        self._run("initdb", "--no-sync", *flags)
        with (self._data / "postgresql.conf").open("a") as file:
            file.write(SETTINGS)
        with (self._data / "pg_hba.conf").open("a") as file:
            file.write("host all,replication cardpit samenet trust\n")

    def copy(self, primary):
        """Replaces its data with the primary's, which it will follow once it is started."""
        shutil.rmtree(self._data, ignore_errors=True)
        source = f"--host={primary.host.address}", "--username=cardpit"
        self._run("pg_basebackup", *source, "--write-recovery-conf", "--checkpoint=fast")

    def start(self):
        self.process = self._spawn("postgres")
        until(f"{self.host.name} takes connections", self._takes_connections)

    def stop(self, crash=False):
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait()

    def execute(self, *statements):
        """Returns the last one's first value, if it has any."""
        address = self.host.address
        with psycopg.connect(f"postgres://cardpit@{address}/postgres", autocommit=True) as db:
            for statement in statements:
                cursor = db.execute(statement)
            return cursor.fetchone()[0] if cursor.description else None

    def _takes_connections(self):
        assert self.process.poll() is None, self.process.log.read_text()
        with suppress(psycopg.OperationalError):
            return self.execute("select true")

    def _spawn(self, program, *flags):
        as_nobody = "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"
        command = postgres_programs() / program, "-D", self._data, *flags
        return self.host.spawn("env", "--chdir=/", *as_nobody, *command)

    def _run(self, program, *flags):
        process = self._spawn(program, *flags)
        assert process.wait() == 0, process.log.read_text()


class Database:
    """The pair. `url` names both, and leads to whichever is the primary."""

    def __init__(self, hosts, scratch):
        self.hosts, self._threads = hosts, local()
        self.primary, self.standby = (Server(host, scratch) for host in hosts)
        addresses = ",".join(host.address for host in hosts)
        self.url = f"postgres://cardpit@{addresses}/arena?target_session_attrs=read-write"

    def start(self):
        self.primary.create()
        self.primary.start()
        self.primary.execute("create database arena")

    def add_standby(self):
        self.standby.copy(self.primary)
        self.standby.start()
        self._set_standby_names("*")
        self.wait_for_standby()

    def wait_for_standby(self):
        synchronous = """select count(*) from pg_stat_replication
            where sync_state = 'sync' and state = 'streaming'"""
        until("the standby is synchronous", lambda: self.primary.execute(synchronous))

    def promote(self):
        """Makes the standby the primary. The old one must have stopped."""
        self.primary, self.standby = self.standby, self.primary
        assert self.primary.execute("select pg_is_in_recovery()")
        assert self.primary.execute("select pg_promote(wait_seconds => 600)")
        self._set_standby_names("")

    def timeline(self):
        """Goes up by one with each promotion."""
        return int(self.primary.execute("select pg_walfile_name(pg_current_wal_lsn())")[:8], 16)

    def rows(self, sql, *values):
        """Runs a statement that is safe to repeat. Waits for a primary if there is none."""

        def ask():
            with suppress(psycopg.OperationalError):
                db = getattr(self._threads, "connection", None)
                if db is None or db.closed:
                    db = self._threads.connection = psycopg.connect(self.url, autocommit=True)
                cursor = db.execute(sql, values or None)
                return [cursor.fetchall() if cursor.description else []]

        return until("the database answers", ask)[0]

    def column(self, sql, *values):
        return [value for (value,) in self.rows(sql, *values)]

    def _set_standby_names(self, names):
        self.primary.execute(
            f"alter system set synchronous_standby_names = '{names}'", "select pg_reload_conf()"
        )
