"""The checks of `cardpit doctor`. Django must be set up before this is imported."""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from kombu import Connection

from cardpit.release import plugin_builds
from cardpit_arena.catalog.models import PluginGame
from cardpit_arena.catalog.services import keep_owners, unversioned_change
from cardpit_arena.common import environment
from cardpit_arena.common.outages import describe
from cardpit_arena.monitoring import checks
from cardpit_arena.operations.models import Worker
from cardpit_arena.operations.stalled_games import unplayed_games
from cardpit_engine import catalog
from cardpit_workers import presence
from cardpit_workers.broker import app
from cardpit_workers.commands.database_check import DatabaseReport, check_database
from cardpit_workers.commands.startup import secret_key_problem
from cardpit_workers.worker import bot_packages
from cardpit_workers.worker.selftest import (
    check_runtimes,
    import_problem,
    sandbox_problem,
    why_not_forking,
)

BROKER_SECONDS = 30


class Finding(NamedTuple):
    """A check's result. A warning is for what may be intended, such as an arena not yet started."""

    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str


def run_checks(names: Collection[str]) -> Iterator[tuple[str, Finding]]:
    doctor = Doctor()
    for name in names:
        try:
            yield name, getattr(doctor, name)
        except Exception as error:  # one check that crashes must not stop the others
            yield name, Finding("failed", f"The check itself broke down. {describe(error)}")


class Doctor:
    """Each check is a cached property, so that one can depend on another without rerunning it."""

    @cached_property
    def _database(self) -> DatabaseReport:
        return check_database()

    @cached_property
    def _leader(self) -> str | None:
        return presence.leading_scheduler() if self._database.has_tables else None

    @cached_property
    def database(self) -> Finding:
        return Finding(self._database.status, self._database.detail)

    @cached_property
    def broker(self) -> Finding:
        if not settings.REDIS_URL:
            return _without_redis(self._leader)
        broker: Connection = app.connection_for_write()
        try:
            with broker:
                broker.ensure_connection(max_retries=0)
                _test_broker(broker)
        except Exception as error:
            advice = "Start Redis, or correct REDIS_URL and its password."
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                advice = (
                    "Use a host name that Redis's certificate lists. "
                    "For a CA of your own, add ?ssl_ca_certs=/path/to/ca.pem to REDIS_URL."
                )
            if re.search("CROSSSLOT|MOVED|ClusterCrossSlot|same slot|cluster mode", repr(error)):
                advice = "Celery cannot use Redis in cluster mode. Use one that has it turned off."
            return Finding("failed", f"Redis takes no messages. {describe(error)}\n{advice}")
        where = f"Redis on {broker.host}"
        if self._leader and presence.stay_absent([self._leader]):
            return Finding("failed", f"{where}. {presence.OTHER_BROKER}")
        return Finding("ok", where)

    @cached_property
    def store(self) -> Finding:
        where = environment.text("CARDPIT_FILE_STORE", str(settings.MEDIA_ROOT))
        named = environment.text("CARDPIT_FILE_STORE")
        try:
            is_new = named and "://" not in named and not Path(settings.MEDIA_ROOT).exists()
            _test_store()
        except Exception as error:
            advice = "Check CARDPIT_FILE_STORE, and that we may list, read, write and delete there."
            return Finding("failed", f"{where} cannot be used. {describe(error)}\n{advice}")
        if problem := self._database.has_tables and checks.store_problem():
            return Finding("failed", problem)
        if is_new:
            advice = "If it should have, check CARDPIT_FILE_STORE and the mount."
            return Finding("warning", f"{where} did not exist, and has been made. {advice}")
        return Finding("ok", where)

    @cached_property
    def scratch(self) -> Finding:
        problem = checks.scratch_problem()
        return Finding("failed", problem) if problem else Finding("ok", "There is room for bots.")

    @cached_property
    def sandbox(self) -> Finding:
        if settings.TRUST_BOTS:
            advice = "Unset CARDPIT_TRUST_BOTS, unless you trust everyone who can upload."
            return Finding("warning", f"Uploads run with no sandbox. {advice}")
        if problem := sandbox_problem(settings.DATA_DIR):
            return Finding("failed", problem)
        passed = "A probe played in it, and could not get out."
        if reason := why_not_forking(settings.DATA_DIR, settings.BOT_PACKAGES):
            slower = f"But Python bots start afresh, which is slower than forking them: {reason}"
            return Finding("warning", f"{passed}\n{slower}\nSee docs/sandbox.md.")
        return Finding("ok", f"{passed} Python bots are forked.")

    @cached_property
    def runtimes(self) -> Finding:
        if self.sandbox.status == "failed":
            return Finding("skipped", "It needs the sandbox.")
        versions, problems = check_runtimes(settings.DATA_DIR, trust_bots=settings.TRUST_BOTS)
        lines = [", ".join(f"{name} {version}" for name, version in versions.items())]
        lines += [
            f"{name} is installed, but does not start. {why}" for name, why in problems.items()
        ]
        if problems:
            lines.append("Reinstall it where every user can read it, and let TMPDIR run programs.")
        return Finding("warning" if problems else "ok", "\n".join(lines).strip())

    @cached_property
    def packages(self) -> Finding:
        folder, memory = settings.BOT_PACKAGES, settings.BOT_MEMORY_BYTES
        if problem := bot_packages.folder_problem(folder):
            return Finding("failed", problem)
        names = bot_packages.added_names(folder) if folder else []
        summary = f"Bots have {memory >> 20} MB, and {', '.join(sorted({'numpy', *names}))}."
        if not folder or settings.TRUST_BOTS:
            return Finding("ok", summary)
        if self.sandbox.status == "failed":
            return Finding("skipped", "It needs the sandbox.")
        if problem := sandbox_problem(settings.DATA_DIR, folder):
            return Finding("failed", problem)
        lines = [
            f"A bot cannot import {name}. {problem}"
            for name in names
            if (problem := import_problem(name, settings.DATA_DIR, folder, memory))
        ]
        return Finding("warning" if lines else "ok", "\n".join([summary, *lines]))

    @cached_property
    def games(self) -> Finding:
        if self.database.status != "failed":
            keep_owners()
        ours, builds = catalog.plugins(), plugin_builds()
        lines = [f"{len(catalog.built_in_pages())} are built in."]
        lines += [
            f"{game} {builds[game]} is from {one.distribution} {one.version}."
            for game, one in ours.items()
        ]
        faults = [f"Left out: {fault}" for fault in catalog.plugin_faults()]
        if faults:
            faults.append("Mend or uninstall that package. The other games are not affected.")
        differences = []
        for game in PluginGame.objects.order_by("pk") if self._database.has_tables else ():
            if change := unversioned_change(game, builds.get(game.pk, game.build)):
                differences.append(change)
            if game.installed and builds.get(game.pk) != game.build:
                differences.append(
                    f"The arena plays {game} {game.build}, from {game.package}, which is not "
                    "installed here. Give every machine the same plug-ins, and restart all."
                )
            elif not game.installed and game.pk in ours:
                differences.append(f"The scheduler lacks {game}. Install it there, and restart it.")
            elif not game.installed:
                lines.append(f"{game} was removed. Installing {game.package} resumes it.")
        detail = "\n".join(lines + differences + faults)
        return Finding("failed" if faults else "warning" if differences else "ok", detail)

    @cached_property
    def web(self) -> Finding:
        if not (problem := secret_key_problem()):
            return Finding("ok", "It has a secret key.")
        unset = not environment.text("CARDPIT_SECRET_KEY")
        if not settings.REDIS_URL and (connection.vendor == "sqlite" or _is_embedded(self._leader)):
            return Finding("ok", "In the arena's own process, under `cardpit up`.")
        if unset and self._leader and not environment.site():
            # A running cluster keeps the key from its scheduler and its workers.
            return Finding(
                "skipped",
                "These are not a web process's settings: `cardpit web` needs CARDPIT_SECRET_KEY.",
            )
        return Finding("warning", f"`cardpit web` would not start with these settings: {problem}.")

    @cached_property
    def scheduler(self) -> Finding:
        if not self._database.has_tables:
            return Finding("skipped", "It needs the database.")
        if self._leader:
            return Finding("ok", "One is the leader.")
        return Finding("warning", f"None is running. {_how_to_start('scheduler')}")

    @cached_property
    def workers(self) -> Finding:
        if not self._database.has_tables:
            return Finding("skipped", "It needs the database.")
        live = Worker.objects.live().order_by("name")
        unplayed = unplayed_games(live)
        lines = [
            " ".join(filter(None, [f"{one} is {one.state}.", one.problem, *unplayed[one]]))
            for one in live
        ]
        states = {worker.state for worker in live}
        if "ready" not in states:
            lines.append(f"None is ready. {_how_to_start('worker')}")
        names = [worker.name for worker in live]
        comparable = names and settings.REDIS_URL and self.broker.status == "ok"
        if elsewhere := presence.stay_absent(names) if comparable else []:
            lines += [
                f"{name} is not on this broker. Check its REDIS_URL, and that it can reach Redis."
                for name in elsewhere
            ]
            return Finding("failed" if elsewhere == names else "warning", "\n".join(lines))
        healthy = "ready" in states and "unfit" not in states and not any(unplayed.values())
        return Finding("ok" if healthy else "warning", "\n".join(lines))


