"""Threads that share connections. These need PostgreSQL, on which `make test` runs them again."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event

import pytest
from django.db import IntegrityError, InternalError, OperationalError, connection, transaction

from cardpit_arena.accounts.models import User
from cardpit_arena.common.connection_pool import ConnectionPool
from cardpit_arena.common.database import is_read_only, limit_idle_transactions
from cardpit_arena.common.outages import is_outage
from cardpit_arena.maintenance.tables import run
from cardpit_arena.monitoring.checks import database_problem
from tests.waiting import eventually

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite uses no pool"),
]


@pytest.fixture
def outsider():
    """A cursor on a connection that is in no pool."""
    with closing(connection.copy()) as other, other.cursor() as cursor:
        yield cursor


@pytest.fixture
def pool(outsider):
    connection.close()
    with (pool := ConnectionPool(1)).use():
        yield pool
        connection.close()
    pool.close_idle()


def session():
    return run("SELECT pg_backend_pid()")


def end(outsider, pid):
    outsider.execute("SELECT pg_terminate_backend(%s)", [pid])
    alive = "SELECT FROM pg_stat_activity WHERE pid = %s"
    eventually(lambda: not outsider.execute(alive, [pid]).rowcount)


def test_a_thread_holds_a_connection_only_for_a_statement_or_a_transaction(pool):
    first, held = session(), []

    def note():
        held.append(connection.connection is not None)

    with transaction.atomic():
        User.objects.create(username="ada")
        transaction.on_commit(note)
        note()
    for action in (
        lambda: list(User.objects.all()),
        lambda: list(User.objects.iterator()),
        lambda: User.objects.update(is_staff=False),
        lambda: User.objects.create(username="ada"),
        lambda: transaction.on_commit(lambda: None),
    ):
        with suppress(IntegrityError):
            action()
        note()
    assert held == [True] + [False] * 6
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(pool.use()(lambda _: session()), range(40))) == {first}


def test_a_cursor_left_open_cannot_reach_the_connections_next_user(pool):
    left_open = connection.cursor()
    connection.close()
    with transaction.atomic(), pytest.raises(OperationalError, match="closed"):
        left_open.execute("SELECT 1")


def test_a_connection_that_ended_while_idle_is_replaced_unnoticed(pool, outsider):
    end(outsider, first := session())
    assert session() != first


def test_a_transaction_whose_connection_ends_is_an_outage_and_frees_its_place(pool, outsider):
    with pytest.raises(OperationalError), transaction.atomic():  # noqa: PT012
        User.objects.create(username="ada")
        end(outsider, session())
        User.objects.count()
    assert connection.connection is None
    assert not User.objects.exists()


@pytest.mark.parametrize("in_transaction", [False, True])
def test_a_read_only_server_is_an_outage_and_its_connection_is_dropped(pool, in_transaction):
    run("SET default_transaction_read_only = on")
    assert "read-only" in database_problem()
    write = transaction.atomic(User.objects.create) if in_transaction else User.objects.create
    with pytest.raises(InternalError) as raised:
        write(username="ada")
    assert is_outage(raised.value)
    assert not is_read_only()


def test_the_limit_on_idling_holds_in_each_transaction_and_not_in_the_session(pool, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "IDLE_TRANSACTION_SECONDS", None)
    limit_idle_transactions(70)
    show = "SHOW idle_in_transaction_session_timeout"
    assert [transaction.atomic(run)(show), run(show)] * 2 == ["70s", "0"] * 2


def test_the_server_probes_a_client_that_may_idle_for_long_in_a_transaction(pool, monkeypatch):
    if run("SELECT inet_client_addr()") is None:
        pytest.skip("a Unix socket has no keepalives")
    monkeypatch.setitem(connection.settings_dict, "IDLE_TRANSACTION_SECONDS", 60)
    shown = "tcp_keepalives_idle", "tcp_keepalives_interval", "tcp_user_timeout"
    assert [transaction.atomic(run)(f"SHOW {name}") for name in shown] == ["4", "2", "10000"]
    assert run("SHOW tcp_user_timeout") == "0"


def test_only_a_transaction_has_a_cursor_on_the_server(pool):
    User.objects.bulk_create(User(username=name) for name in "abc")

    def cursors():
        return {run("SELECT count(*) FROM pg_cursors") for _ in User.objects.iterator(1)}

    assert (transaction.atomic(cursors)(), cursors()) == ({1}, {0})


def test_those_who_wait_share_one_failure_to_connect():
    pool, attempts, refuse = ConnectionPool(1), [], Event()

    def connect():
        attempts.append(1)
        refuse.wait()
        raise OperationalError("timeout expired")

    with ThreadPoolExecutor(5) as threads:
        waiting = [threads.submit(pool.take, connect) for _ in range(5)]
        eventually(lambda: len(pool._free._cond._waiters) == 4)
        refuse.set()
    assert [str(one.exception()) for one in waiting] == ["timeout expired"] * 5
    assert len(attempts) == 1
    with pytest.raises(OperationalError):
        pool.take(connect)
    assert len(attempts) == 2
