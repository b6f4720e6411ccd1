"""Web, scheduler and worker as processes of their own, each twice over, with a folder each."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg

from tests import bots
from tests.arena.monitoring.test_metrics import figures
from tests.e2e.arenas import User
from tests.e2e.servers import free_port
from tests.waiting import eventually

# It takes its time over a match, without using any CPU.
SLEEPING_BOT = bots.source("time.sleep(2); return 'resign'")


def log_lines(process):
    return [json.loads(line) for line in process.log.read_text().splitlines()]


def metrics(address):
    return figures(httpx.get(f"{address}metrics", trust_env=False).text)


def test_two_of_everything_start_together_and_a_worker_drains(services, postgres):
    database = postgres.new_database()
    redis = services.redis(port := free_port())
    services.env |= {"DATABASE_URL": database, "CARDPIT_FILE_STORE": "store"}
    starts = {
        "web1": services.web,
        "web2": services.web,
        "scheduler1": services.scheduler,
        "scheduler2": services.scheduler,
        "one": lambda **env: services.worker("--slots", "1", "--name", "one", **env),
        "two": lambda **env: services.worker("--slots", "1", "--name", "two", **env),
    }
    with ThreadPoolExecutor(len(starts)) as pool:
        started = pool.map(lambda name: starts[name](CARDPIT_DATA_DIR=name), starts)
        (_, first), (_, second), *others = started
    schedulers, workers = others[:2], dict(zip(["one", "two"], others[2:], strict=True))
    eventually(lambda: metrics(second)["cardpit_workers", "ready"] == 2)

    user = User(first)
    bot = user.upload(SLEEPING_BOT, ["klondike"])
    with psycopg.connect(database, autocommit=True) as db:
        running = "select id, worker from matches_match where status = 'running'"
        match, name = eventually(lambda: db.execute(running).fetchone())
        drained = workers.pop(name)
        drained.send_signal(signal.SIGTERM)
        assert drained.wait(timeout=120) == 0
        played = "select id, status, attempt from matches_match where worker = %s"
        assert db.execute(played, [name]).fetchall() == [(match, "finished", 1)]
        assert user.verdict(bot)["status"] == "ready"
        assert sorted("is the leader" in one.log.read_text() for one in schedulers) == [False, True]
        assert metrics(second)["cardpit_scheduler_up",] == 1
        for process in services.started[1:]:
            assert not any("traceback" in line for line in log_lines(process))

        # A match that ends while Redis is down must still free its slot for the next.
        eventually(lambda: db.execute(running).fetchone())
        redis.kill()
        db.execute("update bots_bot set retired = true where owner_id is not null")  # no successors
        ((_, other),) = workers.items()
        eventually(lambda: "has finished" in other.log.read_text())
        eventually(lambda: not db.execute(running).fetchone())
        time.sleep(2)  # Celery acknowledges a message a moment after its task has ended
        services.redis(port)
        db.execute("update bots_bot set retired = false")

        # Ctrl-C does not wait, and queues the match again with nothing counted against it.
        # One of the house bots alone, or an earlier one, could be over before the signal arrives.
        (since,) = db.execute("select now()").fetchone()
        sleeping = f"""{running} and started_at > %s and id in (select match_id from matches_entrant
            join bots_botversion on version_id = bots_botversion.id
            where bots_botversion.bot_id = %s)"""
        ladder, _ = eventually(lambda: db.execute(sleeping, [since, bot]).fetchone())
        other.send_signal(signal.SIGINT)
        assert other.wait(timeout=120) == 0
        requeued = "select status, outages, failures from matches_match where id = %s"
        assert db.execute(requeued, [ladder]).fetchone() == ("queued", 0, 0)

    match_lines = [line for line in log_lines(drained) if line.get("match") == match]
    assert [(line["message"], line["worker"], line["attempt"]) for line in match_lines] == [
        ("The match has started.", name, 1),
        ("The match has finished.", name, 1),
    ]
    assert len(list((services.folder / name / "bot-cache").iterdir())) == 1
    assert httpx.get(f"{second}api/v1/matches/{match}/record/", trust_env=False).is_success
    now = metrics(second)
    assert (now["cardpit_workers", "ready"], now["cardpit_workers", "silent"]) == (0, 0)
    assert now["cardpit_matches", "trial", "finished"] == 1
