"""Reads and validates environment variables, for `settings.py`."""

from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from cardpit_arena.common import datadir, tls

env = environ.Env()

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "cardpit_arena.common.postgresql"

# Without these, a connection to a server that has vanished hangs for a quarter of an hour.
POSTGRESQL_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 4,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}


def text(name: str, default: str = "") -> str:
    """The variable's value, or the default if it is unset or empty.

    Compose and systemd pass on an unset variable as an empty one.
    """
    return str(env.ENVIRON.get(name, "")).strip() or default


def number(name: str, default: int, minimum: int = 0) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    if int(value) < minimum:
        raise ImproperlyConfigured(f"{name} must be at least {minimum}, not {value}.")
    return int(value)


def folder(name: str) -> Path | None:
    """The variable's value as an absolute path, if it is set."""
    return Path(text(name)).expanduser().resolve() if text(name) else None


def choice(name: str, *allowed: str) -> str:
    """The variable's value, which must be one of `allowed`. The first is the default."""
    value = text(name, allowed[0]).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def flag(name: str, default: bool) -> bool:
    yes, no = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
    return choice(name, *(yes + no if default else no + yes)) in yes


def items(name: str, default: list[str]) -> list[str]:
    """The variable's value, split at commas and spaces."""
    return text(name).replace(",", " ").split() or default


def data_folder() -> Path:
    """The data folder, which is created if it is missing."""
    return datadir.prepare(text("CARDPIT_DATA_DIR", datadir.DEFAULT_FOLDER))


def database(data_dir: Path) -> dict[str, Any]:
    """Django's settings for DATABASE_URL, or else for SQLite in the data folder."""
    config: dict[str, Any]
    if url := text("DATABASE_URL"):
        config = _parse_database_url(url)
    else:
        config = {"ENGINE": SQLITE, "NAME": datadir.sqlite_file(data_dir)}
    if config["ENGINE"] == SQLITE:
        # A transaction that reads before it writes fails at once if another wrote meanwhile.
        # Taking the write lock at BEGIN makes it wait its turn instead.
        config["OPTIONS"] = {
            # Only some builds of SQLite overwrite deleted rows by default.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
            ),
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        }
    else:
        _require_extra("psycopg", "postgres", "PostgreSQL")
        config["OPTIONS"] = POSTGRESQL_TIMEOUTS | tls.verified_postgresql_options(
            config.get("OPTIONS", {})
        )
        config["ENGINE"] = POSTGRESQL
        if "," in config["HOST"]:
            config["HOST"], config["PORT"] = _hosts_and_ports(url)
            config["OPTIONS"].setdefault("target_session_attrs", "read-write")
    return config


def redis_url() -> str | None:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured("REDIS_URL must read redis://HOST:PORT/NUMBER.")
    # Celery takes several servers, to try in turn, with semicolons between them.
    return ";".join(map(tls.verified_redis_url, url.split(";"))) or None


def file_store(data_dir: Path) -> tuple[Path, dict[str, Any]]:
    """Django's MEDIA_ROOT, and its default storage."""
    location, default_folder = text("CARDPIT_FILE_STORE"), data_dir / "files"
    if "://" not in location:
        folder = Path(location).expanduser().resolve() if location else default_folder
        return folder, {"BACKEND": "cardpit_arena.common.folder_store.FolderStore"}
    scheme, _, rest = location.partition("://")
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
        "endpoint_url": _http_url("CARDPIT_S3_ENDPOINT").geturl(),
        "access_key": text("CARDPIT_S3_ACCESS_KEY"),
        "secret_key": text("CARDPIT_S3_SECRET_KEY"),
        "region_name": text("CARDPIT_S3_REGION", "us-east-1"),
    }
    return default_folder, {"BACKEND": "cardpit_arena.common.s3_store.S3Store", "OPTIONS": options}


def site() -> SplitResult | None:
    """The site's public URL, if CARDPIT_SITE_URL is set."""
    if not text("CARDPIT_SITE_URL"):
        return None
    address = _http_url("CARDPIT_SITE_URL")
    if address.path.strip("/") or address.query or address.fragment or address.username:
        raise ImproperlyConfigured("CARDPIT_SITE_URL ends at the host: https://cards.example.org")
    return address._replace(netloc=address.netloc.lower(), path="")


def proxies(default: list[str]) -> list[str]:
    try:
        return [str(ip_network(proxy, strict=False)) for proxy in items("CARDPIT_PROXIES", default)]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"CARDPIT_PROXIES lists addresses or networks, such as 10.0.0.0/24: {error}."
        ) from error


def _parse_database_url(url: str) -> dict[str, Any]:
    if "," in (servers := _servers(url)):
        # Newer Pythons refuse an IPv6 address in a list, and the parser then garbles the password.
        url = url.replace(servers, servers.replace("[", "%5B").replace("]", "%5D"))
    # The parser's own error would quote a part of the password.
    with suppress(ValueError):
        if url.startswith(("postgres://", "postgresql://", "sqlite://")):
            return dict(env.db_url_config(url))
    raise ImproperlyConfigured(
        "DATABASE_URL must read postgres://USER:PASSWORD@HOST/NAME, its password percent-encoded."
    )


def _servers(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].rpartition("@")[2]


def _hosts_and_ports(url: str) -> tuple[str, str]:
    """Two lists for libpq. django-environ would give one host's port to those that have none."""
    try:
        parts = [urlsplit(f"//{server}") for server in unquote(_servers(url)).split(",")]
        ports = ",".join(str(one.port or "") for one in parts)
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL must list its servers as HOST:PORT,HOST:PORT."
        ) from None
    return ",".join(one.hostname or "" for one in parts), ports


def _http_url(name: str) -> SplitResult:
    with suppress(ValueError):
        address = urlsplit(text(name))
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    raise ImproperlyConfigured(f"{name} must be a web address, such as https://host.example.org")


def _require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(f'{purpose} needs an extra: pip install ".[{extra}]"')
