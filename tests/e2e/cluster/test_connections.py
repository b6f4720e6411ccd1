from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg

from tests.waiting import eventually

OTHERS = """select pid from pg_stat_activity where datname = current_database()
    and query like 'SELECT "bots_bot".%'"""
BLOCKED = "select count(*) from pg_locks where not granted and relation = 'bots_bot'::regclass"


def test_requests_share_a_connection_and_do_not_notice_its_loss(services, postgres):
    services.env["DATABASE_URL"] = database = postgres.new_database()
    _, address = services.web()
    with psycopg.connect(database, autocommit=True) as db, httpx.Client(trust_env=False) as http:

        def serving():
            assert http.get(f"{address}api/v1/bots/?owner=nobody").status_code == 200
            return db.execute(OTHERS).fetchall()

        (first,) = serving()
        assert serving() == [first]
        db.execute("select pg_terminate_backend(%s)", first)
        eventually(lambda: not db.execute(OTHERS).fetchall())
        (second,) = serving()
        assert serving() == [second] != [first]


def test_the_first_request_succeeds_after_all_of_a_crowds_connections_are_lost(services, postgres):
    services.env["DATABASE_URL"] = database = postgres.new_database()
    _, address = services.web()

    def status():
        return httpx.get(
            f"{address}api/v1/bots/?owner=nobody", trust_env=False, timeout=60
        ).status_code

    with ThreadPoolExecutor(16) as crowd, psycopg.connect(database, autocommit=True) as db:
        with db.transaction():  # so that each request needs a connection of its own
            db.execute("lock table bots_bot")
            requests = [crowd.submit(status) for _ in range(16)]
            eventually(lambda: db.execute(BLOCKED).fetchone() == (16,))
        assert [request.result() for request in requests] == [200] * 16
        db.execute(f"select pg_terminate_backend(pid) from ({OTHERS}) as others")
        eventually(lambda: not db.execute(OTHERS).fetchall())
        assert status() == 200
