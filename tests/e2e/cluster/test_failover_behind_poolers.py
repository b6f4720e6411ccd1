"""A failover between two servers that each have a PgBouncer, which nobody touches."""

from contextlib import closing, suppress

import psycopg
import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from cardpit_arena.common import environment
from tests.e2e.pgbouncer import PgBouncer
from tests.e2e.servers import Postgres
from tests.waiting import eventually
from tests.workers.commands.test_maintenance import run_doctor


def test_new_connections_find_the_promoted_server(
    postgres, services, monkeypatch, django_db_blocker
):
    def server_reached():
        handler = ConnectionHandler({"default": environment.database(services.folder)})
        with closing(handler["default"]) as database, database.cursor() as cursor:
            cursor.execute("SELECT inet_server_port()")
            return cursor.fetchone()[0]

    def once_connected():
        with suppress(OperationalError):
            return server_reached()

    with (
        django_db_blocker.unblock(),
        Postgres() as old,
        Postgres() as new,
        PgBouncer(old, pool_mode="transaction") as first,
        PgBouncer(new, pool_mode="transaction") as second,
    ):
        new.stop()
        (new.folder / "data/standby.signal").touch()
        new.start()
        with psycopg.connect(second.url(new.url())) as early:  # the pooler remembers this answer
            assert early.execute("SHOW in_hot_standby").fetchone() == ("on",)
        hosts = f"127.0.0.1:{first.port}", f"127.0.0.1:{second.port}"
        url = f"postgres://cardpit@{','.join(hosts)}/postgres?connect_timeout=2"
        monkeypatch.setenv("DATABASE_URL", url)
        assert eventually(once_connected) == old.port

        old.stop(crash=True)
        with pytest.raises(OperationalError, match="No host takes writes"):
            server_reached()
        status, found = run_doctor(services, "database", DATABASE_URL=url)
        assert status == 1
        for words in (", ".join(hosts), "promote the standby", "has lost its server"):
            assert words in found["database"][1]

        with psycopg.connect(new.url(), autocommit=True) as admin:
            admin.execute("SELECT pg_promote()")
        assert eventually(once_connected) == new.port
        named = f"the primary is {hosts[1]}"
        eventually(lambda: named in str(run_doctor(services, "database", DATABASE_URL=url)))
