"""The doctor's check of PostgreSQL, and what must work through a pooler that it passes."""

import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.db import connection, transaction

from cardpit_arena.accounts.models import User
from cardpit_arena.common import database
from cardpit_arena.maintenance.tables import run
from cardpit_workers.commands import connection_check
from cardpit_workers.commands.database_check import check_database
from tests.e2e.pgbouncer import PgBouncer
from tests.e2e.servers import Postgres
from tests.waiting import eventually

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL"),
]


@pytest.fixture
def server(transactional_db):
    """Changes how this process connects, until the test ends."""
    config = connection.settings_dict
    with ExitStack() as stack:
        admin = stack.enter_context(closing(connection.copy())).cursor()
        direct = SimpleNamespace(port=config["PORT"])

        def change(**settings):
            connection.close()
            stack.callback(config.update, {name: config.get(name) for name in settings})
            stack.callback(connection.close)
            config.update(settings)

        def pooler(**settings):
            change(PORT=stack.enter_context(PgBouncer(direct, **settings)).port)

        def role(attributes="", rights="ALL"):
            admin.execute(f"CREATE ROLE {(name := new_name())} LOGIN {attributes}")
            stack.callback(admin.execute, f"DROP OWNED BY {name}; DROP ROLE {name}")
            admin.execute(f"GRANT {rights} ON ALL TABLES IN SCHEMA public TO {name}")
            change(USER=name)

        def empty(attributes=""):
            admin.execute(f"CREATE DATABASE {(name := new_name())} {attributes}")
            stack.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
            change(NAME=name)
            return name

        def options(text):
            change(OPTIONS=config["OPTIONS"] | {"options": text})

        yield SimpleNamespace(
            admin=admin, change=change, pooler=pooler, role=role, empty=empty, options=options
        )


def new_name():
    return f"test_{secrets.token_hex(6)}"


def assert_found(status, words):
    report = check_database()
    assert (report.status, words in report.detail) == (status, True), report


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_a_pooler_with_its_default_settings_passes(server, mode):
    server.pooler(pool_mode=mode)
    assert_found("ok", "PostgreSQL")
    assert not [name for name in connection.introspection.table_names() if "doctor" in name]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"pool_mode": "statement"}, "pool_mode to transaction or session"),
        ({"pool_mode": "session", "default_pool_size": 8}, "has 8 connections free"),
        ({"pool_mode": "transaction", "default_pool_size": 3}, "runs 3 transactions at once"),
        ({"pool_mode": "transaction", "max_client_conn": 8}, "connections free"),
    ],
)
def test_a_pooler_that_would_fail_the_arena_fails(server, given, words):
    server.pooler(**given)
    assert_found("failed", words)


def test_a_pooler_with_no_connection_left_fails_without_a_long_wait(server, monkeypatch):
    monkeypatch.setattr(connection_check, "WAIT_SECONDS", 0.1)
    server.pooler(default_pool_size=1)
    with closing(connection.copy()) as other:
        other.cursor().execute("SELECT 1")
        assert_found("failed", "no connection left")


def test_options_that_a_pooler_refuses_fail(server):
    server.pooler()
    server.options("-c work_mem=8MB")
    assert_found("failed", "Take it out of DATABASE_URL")


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("default_transaction_read_only=on", "read-only"),
        ("default_transaction_isolation=serializable", "are serializable"),
    ],
)
def test_a_server_that_would_refuse_the_arenas_writes_fails(server, option, words):
    server.options(f"-c {option}")
    assert_found("failed", words)


@pytest.mark.parametrize(
    ("role", "status", "words"),
    [
        ({"rights": "SELECT"}, "failed", "may not read and write"),
        ({}, "warning", "the next upgrade will fail"),
        ({"attributes": "CONNECTION LIMIT 6"}, "failed", "the arena needs 14"),
        ({"attributes": "CONNECTION LIMIT 25"}, "warning", "25 connections, and a crowd needs 29"),
    ],
)
def test_a_user_with_too_few_rights_or_connections_is_not_ok(server, role, status, words):
    server.role(**role)
    assert_found(status, words)


def test_a_new_database_fails_if_its_tables_could_not_be_made(server):
    server.empty()
    assert_found("warning", "lacks this release's tables")
    run("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # the default from PostgreSQL 15 on
    server.role()
    assert_found("failed", "may not create tables")


def test_a_database_that_could_not_hold_every_name_fails(server):
    server.empty("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")
    assert_found("failed", "LATIN1")


def test_a_server_whose_commits_wait_for_a_missing_standby_fails(server):
    with Postgres() as primary:  # of its own, since the setting would stop every other test
        server.change(PORT=primary.port, NAME="postgres")
        run("ALTER SYSTEM SET synchronous_standby_names = '*'")
        run("SELECT pg_reload_conf()")
        eventually(lambda: run("SHOW synchronous_standby_names"))
        assert_found("failed", "waits for a synchronous standby")

        (folder := primary.folder / "wal").mkdir()
        receive = primary.programs / "pg_receivewal", "--synchronous", "-D", folder
        with subprocess.Popen([*receive, "-d", primary.url()]) as standby:
            try:
                eventually(lambda: run("SELECT min(sync_state) FROM pg_stat_replication") == "sync")
                assert_found("warning", "lacks this release's tables")
                run("CREATE ROLE owner LOGIN; GRANT CREATE ON SCHEMA public TO owner")
                server.change(USER="owner")
                assert_found("warning", "lacks this release's tables")
            finally:
                standby.kill()


@pytest.fixture
def forgetful(server):
    """Starts a pooler that resets the session after every transaction."""
    return lambda: server.pooler(pool_mode="transaction", server_reset_query_always=1)


def test_the_time_zone_and_the_idle_limit_outlast_a_session(server, forgetful):
    server.admin.execute(f"ALTER DATABASE {server.empty()} SET timezone = 'Asia/Tokyo'")
    forgetful()
    server.change(IDLE_TRANSACTION_SECONDS=70)
    for _ in range(2):
        assert run("SELECT '2026-01-01'::timestamptz") == datetime(2026, 1, 1, tzinfo=UTC)
        assert transaction.atomic(run)("SHOW idle_in_transaction_session_timeout") == "70s"


def test_the_migration_lock_outlasts_a_session_and_is_then_released(forgetful):
    forgetful()
    User.objects.bulk_create(User(username=name) for name in "abc")

    def enter():
        with database.migration_lock():
            pass

    with ThreadPoolExecutor() as threads:
        with database.migration_lock():
            assert len(list(User.objects.iterator(1))) == 3
            second = threads.submit(enter)
            with pytest.raises(TimeoutError):
                second.result(timeout=0.5)
        second.result()
