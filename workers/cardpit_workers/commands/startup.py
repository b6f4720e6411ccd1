"""Starts the services: all in one process, or the web server, scheduler or a worker alone."""

import gc
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, OperationalError

from cardpit.cli.common.console import FAILED, err, fail, out
from cardpit.release import plugin_builds
from cardpit_arena.common import environment
from cardpit_arena.common.clock import database_clock
from cardpit_arena.common.connection_pool import ConnectionPool
from cardpit_arena.common.database import (
    close_db_connection,
    is_read_only,
    limit_idle_transactions,
    truncate_sqlite_wal,
)
from cardpit_arena.common.outages import DATABASE_DOWN, describe
from cardpit_engine import catalog
from cardpit_workers.commands import memory, web_server

log = logging.getLogger(__name__)

RETRY_SECONDS = 2
IDLE_TRANSACTION_SECONDS = 60  # an upload goes to the store within its transaction
PERIODIC_TASKS_CONNECTIONS = 4
MIN_KEY_LENGTH = 50  # as `check --deploy` has it


def run_arena(host: str, port: int, workers: int | None, demo: bool) -> None:
    listener = web_server.listen(host, port)
    _allow_own_host_names(host)
    _set_up_django()
    try:
        _migrate()
    except (DatabaseError, OSError) as why:
        fail(f"cannot use the database: {why}", FAILED)
    limit_idle_transactions(IDLE_TRANSACTION_SECONDS)
    _choose_plugins()

    from cardpit_workers.commands.demo import start_demo
    from cardpit_workers.commands.embedded import embedded_services

    workers = _usable_workers(workers)
    if demo:
        start_demo()
    server, address = web_server.server(), web_server.address_of(listener, host)
    staff_link = _first_staff_link(address)
    with suppress(KeyboardInterrupt), embedded_services(workers):
        out.print(f"Cardpit is running at {address}", style="bold", soft_wrap=True)
        out.print(
            f"Matches at once: {workers}. Data: {settings.DATA_DIR}. Ctrl-C stops it.",
            soft_wrap=True,
        )
        if staff_link:
            out.print("There is no staff account yet. This link makes one, and works once:")
            out.print(staff_link, soft_wrap=True)
        server.run([listener])
    with suppress(DatabaseError):
        truncate_sqlite_wal()  # so that a stopped arena's database file is whole by itself


def secret_key_problem() -> str | None:
    """Why `cardpit web` would refuse to start, if it would."""
    if len(environment.text("CARDPIT_SECRET_KEY")) >= MIN_KEY_LENGTH:
        return None
    return (
        f"every web process needs the same CARDPIT_SECRET_KEY, of {MIN_KEY_LENGTH} characters "
        "or more. `openssl rand -hex 32` makes one"
    )


def run_web(host: str, port: int) -> None:
    if problem := secret_key_problem():
        fail(problem, FAILED)
    listener = web_server.listen(host, port)
    _allow_own_host_names(host)
    _set_up_service()
    with suppress(KeyboardInterrupt):
        _migrate_when_possible()
        _choose_plugins()
        _record_new_plugins()
        server = web_server.server()
        log.info("The site is ready at %s", web_server.address_of(listener, host))
        _say_how_to_get_staff()
        server.run([listener])


def run_scheduler() -> None:
    _set_up_service()
    if not settings.REDIS_URL:
        fail("a separate scheduler needs REDIS_URL. Without it, `cardpit up` runs its own", FAILED)

    from cardpit_workers.scheduler.loop import Scheduler
    from cardpit_workers.tasks import send

    stop = Event()
    with suppress(KeyboardInterrupt):
        _migrate_when_possible()
        _choose_plugins()
        gc.freeze()  # so that the collector never goes through all of Django again
        log.info("The scheduler is ready.")
        ConnectionPool.default = ConnectionPool(PERIODIC_TASKS_CONNECTIONS)
        with ConnectionPool(1).use():  # the loop's own, so that it never waits for a periodic task
            Scheduler(send).run(stop)
    stop.set()


