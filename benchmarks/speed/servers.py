"""A private PostgreSQL and Redis, and Django set up to use them in this process."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
import psutil
from django.core.management import call_command
from django.db import connection

from tests.e2e.arenas import Services
from tests.e2e.servers import Postgres

EMPTY = "empty"  # a database with the tables and the house bots


@dataclass(eq=False)
class Servers:
    postgres: Any
    redis: psutil.Process
    services: Any
    """Starts Cardpit's own processes, on the database in use."""

    def use(self, database: str) -> None:
        """Switches to this database and connects at once, so that no measurement pays for it."""
        connection.close()
        connection.settings_dict["NAME"] = database
        self.services.env["DATABASE_URL"] = self.postgres.url(database)
        connection.ensure_connection()

    def copy(self, source: str, database: str) -> None:
        self.use("postgres")
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {database} TEMPLATE {source}")
        self.use(database)


@contextmanager
def running() -> Iterator[Servers]:
    """Starts the servers. Call it once in a process, since Django is set up only once."""
    with TemporaryDirectory() as folder, Postgres(durable=True) as postgres:
        services = Services(Path(folder))
        try:
            servers = Servers(postgres, psutil.Process(services.redis().pid), services)
            services.env |= {"CARDPIT_DATA_DIR": f"{folder}/data", "DATABASE_URL": postgres.url()}
            os.environ.clear()  # of any real arena's settings
            os.environ.update(services.env, DJANGO_SETTINGS_MODULE="cardpit_arena.settings")
            django.setup()
            servers.copy("template0", EMPTY)
            call_command("migrate", verbosity=0)
            yield servers
        finally:
            with redirect_stdout(io.StringIO()):
                services.stop()


@contextmanager
def stop_on_exit(*processes: Any) -> Iterator[None]:
    try:
        yield
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait()


def cpu_seconds(pid: int) -> float:
    """The CPU time of a process and all its descendants, past and present."""
    while True:
        try:
            family = [process := psutil.Process(pid), *process.children(recursive=True)]
            return sum(sum(one.cpu_times()[:4]) for one in family)
        except psutil.NoSuchProcess as gone:
            if gone.pid == pid:
                raise
