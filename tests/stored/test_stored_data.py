"""Every release must open what each earlier one stored, whole, and play on.

If this fails, fix the release, with a migration or a reader of the old form. Never change the
folders beside this file. `make.py` adds one.
"""

import csv
import json
import re
import sqlite3
import subprocess
import tarfile
import time
from contextlib import closing
from hashlib import sha256
from io import BytesIO, StringIO
from pathlib import Path

import httpx
import pytest

from cardpit_arena.maintenance import archive
from tests.e2e.arenas import BIN, interrupt
from tests.e2e.cluster.test_s3 import Seaweed, needs_seaweed
from tests.waiting import eventually

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def cardpit(services, *arguments, **options):
    command = [BIN / "cardpit", *arguments]
    done = subprocess.run(
        command, cwd=services.folder, env=services.env, capture_output=True, **options
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def without_new_keys(now, then):
    """`now`, without the keys that later releases are free to add."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


def read_csv(text):
    return list(csv.DictReader(StringIO(text)))


def unpack(release, services):
    with tarfile.open(release / "data.tar.xz") as tar:
        tar.extractall(services.folder / "cardpit-data", filter="data")


class Arena:
    def __init__(self, release, services, workers):
        self.expected = json.loads((release / "expected.json").read_text())
        self.process, address = services.up("--workers", str(workers))
        self.site = httpx.Client(base_url=address, timeout=120, trust_env=False)

    def api(self, route, user="admin"):
        headers = {"Authorization": f"Bearer {self.expected['tokens'][user]}"}
        return self.site.get(f"/api/v1/{route}", headers=headers).raise_for_status()

    def ledger(self, game):
        return list(map(json.loads, self.api(f"export/matches/?game={game}").iter_lines()))


def check_deal_sets(arena, match):
    """Its margins are those of its result, and its legs open at their first different choice."""
    scores = [one["score"] for one in arena.expected["api"][f"matches/{match}/"]["entrants"]]
    rows = arena.api(f"matches/{match}/tables/").json()["results"]
    by_entrant = zip(*(row["scores"] for row in rows), strict=True)
    assert [None if None in own else sum(own) for own in by_entrant] == scores
    assert all(row["tables"] for row in rows)
    widest = rows[0]["deal_set"]
    page = arena.site.get(f"/matches/{match}/deal-sets/{widest}/").raise_for_status().text
    if rows[0]["margin"]:
        compared = json.loads(re.search(r'id="viewer-data"[^>]*>(.*?)</script>', page)[1])
        (deal,) = compared["deals"]
        assert (deal["swing"] < 0, deal["difference"]["kind"]) == (True, "choice")
        assert deal["swing"] == compared["lead"]
        if len(scores) == 2:  # With more, two tables hold only a part of the margin.
            assert deal["total_swing"] == -rows[0]["margin"]
        for leg, at in zip(compared["legs"], deal["difference"]["events"], strict=True):
            assert leg["events"][at]["kind"] == "move"
            assert any(event["kind"] == "outcome" for event in leg["events"])


def check_contents(release, services):
    """The API, pages, files and records are as that release left them."""
    arena = Arena(release, services, workers=0)
    expected, site, records = arena.expected, arena.site, []
    site.post("/api/v1/auth/token/", json=expected["login"]).raise_for_status()
    for route, then in expected["api"].items():
        assert without_new_keys(arena.api(route).json(), then) == then, route
    for user, answers in expected.get("personal", {}).items():
        for route, then in answers.items():
            text = arena.api(route, user).text.replace(site.base_url.netloc.decode(), "localhost")
            assert without_new_keys(json.loads(text), then) == then, (user, route)
    if "gradebook" in expected:
        contest, then = expected["gradebook"]
        then, now = read_csv(then), read_csv(arena.api(f"contests/{contest}/csv/").text)
        assert without_new_keys(now, then) == then != []
    assert set(expected.get("totals", ())) <= set(site.get("/metrics").text.splitlines())
    for game, then in expected["ledgers"].items():
        assert without_new_keys(arena.ledger(game), then) == then
    for page in expected["pages"]:
        site.get(page).raise_for_status()
    for match in expected["replays"]:
        assert "viewer-data" in site.get(f"/matches/{match}/replay/").text
        check_deal_sets(arena, match)
    for route, user, digest in expected["files"]:
        content = arena.api(route, user).content
        assert sha256(content).hexdigest() == digest
        if route.endswith("/record/"):
            records.append(services.folder / f"{len(records)}.cardpit")
            records[-1].write_bytes(content)
    interrupt(arena.process)
    cardpit(services, "verify", *records)


def check_play_continues(release, services):
    """The stored bots finish a tournament that was in play, and then a match of the ladder's."""
    arena = Arena(release, services, workers=1)
    expected = arena.expected

    def poll_slowly(condition):
        return eventually(lambda: time.sleep(0.5) or condition(), timeout=300)

    unfinished = f"tournaments/{expected['unfinished_tournament']}/"
    poll_slowly(lambda: arena.api(unfinished).json()["status"] == "finished")
    after = [f"export/matches/?game={g}&after={len(one)}" for g, one in expected["ledgers"].items()]
    poll_slowly(lambda: any(arena.api(route).text for route in after))
    lists = "matches/", f"matches/?tournament={expected['unfinished_tournament']}"
    for match in (match for route in lists for match in arena.api(route).json()["results"]):
        if f"matches/{match['id']}/" not in expected["api"]:
            assert match["status"] != "void"
            assert [one["fault"] for one in match["entrants"] if one["fault"]] == []
    interrupt(arena.process)
    cardpit(services, "manage", "rebuild_ratings", "--check")


def test_the_first_release_is_kept():
    assert RELEASES[0].name == "0.1.0"


# Libraries' tables, and those whose rows mean nothing once the arena has stopped.
MAY_BE_EMPTY = """
    auth_ axes_ django_ accounts_user_ accounts_firststafflink operations_duty operations_worker
    submissions_submission tournaments_webprocess
"""


def test_the_newest_arena_has_a_row_in_every_table(tmp_path):
    with tarfile.open(RELEASES[-1] / "data.tar.xz") as tar:
        tar.extract("cardpit.sqlite3", tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "cardpit.sqlite3")) as database:
        names = [name for (name,) in database.execute(TABLES)]
        empty = [one for one in names if not database.execute(f"SELECT 1 FROM {one}").fetchone()]
    assert "contests_contest" in names
    assert [name for name in empty if not name.startswith(tuple(MAY_BE_EMPTY.split()))] == []