def _is_embedded(scheduler: str | None) -> bool:
    """Whether that is the scheduler of a `cardpit up` with no Redis."""
    return scheduler is not None and not scheduler.startswith(presence.ON_REDIS)


def _without_redis(scheduler: str | None) -> Finding:
    if scheduler and not _is_embedded(scheduler):
        return Finding("failed", "The scheduler uses Redis, but REDIS_URL is not set here. Set it.")
    if scheduler or connection.vendor == "sqlite":
        return Finding("ok", "In the arena's own process, since REDIS_URL is not set.")
    return Finding(
        "warning",
        "REDIS_URL is not set, so only `cardpit up` can run with these settings. "
        "`cardpit scheduler` and `cardpit worker` need it.",
    )


def _how_to_start(service: str) -> str:
    if settings.REDIS_URL:
        return f"Start `cardpit {service}`, or `cardpit up`."
    return f"Start `cardpit up`, or set REDIS_URL and start `cardpit {service}`."


def _test_broker(broker: Connection) -> None:
    """Sends and receives a message, as a scheduler and a worker do.

    A replica, a server out of memory, one in cluster mode and a user with too few rights all
    answer simpler commands.
    """
    with broker.SimpleBuffer(f"cardpit-doctor-{secrets.token_hex(8)}") as queue:
        try:
            queue.put("probe")
            queue.get(timeout=BROKER_SECONDS)
        finally:
            with suppress(Exception):  # which would hide the first error
                queue.queue.delete()


def _test_store() -> None:
    """Writes, reads, lists and deletes a file, since a bucket's policy may allow only some."""
    name = secrets.token_hex(8)
    probe = default_storage.save(f"probes/{name}", ContentFile(name.encode()))
    try:
        with default_storage.open(probe, "rb") as file:
            if file.read() != name.encode() or name not in default_storage.listdir("probes")[1]:
                raise OSError("a file that was just written did not come back")
    finally:
        default_storage.delete(probe)
