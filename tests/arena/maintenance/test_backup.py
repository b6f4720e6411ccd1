"""Backups, made and restored in this process on whichever database the suite uses."""

import json
import shutil
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from knox.models import AuthToken

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import BotVersion
from cardpit_arena.deletion.services import delete_account
from cardpit_arena.lifecycle import storage_quota
from cardpit_arena.maintenance import archive, backup, retention, tables
from cardpit_arena.maintenance.archive import BackupError
from cardpit_arena.maintenance.restore import inspect, restore
from cardpit_arena.matches.models import Log, Match
from cardpit_arena.operations.workers import heartbeat
from cardpit_arena.playing.models import PracticeGame
from cardpit_arena.ratings.rebuilding import rebuild
from cardpit_arena.ratings.services import void_match
from tests.arena.factories import (
    CRASH,
    PASSWORD,
    ladder_match,
    new_version,
    passed,
    play,
    ready_version,
    stored_files,
)
from tests.arena.tournaments.factories import queued, report, started

pytestmark = pytest.mark.django_db(transaction=True)

AWKWARD = "Ça va? \N{PLAYING CARD ACE OF SPADES} '\"\\ %s \r\n\u2028"


@pytest.fixture
def arena(owner, house):
    """Returns a function that plays another ladder match."""
    mine = ready_version(owner)

    def play_one(outcomes=(1, 0)):
        return play(ladder_match(mine, house["basic"]), outcomes, [AWKWARD, ""])

    play_one([CRASH, -(2**40)])
    return play_one


def backed_up():
    backup.back_up(file := BytesIO())
    return file


def everything(settings):
    rows = {
        model._meta.db_table: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }
    return rows, {path: path.read_bytes() for path in stored_files(settings)}


def emptied(settings):
    call_command("flush", interactive=False)
    shutil.rmtree(settings.MEDIA_ROOT)


def rewritten(file, change):
    """The backup with a valid checksum, after `change(name, content)` on each member."""
    with archive.writing(out := BytesIO()) as writer:
        for name, content in archive.members(file):
            name, content = change(name, content.read())
            writer.add(name, BytesIO(content))
    return out


def test_every_row_and_file_comes_back_and_ids_carry_on(arena, owner, settings, client):
    void_match(arena().pk)
    cup = started(owner, 3, private=True, name="Ça va")
    report(cup, queued(cup)[0])
    delete_account(cup.entries.get(seed=1).bot.owner)
    rebuild("hearts")
    PracticeGame.objects.create(
        game="hearts", rules_version=1, seats=4, moves=[[0, "play 2c"]], played_at=timezone.now()
    )
    _, token = AuthToken.objects.create(owner)
    last_id = (gone := User.objects.create_user("gone")).pk
    gone.delete()
    client.force_login(owner)
    before = everything(settings)
    assert before[0]["django_session"]
    assert before[0]["notifications_notification"]
    before[0]["django_session"] = []
    heartbeat("one", 1, {}, draining=False, problem="")

    file = backed_up()
    emptied(settings)
    summary = restore(file)
    assert everything(settings) == before  # and so no session and no worker
    assert summary == inspect(file)
    assert (summary.counts["matches"], summary.files) == (Match.objects.count(), len(before[1]))

    assert User.objects.create_user("next").pk == last_id + 1
    assert User.objects.get(username="owner").check_password(PASSWORD)
    logs = f"/api/v1/matches/{(match := arena()).pk}/logs/"
    assert client.get(logs, headers={"Authorization": f"Bearer {token}"}).status_code == 200
    assert (match.sequence, rebuild("hearts", check_only=True)) == (4, [])


def test_it_is_of_one_moment_and_holds_up_no_writer(arena, settings, monkeypatch):
    """Between one table and the next, a match is played and the old records expire."""
    before, _ = everything(settings)
    read = tables.DatabaseTable.read

    def concurrent_work():
        retention.expire_records(timezone.now())
        arena()
        connection.close()

    def interrupted(table):
        if table.name == "matches_log":
            with ThreadPoolExecutor() as elsewhere:
                elsewhere.submit(concurrent_work).result()
        return read(table)

    monkeypatch.setattr(tables.DatabaseTable, "read", interrupted)
    file = backed_up()
    assert Match.objects.count() == len(before["matches_match"]) + 1
    emptied(settings)
    assert restore(file).missing == 0
    before["matches_match"][-1]["record"] = ""
    assert everything(settings)[0] == before


def test_a_shared_file_that_is_deleted_meanwhile_is_gone_from_every_version(
    owner, settings, monkeypatch
):
    twins = [ready_version(owner, name) for name in ("a", "b")]
    for version in twins:
        passed(new_version(version.bot))
    ids, add_file = {version.pk for version in twins}, backup._add_file

    def after_deleting(*args):
        storage_quota.delete_files(owner, ids)
        add_file(*args)

    monkeypatch.setattr(backup, "_add_file", after_deleting)
    file = backed_up()
    emptied(settings)
    assert restore(file).missing == 0
    assert {version.pk for version in BotVersion.objects.all() if version.file_deleted} == ids


