"""From an upload to an Elo, with nothing mocked."""

import socket
import sqlite3
import subprocess
from contextlib import closing

import httpx

from tests import bots
from tests.e2e.arenas import BIN, User, interrupt
from tests.runners import busy_runners
from tests.waiting import eventually


def query(services, sql):
    with closing(sqlite3.connect(services.folder / "cardpit-data/cardpit.sqlite3")) as database:
        return [row[0] for row in database.execute(sql)]


def upload_and_get_rated(services, address):
    user = User(address)
    bot = user.upload(bots.CAUTIOUS, ["hearts"])
    assert user.verdict(bot)["status"] == "ready"
    assert user.rating(bot, "hearts")["matches"] >= 1

    match = min(user.matches(f"bot={bot}&status=finished"), key=lambda one: one["sequence"])
    (mine,) = (entrant for entrant in match["entrants"] if entrant["bot"] == bot)
    assert (match["rated"], mine["fault"], mine["elo_before"]) == (True, None, 1000)
    others = [entrant for entrant in match["entrants"] if entrant is not mine]
    share = sum(
        (mine["place"] < one["place"]) + (mine["place"] == one["place"]) / 2 for one in others
    )
    # The house bots may have met each other first.
    expected = sum(1 / (1 + 10 ** ((one["elo_before"] - 1000) / 400)) for one in others)
    assert abs(mine["elo_after"] - (1000 + 32 * (share - expected) / 3)) < 1e-9

    record = services.folder / "match.cardpit"
    record.write_bytes(user.http.get(f"matches/{match['id']}/record/").content)
    subprocess.run([BIN / "cardpit", "verify", record], check=True)
    return user, bot


def test_embedded(services):
    arena, address = services.up()
    assert address.startswith("http://127.0.0.1:")
    user, bot = upload_and_get_rated(services, address)
    assert "mine" in httpx.get(f"{address}games/hearts/", trust_env=False).text

    good = user.get(f"bots/{bot}/")["active_version"]
    user.post(f"bots/{bot}/versions/", files={"file": ("bot.py", bots.source("1 / 0"))})
    verdict = user.verdict(bot)
    assert verdict["status"] == "rejected"
    assert "ZeroDivisionError" in verdict["error"]
    assert user.get(f"bots/{bot}/")["active_version"] == good

    # Ctrl-C in the middle of a match hands it back, and the next start plays it.
    eventually(lambda: busy_runners(arena.pid))
    assert interrupt(arena) == 0
    assert len(arena.log.read_text().splitlines()) == 4, "only the greeting and the staff link"
    log = services.folder / "cardpit-data/cardpit.sqlite3-wal"
    assert not log.exists() or log.stat().st_size == 0
    assert "running" not in query(services, "select status from matches_match")
    waiting = query(services, "select id from matches_match where status = 'queued'")
    services.up()
    finished = "select id from matches_match where status = 'finished' and failures = 0"
    eventually(lambda: waiting[0] in query(services, finished))


def test_on_redis_with_two_workers(services):
    services.redis()
    _, address = services.up("--workers", "0")
    for name in ("one", "two"):
        worker = "-A", "cardpit_workers", "worker", "-c", "1", "-n", name, "-l", "info"
        services.start(BIN / "celery", *worker, "--without-mingle", ready=f"{name} ready")
    user, _ = upload_and_get_rated(services, address)
    eventually(lambda: len(user.matches("status=running")) == 2)
    workers = "select distinct worker from matches_match where status = 'finished'"
    eventually(lambda: len(query(services, workers)) == 2)


def test_the_next_match_runs_after_each_kind_of_bad_bot(services):
    user = User(services.up()[1])
    acts = {
        "crash": "os._exit(1)",
        "timeout": "while True: pass",
        "illegal_move": "return 'cheat'",
        "memory": "b'x' * 2**31",
    }
    bad = {kind: user.upload(bots.source(act), ["klondike"], kind) for kind, act in acts.items()}
    good = user.upload(bots.source("print('x' * 10**6); return 'resign'"), ["klondike"])
    for kind, bot in bad.items():
        assert f"fault: {kind}" in user.verdict(bot)["error"]
    assert user.rating(good, "klondike")["matches"] >= 1


def test_without_a_sandbox_no_upload_runs_unless_bots_are_trusted(services):
    services.env["PATH"] = str(services.folder)
    arena, address = services.up()
    assert "apt-get install bubblewrap" in arena.log.read_text()
    eventually(lambda: "Matches at once: 0" in arena.log.read_text())
    User(address).upload(bots.CAUTIOUS, ["klondike"])
    eventually(lambda: query(services, "select id from matches_match where sent_at is not null"))
    interrupt(arena)
    assert query(services, "select attempt from matches_match") == [0]
    services.up("--trust-bots")
    eventually(lambda: query(services, "select id from ratings_rating"))


def test_a_port_in_use_gets_one_clear_line(services):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [BIN / "cardpit", "up", "--port", str(taken.getsockname()[1])]
        ended = subprocess.run(command, cwd=services.folder, capture_output=True, text=True)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, "Choose another --host or --port" in line) == (1, True)
