"""The project as an operator meets it: manage.py, the environment and the data folder."""

import json
import os
import subprocess
import sys
from pathlib import Path
from runpy import run_path
from secrets import token_hex

import pytest
from django.core.exceptions import ImproperlyConfigured

import cardpit_arena.settings
from cardpit_arena.common import datadir, environment

MANAGE = Path(__file__).parents[2] / "manage.py"
REPORT = """
import json
from django.conf import settings as s
from django.db import connection
mode = connection.cursor().execute("PRAGMA journal_mode").fetchone()[0]
print(json.dumps([s.DEBUG, s.TRUST_BOTS, s.REDIS_URL, s.ALLOWED_HOSTS, mode]))
"""


def report(folder, **environment):
    command = [sys.executable, MANAGE, "shell", "--no-imports", "-c", REPORT]
    environment["PATH"] = os.environ["PATH"]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


def test_the_defaults_are_private(tmp_path):
    assert report(tmp_path) == [False, False, None, ["localhost", "127.0.0.1", "[::1]"], "wal"]
    data = tmp_path / "cardpit-data"
    assert data.stat().st_mode & 0o777 == 0o700
    for name in ("secret-key", "cardpit.sqlite3"):
        assert (data / name).stat().st_mode & 0o777 == 0o600


def test_the_environment_changes_them(tmp_path):
    assert report(
        tmp_path,
        CARDPIT_DATA_DIR="elsewhere",
        CARDPIT_DEBUG="1",
        CARDPIT_TRUST_BOTS="true",
        CARDPIT_ALLOWED_HOSTS="a.test,b.test",
        REDIS_URL="redis://queue.test",
    ) == [True, True, "redis://queue.test", ["a.test", "b.test"], "wal"]
    assert [path.name for path in tmp_path.iterdir()] == ["elsewhere"]


def test_behind_a_tls_proxy_the_deployment_check_is_clean(tmp_path):
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    given = {"CARDPIT_SITE_URL": "https://Cards.test:8443/", "CARDPIT_SECRET_KEY": token_hex(32)}
    ended = subprocess.run(command, cwd=tmp_path, env=given, capture_output=True, text=True)
    assert ended.stdout == "System check identified no issues (0 silenced).\n", ended.stderr


def settings_with(monkeypatch, tmp_path, **given):
    for name in [name for name in os.environ if name.startswith(("CARDPIT_", "DATABASE_URL"))]:
        monkeypatch.delenv(name)
    for name, value in {"CARDPIT_DATA_DIR": str(tmp_path), **given}.items():
        monkeypatch.setenv(name, value)
    return run_path(cardpit_arena.settings.__file__)


def test_the_sites_address_sets_its_host_and_origin(monkeypatch, tmp_path):
    found = settings_with(monkeypatch, tmp_path, CARDPIT_SITE_URL="https://Cards.test:8443/")
    assert found["ALLOWED_HOSTS"] == ["cards.test"]
    assert found["CSRF_TRUSTED_ORIGINS"] == ["https://cards.test:8443"]
    assert found["PROXIES"] == ["127.0.0.1/32", "::1/128"]


def test_an_empty_variable_counts_as_unset(monkeypatch, tmp_path):
    names = "REGISTRATION_OPEN", "MAX_OPEN_STREAMS", "SECRET_KEY", "PROXIES", "FILE_STORE"
    empty = settings_with(monkeypatch, tmp_path, **{f"CARDPIT_{name}": "" for name in names})
    assert [empty[name] for name in names[:4]] == [True, 1000, datadir.secret_key(tmp_path), []]
    assert empty["MEDIA_ROOT"] == tmp_path / "files"


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("DATABASE_URL", "mysql://ada:hunter2@db.test/cards", "postgres://"),
        ("DATABASE_URL", "postgres://ada:hunter2/x@db.test/cards", "postgres://"),
        ("REDIS_URL", "queue.test:6379", "redis://"),
        ("REDIS_URL", "rediss://:hunter2@queue.test?ssl_cert_reqs=none", "always verified"),
        ("REDIS_URL", "rediss://queue.test?ssl_cert_reqs=requierd", "always verified"),
        ("REDIS_URL", "rediss://queue.test?ssl_check_hostname=false", "always verified"),
        ("REDIS_URL", "rediss://queue.test?ssl_ca_cert=ca.pem", "unknown option ssl_ca_cert"),
        ("REDIS_URL", "rediss://queue.test?ssl_ca_certs=/no/ca.pem", "Cannot read /no/ca.pem"),
        ("REDIS_URL", "redis://queue.test?ssl_ca_certs=ca.pem", "begin with rediss://"),
        ("CARDPIT_FILE_STORE", "ftp://files.test", "s3://BUCKET"),
        ("CARDPIT_FILE_STORE", "s3://cards", "CARDPIT_S3_ACCESS_KEY"),
        ("CARDPIT_SITE_URL", "cards.test", "https://"),
        ("CARDPIT_SITE_URL", "https://cards.test:port", "https://"),
        ("CARDPIT_SITE_URL", "https://school.test/cards", "ends at the host"),
        ("CARDPIT_PROXIES", "*", "networks"),
        ("CARDPIT_REGISTRATION_OPEN", "closed", "false"),
        ("CARDPIT_MAX_OPEN_STREAMS", "many", "whole number"),
        ("CARDPIT_LOG_FORMAT", "xml", "json"),
    ],
)
def test_a_bad_setting_says_what_it_should_be(monkeypatch, tmp_path, name, value, advice):
    with pytest.raises(ImproperlyConfigured, match=advice) as refusal:
        settings_with(monkeypatch, tmp_path, **{name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("servers", "hosts", "ports", "wanted"),
    [
        ("one,[::1]:5433/cards", "one,::1", ",5433", "read-write"),
        ("one:1,two:2/cards?target_session_attrs=primary", "one,two", "1,2", "primary"),
        ("one:1/cards", "one", 1, None),
    ],
)
def test_of_several_servers_one_that_takes_writes_is_chosen(
    monkeypatch, tmp_path, servers, hosts, ports, wanted
):
    monkeypatch.setenv("DATABASE_URL", f"postgres://ada:a%2Cb@{servers}")
    config = environment.database(tmp_path)
    assert (config["HOST"], config["PORT"], config["PASSWORD"]) == (hosts, ports, "a,b")
    assert config["OPTIONS"].get("target_session_attrs") == wanted