def test_an_earlier_schema_is_rebuilt_as_it_was_and_then_migrated(arena, settings):
    entrants = everything(settings)[0]["matches_entrant"]
    try:
        call_command("migrate", "bots", "0002", verbosity=0)
        call_command("migrate", "matches", "0003", verbosity=0)
        file, earlier = backed_up(), tables.applied()
        call_command("migrate", verbosity=0)
        migrated_in_place = everything(settings)
        emptied(settings)
        restore(file)
        assert tables.applied() == earlier
    finally:
        call_command("migrate", verbosity=0)
    assert tables.applied() != earlier
    assert everything(settings) == migrated_in_place
    assert migrated_in_place[0]["matches_entrant"] == entrants


def test_a_file_that_the_store_has_lost_is_reported_and_the_rest_is_kept(arena, settings):
    lost = arena().record
    Path(lost.path).unlink()
    summary = backup.back_up(file := BytesIO())
    assert (summary.missing, summary.first_missing) == (1, [lost.name])
    assert summary.files == len(stored_files(settings))
    assert inspect(file) == summary


def test_an_arena_that_is_in_use_is_never_overwritten(arena, settings):
    file = backed_up()
    arena()
    before = everything(settings)
    with pytest.raises(BackupError, match="already has users"):
        restore(file)
    assert everything(settings) == before


def test_nor_is_another_programs_database(arena, settings):
    file = backed_up()
    emptied(settings)
    tables.run("CREATE TABLE payroll (amount integer)")
    try:
        with pytest.raises(BackupError, match="not ours, such as payroll"):
            restore(file)
    finally:
        tables.run("DROP TABLE payroll")


def test_any_damage_is_refused_before_anything_is_touched(
    arena, settings, django_assert_num_queries
):
    whole, chance = backed_up().getvalue(), Random(8)
    emptied(settings)
    spots = [0, *range(len(whole) - 60, len(whole)), *chance.sample(range(len(whole)), 60)]
    damaged = [whole + b"\n", whole * 2, whole.replace(b"\n", b"\r\n"), b"SQLite format 3\0"]
    for spot in spots:
        damaged += [whole[:spot], whole[:spot] + bytes([whole[spot] ^ 4]) + whole[spot + 1 :]]
    with django_assert_num_queries(0):
        for data in damaged:
            with pytest.raises(BackupError, match=r"damaged|not a backup"):
                restore(BytesIO(data))
    assert stored_files(settings) == []


@pytest.mark.parametrize(
    "fields", [{"format": 2, "migrations": None}, {"migrations": [["matches", "9999_to_come"]]}]
)
def test_a_later_releases_backup_is_refused(arena, fields):
    def change(name, content):
        if name == archive.HEADER:
            content = json.dumps(json.loads(content) | fields | {"release": "9.0"}).encode()
        return name, content

    with pytest.raises(BackupError, match=r"later release of Cardpit \(9\.0\)"):
        inspect(rewritten(backed_up(), change))


def test_a_later_releases_database_is_not_backed_up_in_part(arena):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("matches", "9999_to_come")
    try:
        with pytest.raises(BackupError, match="later release"):
            backed_up()
    finally:
        recorder.record_unapplied("matches", "9999_to_come")


def test_a_failure_near_the_end_leaves_the_database_as_it_was(arena, settings, tmp_path):
    def misname(name, content):
        return "files/../outside" if name.startswith("files/records") else name, content

    file = rewritten(backed_up(), misname)
    emptied(settings)
    before, _ = everything(settings)
    with pytest.raises(BackupError, match="contents are not valid"):
        restore(file)
    assert everything(settings)[0] == before
    assert not (tmp_path / "outside").exists()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite takes text of any length")
def test_a_row_that_postgresql_will_not_take_is_traced_to_its_table(arena, settings):
    def lengthen(name, content):
        return name, content.replace(b'"owner"', b'"%s"' % (b"o" * 200))

    file = rewritten(backed_up(), lengthen)
    emptied(settings)
    with pytest.raises(BackupError, match="will not take a row of accounts_user"):
        restore(file)


def test_memory_does_not_grow_with_the_number_of_files():
    def peak(files):
        with archive.writing(out := BytesIO()) as writer:
            tracemalloc.start()
            for number in range(files):
                writer.add(f"files/{number}", BytesIO())
        assert sum(1 for _ in archive.members(out)) == files
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1500) - peak(300) < 1200 * 100


def test_rows_go_in_parts_of_a_bounded_size(arena, monkeypatch):
    monkeypatch.setattr(backup, "CHUNK_BYTES", 100)
    for _ in range(5):
        arena()
    members = archive.members(backed_up())
    parts = [json.load(part) for name, part in members if name.startswith("rows/matches_log/")]
    assert len(parts) == 3
    assert [row.count(AWKWARD) for part in parts for row in part] == [1] * Log.objects.count()
