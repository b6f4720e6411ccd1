import httpx
import psycopg

from tests.waiting import eventually

OTHERS = """select pid from pg_stat_activity where datname = current_database()
    and query like 'SELECT "matches_match".%'"""


def test_requests_share_a_connection_and_do_not_notice_its_loss(services, postgres):
    services.env["DATABASE_URL"] = database = postgres.new_database()
    _, address = services.web()
    with psycopg.connect(database, autocommit=True) as db, httpx.Client(trust_env=False) as http:

        def serving():
            assert http.get(f"{address}api/v1/matches/").status_code == 200
            return db.execute(OTHERS).fetchall()

        (first,) = serving()
        assert serving() == [first]
        db.execute("select pg_terminate_backend(%s)", first)
        eventually(lambda: not db.execute(OTHERS).fetchall())
        (second,) = serving()
        assert serving() == [second] != [first]
