"""A whole cluster that reaches PostgreSQL only through PgBouncer, with its default settings."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests import bots
from tests.e2e.arenas import BIN, User
from tests.e2e.pgbouncer import PgBouncer
from tests.waiting import eventually

RESIGNING_BOT = bots.source("return 'resign'")
START_A_TOURNAMENT = f"""
from io import BytesIO
from cardpit_arena.accounts.models import User
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches.trials import pass_unplayed
from cardpit_arena.tournaments import entries, services
from cardpit_arena.tournaments.plans import Plan

organiser = User.objects.create_superuser("organiser")
plan = Plan(name="Cup", game="klondike", format="round_robin", rated=True)
tournament = services.create(organiser, plan)
for name in "bob", "cy":
    owner, file = User.objects.create_user(name), BytesIO({RESIGNING_BOT.encode()!r})
    bot = upload_bot(owner, name, ["klondike"], file, "bot.py")
    pass_unplayed(bot.versions.get())
    entries.enter(owner, tournament, bot.pk)
services.start(organiser, tournament)
"""
SHORTEN_EVERY_MATCH = """
create function shorten() returns trigger language plpgsql
    as 'begin new.deals = 1; return new; end';
create trigger shorten before insert on matches_match for each row execute function shorten()
"""


def cardpit(services, *arguments, **env):
    command = [BIN / "cardpit", *arguments]
    done = subprocess.run(
        command, cwd=services.folder, env=services.env | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


# Session mode is the easier one, and `test_database_check.py` has its quick test.
@pytest.mark.parametrize(
    "mode",
    ["transaction", pytest.param("session", marks=[pytest.mark.slow, pytest.mark.very_slow])],
)
def test_a_cluster_plays_and_is_backed_up_and_restored_through_it(services, postgres, mode):
    database, copy = postgres.new_database(), postgres.new_database()
    services.redis()
    with (
        PgBouncer(postgres, pool_mode=mode) as pooler,
        psycopg.connect(database, autocommit=True) as db,
    ):
        services.env |= {"DATABASE_URL": pooler.url(database), "CARDPIT_FILE_STORE": "store"}
        services.env |= {"CARDPIT_DATA_DIR": "data", "CARDPIT_TRUST_BOTS": "true"}
        with ThreadPoolExecutor() as pool:  # the first two both migrate
            starts = services.web, services.scheduler, lambda: services.worker("--slots", "1")
            (web, address), scheduler, worker = pool.map(lambda start: start(), starts)

        db.execute(SHORTEN_EVERY_MATCH)  # the ladder's too, to save time
        user = User(address)
        assert user.verdict(user.upload(RESIGNING_BOT, ["klondike"]))["status"] == "ready"
        cardpit(services, "manage", "shell", "-c", START_A_TOURNAMENT)
        db.execute("update bots_bot set retired = true where name = 'mine'")
        finished = "select from tournaments_tournament where status = 'finished'"
        eventually(lambda: db.execute(finished).rowcount, pause=0.2)
        for process in worker, scheduler:
            process.kill()

        assert "ok " in cardpit(services, "doctor", "database")
        cardpit(services, "backup", "arena.backup")
        restored = {"DATABASE_URL": pooler.url(copy), "CARDPIT_DATA_DIR": "other"}
        cardpit(services, "restore", "arena.backup", **restored)
        rebuilt = cardpit(services, "manage", "rebuild_ratings", **restored)
        assert rebuilt == "klondike: agrees with the ledger\n"

        assert not db.execute("select from matches_match where outages + failures > 0").rowcount
        for process in web, scheduler, worker:
            lines = map(json.loads, process.log.read_text().splitlines())
            errors = [line["message"] for line in lines if line["level"] == "error"]
            # A worker that is up first waits for the tables.
            early = "lacks this release's tables", "does not exist"
            assert not [one for one in errors if not any(words in one for words in early)]
