"""Settings with which each part answers, and the cluster still does not work."""

import logging
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from cardpit_arena.operations import leader
from cardpit_workers import presence
from cardpit_workers.broker import app
from cardpit_workers.commands import doctor, startup
from cardpit_workers.worker.state import WorkerState
from tests.arena.queueing import add_worker
from tests.e2e.conftest import services as services

pytestmark = pytest.mark.django_db(transaction=True)


def lead():
    name = presence.new_scheduler_name()
    leader.acquire(leader.SCHEDULING, name, timedelta(hours=1))
    return name


@pytest.fixture
def new_doctor(monkeypatch):
    """Makes a doctor that takes the database for a sound PostgreSQL."""
    for name in ("CARDPIT_SECRET_KEY", "CARDPIT_SITE_URL"):
        monkeypatch.setenv(name, "")
    monkeypatch.setattr(doctor, "check_database", lambda: doctor.DatabaseReport("ok", "", True))
    monkeypatch.setattr(doctor, "connection", SimpleNamespace(vendor="postgresql"))
    return doctor.Doctor


@pytest.fixture
def use_redis(services, settings, monkeypatch):
    """Points this process at a numbered database of one real Redis."""
    services.redis()
    connect = app.connection_for_write
    monkeypatch.setattr(presence, "WAIT_SECONDS", 0)
    monkeypatch.setattr(presence, "EXPIRY_SECONDS", 3600)
    monkeypatch.setattr(
        app, "connection_for_write", lambda url=None: connect(url or settings.REDIS_URL)
    )

    def use(number):
        settings.REDIS_URL = f"{services.env['REDIS_URL'].removesuffix('/0')}/{number}"

    return use


def test_a_worker_on_another_broker_is_found_from_either_side(use_redis, new_doctor, caplog):
    use_redis(0)
    presence.announce(lead())
    worker = WorkerState()
    add_worker(worker.name)

    use_redis(1)
    for _ in range(presence.MISSES + 1):
        worker._announce()
    (line,) = [one.getMessage() for one in caplog.records if one.levelno == logging.ERROR]
    assert "not the scheduler's broker" in line
    status, detail = new_doctor().broker
    assert (status, "not the scheduler's broker" in detail) == ("failed", True)

    use_redis(0)
    assert new_doctor().broker.status == "ok"
    status, detail = new_doctor().workers
    assert (status, f"{worker.name} is not on this broker" in detail) == ("failed", True)
    worker._announce()
    assert new_doctor().workers.status == "ok"
    assert "no longer misses" in caplog.text


def test_postgresql_without_redis_is_ok_only_under_cardpit_up(new_doctor, settings):
    status, detail = new_doctor().broker
    assert (status, "only `cardpit up` can run" in detail) == ("warning", True)
    assert "set REDIS_URL and start" in new_doctor().scheduler.detail
    embedded = lead()
    assert (new_doctor().broker.status, new_doctor().web.status) == ("ok", "ok")

    leader.release(leader.SCHEDULING, embedded)
    settings.REDIS_URL = "redis://127.0.0.1/0"
    lead()
    settings.REDIS_URL = None
    assert new_doctor().broker.status == "failed"


@pytest.mark.parametrize(
    ("key", "running", "status"),
    [("", False, "warning"), ("KEY", True, "warning"), ("", True, "skipped"), ("k" * 50, 0, "ok")],
)
def test_a_key_that_the_web_process_refuses_is_never_ok(
    new_doctor, settings, monkeypatch, key, running, status
):
    settings.REDIS_URL = "redis://127.0.0.1/0"
    monkeypatch.setenv("CARDPIT_SECRET_KEY", key)
    if running:
        lead()
    found = new_doctor().web
    assert (found.status, "CARDPIT_SECRET_KEY" in found.detail) == (status, status != "ok")


def test_a_store_that_had_to_be_made_is_a_warning(new_doctor, settings, monkeypatch, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "typo"
    monkeypatch.setenv("CARDPIT_FILE_STORE", str(settings.MEDIA_ROOT))
    status, detail = new_doctor().store
    assert (status, "did not exist" in detail) == ("warning", True)


def test_a_service_is_not_ready_on_a_standby(monkeypatch):
    monkeypatch.setattr(startup, "is_read_only", lambda: True)
    with pytest.raises(OperationalError, match="read-only"):
        startup._migrate()
