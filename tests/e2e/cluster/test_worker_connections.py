"""A worker of 200 slots, on real PostgreSQL and Redis."""

import subprocess
import sys
from pathlib import Path

import psycopg

from tests.e2e.arenas import BIN
from tests.waiting import eventually

SLOTS, MATCHES = 200, 240
SET_UP = f"""
from django.core.management import call_command
from tests.e2e.cluster.gated_worker import queue
call_command("migrate", verbosity=0)
queue({MATCHES})
"""
OTHERS = "from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()"
CLIENTS = f"select count(*) {OTHERS} and backend_type = 'client backend'"
SESSIONS = "select sessions from pg_stat_database where datname = current_database()"


def test_four_connections_serve_every_slot_and_leases_outlast_a_locked_ledger(services, postgres):
    services.redis()
    database = postgres.new_database()
    services.env |= {"DATABASE_URL": database, "PYTHONPATH": str(Path(__file__).parents[3])}
    services.env |= {"CARDPIT_DATA_DIR": "data", "CARDPIT_TRUST_BOTS": "true"}
    services.env |= {
        "DJANGO_SETTINGS_MODULE": "cardpit_arena.settings",
        "CARDPIT_LOG_LEVEL": "info",
    }
    command = [BIN / "cardpit", "manage", "shell", "--no-imports", "-c", SET_UP]
    subprocess.run(command, cwd=services.folder, env=services.env, check=True)

    with psycopg.connect(database, autocommit=True) as db, psycopg.connect(database) as rival:
        peak = 0

        def value(query, *values):
            nonlocal peak
            peak = max(peak, db.execute(CLIENTS).fetchone()[0] - 1)  # less the rival's
            return db.execute(query, values or None).fetchone()[0]

        def matches(condition, *values):
            return value(f"select count(*) from matches_match where {condition}", *values)

        eventually(lambda: value(CLIENTS) == 1)
        peak, sessions_before = 0, value(SESSIONS)
        module = "tests.e2e.cluster.gated_worker"
        worker, _ = services.start(
            sys.executable, "-m", module, "--slots", str(SLOTS), ready="is ready"
        )
        eventually(lambda: matches("progress_done = 1 and glimpse is not null") == SLOTS, pause=0.2)

        rival.execute("lock table ratings_ledger in exclusive mode")
        (services.folder / "gate").touch()
        eventually(lambda: value(f"select count(*) {OTHERS} and wait_event_type = 'Lock'") == 3)
        blocked_at = value("select now()")
        renewed = "lease_until > %s + interval '12 s'"
        eventually(lambda: matches(renewed, blocked_at) == SLOTS - 3, pause=0.2)
        eventually(lambda: value("select seen_at from operations_worker") > blocked_at)
        rival.rollback()

        eventually(lambda: matches("status = 'finished' and attempt = 1") == MATCHES, pause=0.2)
        assert value("select length from ratings_ledger") == MATCHES
        assert peak == 4
        worker.kill()
        eventually(lambda: value(CLIENTS) == 1)  # a session is counted by the time that it ends
        # One more reads the plug-ins at the start. This test's own two may be counted late.
        assert 4 <= value(SESSIONS) - sessions_before <= 4 + 1 + 2
