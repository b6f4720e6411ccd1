"""What an operator sees and relies on: probes, metrics, logs, duties and the file store."""

import errno
import json
import logging
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from cardpit_arena.common import logs
from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.matches.models import Match, MatchQuerySet
from cardpit_arena.monitoring import checks
from cardpit_arena.operations import leader, workers
from cardpit_arena.operations.models import LeaderLease, Worker
from tests.arena.api.client import api, upload
from tests.arena.factories import CRASH, ladder_match, new_bot, play, ready_version, stored_files

MINUTE = timedelta(minutes=1)


def figures(text):
    samples = (one for family in text_string_to_metric_families(text) for one in family.samples)
    return {(one.name, *one.labels.values()): one.value for one in samples}


def report(name, draining=False, problem=""):
    workers.heartbeat(name, 2, {"python": "3.11"}, draining=draining, problem=problem)


def test_metrics_count_the_queue_matches_faults_and_workers(client, owner, house):
    seated = ready_version(owner), house["basic"]
    play(ladder_match(*seated), [CRASH, 1])
    waiting, paused = ladder_match(*seated), ladder_match(*seated)
    retries.after_outage(steps.claim(waiting.pk, "worker"), "the disk is full")
    now = timezone.now()
    Match.objects.filter(pk=waiting.pk).update(created_at=now - 10 * MINUTE)
    Match.objects.filter(pk=paused.pk).update(created_at=now - 90 * MINUTE, not_before=now + MINUTE)
    for name in ("ready", "silent", "stopped"):
        report(name)
    report("draining", draining=True)
    report("unfit", problem="no room")
    Worker.objects.filter(name="silent").update(seen_at=now - MINUTE)
    workers.mark_stopped("stopped")

    seen = figures(client.get("/metrics").text)
    assert 600 <= seen.pop(("cardpit_queue_age_seconds", "ladder")) < 900
    assert {key: value for key, value in seen.items() if value} == {
        ("cardpit_matches", "trial", "finished"): 1,
        ("cardpit_matches", "ladder", "finished"): 1,
        ("cardpit_matches", "ladder", "queued"): 2,
        ("cardpit_lost_attempts_total", "outage"): 1,
        ("cardpit_faults_total", "crash"): 1,
        **{("cardpit_workers", state): 1 for state in ("ready", "draining", "unfit", "silent")},
        ("cardpit_worker_slots",): 2,
    }
    assert seen["cardpit_faults_total", "timeout"] == seen["cardpit_scheduler_up",] == 0


@pytest.mark.parametrize(("given", "status"), [("", 401), ("Bearer é", 401), ("Bearer s3", 200)])
def test_a_token_closes_the_metrics(client, db, settings, given, status):
    settings.METRICS_TOKEN = "s3"
    assert client.get("/metrics", headers={"Authorization": given}).status_code == status


def test_probes_need_neither_the_sites_name_nor_tls(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    for path in ("/healthz", "/metrics"):
        assert client.get(path, headers={"Host": "10.1.2.3:8000"}).status_code == 200
    assert client.get("/games/").status_code == 301


@pytest.mark.parametrize("path", ["/healthz", "/metrics", "/matches/", "/api/v1/matches/"])
def test_without_the_database_the_answer_is_503(client, db, monkeypatch, path):
    def down(*_, **__):
        raise OperationalError("no route to db.internal")

    for way_in in ("_fetch_all", "exists", "count"):
        monkeypatch.setattr(MatchQuerySet, way_in, down)
    response = client.get(path)
    assert response.status_code == 503
    assert "db.internal" not in response.text


def test_a_log_line_names_its_match_and_cannot_forge_another():
    record = logging.makeLogRecord({"msg": "a bot said\nERROR forged", "levelname": "INFO"})
    with logs.log_context(match=7), logs.log_context(attempt=2):
        as_json, as_text = logs.Json().format(record), logs.Text().format(record)
    assert "\n" not in as_json
    assert json.loads(as_json).items() >= {"match": 7, "attempt": 2, "level": "info"}.items()
    assert as_text.endswith("match=7 attempt=2: a bot said\n    ERROR forged")
    assert "match" not in json.loads(logs.Json().format(record))


def test_a_duty_has_one_holder_until_it_lapses_or_is_given_up(db):
    def holders():
        return [name for name in "ab" if leader.acquire("duty", name, MINUTE)]

    assert holders() == holders() == ["a"]
    leader.release("duty", "b")
    assert leader.is_held("duty")
    LeaderLease.objects.update(until=timezone.now() - MINUTE)
    assert not leader.is_held("duty")
    assert leader.acquire("duty", "b", MINUTE)
    assert holders() == ["b"]
    leader.release("duty", "b")
    assert holders() == ["a"]


def test_old_workers_are_forgotten_only_once_another_is_at_work(db):
    report("old")
    Worker.objects.update(seen_at=timezone.now() - timedelta(days=2))
    workers.delete_old_workers()
    assert Worker.objects.exists()
    report("new")
    workers.delete_old_workers()
    assert Worker.objects.get().name == "new"


def test_a_file_is_stored_whole_or_not_at_all(settings):
    class Interrupted(ContentFile):
        def chunks(self):
            yield b"half"
            raise OSError(errno.ENOSPC, "No space left on device")

    for text in (b"first", b"second"):
        assert default_storage.save("a/b", ContentFile(text)) == "a/b"
    with pytest.raises(OSError, match="No space"):
        default_storage.save("a/b", Interrupted(b""))
    (file,) = stored_files(settings)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"second", 0o600)


def test_a_store_that_is_not_the_arenas_is_noticed(owner, settings, tmp_path):
    new_bot(owner)
    assert checks.store_problem() is None
    assert len(stored_files(settings)) == 1
    settings.MEDIA_ROOT = tmp_path / "not mounted"
    assert "the same CARDPIT_FILE_STORE" in checks.store_problem()


def test_an_upload_to_a_store_that_takes_no_files_gets_503(owner, settings):
    settings.MEDIA_ROOT.touch()
    response = upload(api(owner), "/bots/", name="first", games=["hearts"])
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert not owner.bots.exists()