@each_release
@pytest.mark.slow
def test_its_backup_restores_on_postgresql_and_another_store(release, services, postgres, thorough):
    services.env |= {"DATABASE_URL": postgres.new_database(), "CARDPIT_FILE_STORE": "elsewhere"}
    cardpit(services, "restore", release / "arena.backup")
    check_contents(release, services)
    if thorough:
        check_play_continues(release, services)
    assert not (services.folder / "cardpit-data/files").exists()


@each_release
def test_its_data_folder_opens(release, services):
    unpack(release, services)
    check_contents(release, services)
    check_play_continues(release, services)


@pytest.mark.slow
@each_release
def test_its_data_folder_moves_to_postgresql_and_back_through_pipes(release, services, postgres):
    unpack(release, services)
    backup = cardpit(services, "backup", "-")
    services.env |= {"DATABASE_URL": postgres.new_database(), "CARDPIT_DATA_DIR": "there"}
    cardpit(services, "manage", "migrate")
    cardpit(services, "restore", "-", input=backup)
    backup = cardpit(services, "backup", "-")
    services.env |= {"DATABASE_URL": "", "CARDPIT_DATA_DIR": "back"}
    cardpit(services, "restore", "-", input=backup)
    check_contents(release, services)


DELETE_ORPHANS_NOW = """
from datetime import timedelta
from cardpit_arena.maintenance import orphans
orphans.MIN_AGE = timedelta(minutes=-1)
orphans.delete_orphans()
"""


@needs_seaweed
def test_its_files_move_to_s3_where_they_are_swept_and_backed_up(services):
    seaweed = Seaweed(services)
    seaweed.start()
    seaweed.client.create_bucket(Bucket="arena")
    services.env |= {
        "CARDPIT_FILE_STORE": "s3://arena/ours",
        "CARDPIT_S3_ENDPOINT": seaweed.endpoint,
        "CARDPIT_S3_ACCESS_KEY": seaweed.keys[0],
        "CARDPIT_S3_SECRET_KEY": seaweed.keys[1],
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    original = (RELEASES[0] / "arena.backup").read_bytes()
    cardpit(services, "restore", "-", input=original)
    cardpit(services, "doctor", "store")
    seaweed.client.put_object(Bucket="arena", Key=f"ours/records/0/1-{'0' * 12}.cardpit", Body=b"x")
    cardpit(services, "manage", "shell", "-c", DELETE_ORPHANS_NOW)

    def files(backup):
        members = archive.members(BytesIO(backup))
        return {name: file.read() for name, file in members if name.startswith("files/")}

    assert files(cardpit(services, "backup", "-")) == files(original)
    assert len(seaweed.names()) == len(files(original)) > 0
