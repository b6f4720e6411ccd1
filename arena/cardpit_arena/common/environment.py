"""Reads the settings that take more than a line: the database, the file store and the site."""

from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from cardpit_arena.common import datadir

env = environ.Env()

SQLITE = "django.db.backends.sqlite3"

# Without these, a connection to a server that has vanished hangs for a quarter of an hour.
POSTGRESQL_PATIENCE = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 20_000,
}


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, since that is how Compose and systemd pass one on."""
    return str(env.ENVIRON.get(name, "")).strip() or default


def number(name: str, default: int) -> int:
    given = text(name, str(default))
    if not given.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {given!r}.")
    return int(given)


def choice(name: str, *allowed: str) -> str:
    """The first is the default."""
    given = text(name, allowed[0]).lower()
    if given not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {given!r}.")
    return given


def flag(name: str, default: bool) -> bool:
    yes, no = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
    return choice(name, *(yes + no if default else no + yes)) in yes


def items(name: str, default: list[str]) -> list[str]:
    return text(name).replace(",", " ").split() or default


def database(data_dir: Path) -> dict[str, Any]:
    found: dict[str, Any]
    if url := text("DATABASE_URL"):
        found = _database_at(url)
    else:
        found = {"ENGINE": SQLITE, "NAME": datadir.sqlite_file(data_dir)}
    if found["ENGINE"] == SQLITE:
        # A transaction that reads before it writes fails at once if another wrote meanwhile.
        # Taking the write lock at BEGIN makes it wait its turn instead.
        found["OPTIONS"] = {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        }
    else:
        _require_extra("psycopg", "postgres", "PostgreSQL")
        found["OPTIONS"] = POSTGRESQL_PATIENCE | found.get("OPTIONS", {})
    return found


def redis_url() -> str | None:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured("REDIS_URL must read redis://HOST:PORT/NUMBER.")
    return url or None


def file_store(data_dir: Path) -> tuple[Path, dict[str, Any]]:
    """Django's MEDIA_ROOT, and its default storage."""
    where, usual = text("CARDPIT_FILE_STORE"), data_dir / "files"
    if "://" not in where:
        folder = Path(where).expanduser().resolve() if where else usual
        return folder, {"BACKEND": "cardpit_arena.common.folder_store.FolderStore"}
    scheme, _, rest = where.partition("://")
    bucket, _, prefix = rest.partition("/")
    if scheme != "s3" or not bucket:
        raise ImproperlyConfigured("CARDPIT_FILE_STORE must be a folder, or s3://BUCKET/PREFIX.")
    _require_extra("storages", "s3", "S3")
    # All three are required, so that boto never goes looking for some other identity or host.
    names = "CARDPIT_S3_ENDPOINT", "CARDPIT_S3_ACCESS_KEY", "CARDPIT_S3_SECRET_KEY"
    if missing := [name for name in names if not text(name)]:
        raise ImproperlyConfigured(f"A file store on S3 also needs {', '.join(missing)}.")
    options = {
        "bucket_name": bucket,
        "location": prefix.strip("/"),
        "endpoint_url": _web_address("CARDPIT_S3_ENDPOINT").geturl(),
        "access_key": text("CARDPIT_S3_ACCESS_KEY"),
        "secret_key": text("CARDPIT_S3_SECRET_KEY"),
        "region_name": text("CARDPIT_S3_REGION", "us-east-1"),
    }
    return usual, {"BACKEND": "cardpit_arena.common.s3_store.S3Store", "OPTIONS": options}


def site() -> SplitResult | None:
    """Where users find the arena, if a proxy stands in front of it."""
    if not text("CARDPIT_SITE_URL"):
        return None
    address = _web_address("CARDPIT_SITE_URL")
    if address.path.strip("/") or address.query or address.fragment or address.username:
        raise ImproperlyConfigured("CARDPIT_SITE_URL ends at the host: https://cards.example.org")
    return address._replace(netloc=address.netloc.lower(), path="")


def proxies(default: list[str]) -> list[str]:
    try:
        return [str(ip_network(one, strict=False)) for one in items("CARDPIT_PROXIES", default)]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"CARDPIT_PROXIES lists addresses or networks, such as 10.0.0.0/24: {error}."
        ) from error


def _database_at(url: str) -> dict[str, Any]:
    # The parser's own complaint would quote a part of the password.
    with suppress(ValueError):
        if url.startswith(("postgres://", "postgresql://", "sqlite://")):
            return dict(env.db_url_config(url))
    raise ImproperlyConfigured(
        "DATABASE_URL must read postgres://USER:PASSWORD@HOST/NAME, its password percent-encoded."
    )


def _web_address(name: str) -> SplitResult:
    with suppress(ValueError):
        address = urlsplit(text(name))
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    raise ImproperlyConfigured(f"{name} must be a web address, such as https://host.example.org")


def _require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(f'{purpose} needs an extra: pip install ".[{extra}]"')