def run_worker(slots: int | None, name: str | None) -> None:
    _set_up_service()

    from cardpit_workers.broker import core_count
    from cardpit_workers.worker import service
    from cardpit_workers.worker.state import this_worker

    with suppress(KeyboardInterrupt):
        _when_database_is_up(database_clock.take_over)
        _choose_plugins()
        if problem := service.prepare_standalone():
            fail(problem, FAILED)
        this_worker.name = name or this_worker.name
        if not service.run_until_stopped(slots or core_count()):
            fail("Celery has stopped. The log above says why", FAILED)


def _first_staff_link(address: str) -> str | None:
    from cardpit_arena.accounts import first_staff

    site = environment.site()
    try:
        return first_staff.new_link(site.geturl() if site else address)
    except DatabaseError as why:  # a full disk does not stop the arena
        log.warning("No link for the first staff account could be made. %s", describe(why))
        return None


def _say_how_to_get_staff() -> None:
    """Names the command and not the link, since many people can read a service's log."""
    from cardpit_arena.accounts import first_staff

    with suppress(*DATABASE_DOWN):
        if first_staff.is_needed():
            log.info("There is no staff yet. `cardpit manage first_staff_link` prints a link.")
    close_db_connection()


def _set_up_service() -> None:
    """Sets Django up with JSON logs by default, since a service writes to a log collector."""
    for name, default in {"CARDPIT_LOG_FORMAT": "json", "CARDPIT_LOG_LEVEL": "info"}.items():
        os.environ[name] = environment.text(name, default)
    _set_up_django()
    logging.captureWarnings(True)


def _set_up_django() -> None:
    memory.share_one_heap()
    memory.skip_unused_imports()
    try:
        django.setup()
    except ImproperlyConfigured as why:
        fail(str(why), FAILED)
    plugin_builds()  # now, while the plug-ins' files are still those that are loaded


def _choose_plugins() -> None:
    """Settles which package has each id, before anything is served, and names those left out."""
    from cardpit_arena.catalog.services import keep_owners

    _when_database_is_up(keep_owners)
    close_db_connection()
    plugin_builds()  # of any that has just been given its id
    for fault in catalog.plugin_faults():
        log.error("A plug-in is left out: %s", fault)


def _record_new_plugins() -> None:
    from cardpit_arena.catalog.services import record_new

    with suppress(DatabaseError):  # the scheduler records them too
        record_new()
    close_db_connection()


def _migrate() -> None:
    if is_read_only():  # with nothing to migrate, a standby would pass
        raise OperationalError("It is read-only, as a standby is. Check DATABASE_URL.")
    call_command("migrate", verbosity=0, skip_checks=True)


def _migrate_when_possible() -> None:
    _when_database_is_up(_migrate)
    limit_idle_transactions(IDLE_TRANSACTION_SECONDS)


def _when_database_is_up(action: Callable[[], object]) -> None:
    """Waits for the database, since services start in any order."""
    while True:
        try:
            action()
            return
        except DATABASE_DOWN as error:
            log.warning("Waiting for the database. %s", describe(error))
            close_db_connection()
            time.sleep(RETRY_SECONDS)


def _allow_own_host_names(host: str) -> None:
    configured = environment.text("CARDPIT_ALLOWED_HOSTS") or environment.text("CARDPIT_SITE_URL")
    if not configured and host not in ("127.0.0.1", "::1", "localhost"):
        os.environ["CARDPIT_ALLOWED_HOSTS"] = ",".join(web_server.own_names(host))


def _usable_workers(workers: int | None) -> int:
    """How many workers to start: none where uploads cannot be run safely."""
    from cardpit_workers.broker import core_count
    from cardpit_workers.worker import service

    if workers == 0:
        return 0
    if settings.TRUST_BOTS:
        err.print("Uploads run with no sandbox, and with all this user's rights.", style="yellow")
    if problem := service.prepare():
        err.print(f"{problem}\nUntil then, uploads wait and no match is played.", style="red")
        return 0
    return workers or core_count()
