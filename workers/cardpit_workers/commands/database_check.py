"""The doctor's check of the database. It connects as the services do, and changes nothing."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from typing import Literal, NamedTuple

from django.apps import apps
from django.db import Error, ProgrammingError, connection

from cardpit_arena.common.database import close_db_connection, is_migrated, is_read_only
from cardpit_arena.common.outages import describe
from cardpit_arena.maintenance import tables
from cardpit_workers.worker.service import IDLE_TRANSACTION_SECONDS

Problem = tuple[Literal["warning", "failed"], str]

# What to do about an error whose message has these words.
ADVICE = {
    "certificate": "Use a host name that the server's certificate lists. "
    "For a CA of your own, add &sslrootcert=/path/to/ca.pem to DATABASE_URL.",
    "statement pooling": "Set the pooler's pool_mode to transaction or session.",
    "startup parameter": "A pooler refuses that parameter. Take it out of DATABASE_URL, "
    "or unset PGOPTIONS.",
    "too many": "Allow more connections.",
    "authentication failed": "Correct the user and the password in DATABASE_URL.",
    "No host takes writes": "Start the primary, or promote the standby. A pooler that answers no "
    "query has lost its server, or has no connection left.",
    "server login has been failing": "The pooler cannot reach its server. Start that, or point "
    "the pooler at the primary.",
    "read-only": "Name the primary in DATABASE_URL, or promote this standby.",
    "permission denied": "Make the user in DATABASE_URL the owner of the database and its tables.",
}
FORBIDDEN_TABLE = """
SELECT min(name) FROM unnest(%s::text[]) AS name, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) op
WHERE NOT has_table_privilege(to_regclass(name), op)
"""
FOREIGN_TABLE = """
SELECT min(name) FROM unnest(%s::text[]) AS name JOIN pg_class ON oid = to_regclass(name)
WHERE NOT pg_has_role(relowner, 'USAGE')
"""
# A user without pg_monitor sees each standby's row, but not its state.
LACKS_STANDBY = """
SELECT current_setting('synchronous_standby_names') <> ''
AND current_setting('synchronous_commit') NOT IN ('off', 'local')
AND NOT EXISTS (
    SELECT FROM pg_stat_replication WHERE coalesce(sync_state, 'sync') IN ('sync', 'quorum')
)
"""


class DatabaseReport(NamedTuple):
    status: Literal["ok", "warning", "failed"]
    detail: str
    has_tables: bool = False
    """Whether other checks can query it."""


def check_database() -> DatabaseReport:
    config = connection.settings_dict
    where = f"{connection.display_name}, {config['NAME']}"
    if config["HOST"]:
        where += f" on {_hosts()}"
    try:
        if problem := _unusable():
            return DatabaseReport("failed", f"{where}, cannot be used. {problem}")
        if later := tables.unknown(tables.applied()):
            detail = f"A later release has migrated it ({later[0]}). Upgrade."
            return DatabaseReport("failed", detail)
        current = is_migrated()
        if "," in config["HOST"]:
            connection.ensure_connection()
            reached = connection.connection.info
            where += f" (the primary is {reached.host}:{reached.port})"
        problems = list(_postgresql_problems(current)) if connection.vendor == "postgresql" else []
    except Error as error:
        close_db_connection()
        detail = f"{where}, cannot be used. {describe(error)}\n{_advice(error)}"
        return DatabaseReport("failed", detail)
    if not current:
        where += ", lacks this release's tables. "
        where += "Starting the arena makes them, as does `cardpit manage migrate`."
    detail = "\n".join([where, *(text for _, text in problems)])
    if any(status == "failed" for status, _ in problems):
        return DatabaseReport("failed", detail)
    return DatabaseReport("ok" if current and not problems else "warning", detail, current)


def _hosts() -> str:
    config = connection.settings_dict
    pairs = zip_longest(config["HOST"].split(","), str(config["PORT"] or "").split(","))
    return ", ".join(f"{host}:{port}" if port else host for host, port in pairs)


def _advice(error: Error) -> str:
    if connection.vendor == "sqlite":
        return "Check its permissions and its disk, or restore a backup."
    known = (advice for words, advice in ADVICE.items() if words in str(error))
    return next(known, "Start its server, or correct DATABASE_URL.")


def _unusable() -> str | None:
    """What rules this database out, whatever is in it."""
    if connection.vendor == "sqlite":
        file = connection.settings_dict["NAME"]
        connection.ensure_connection()
        return None if os.access(file, os.W_OK) else "It is read-only. Check its permissions."

    from cardpit_workers.commands import connection_check  # psycopg is an extra

    if problem := connection_check.none_free():
        return problem
    if is_read_only():
        return f"It is read-only, as a standby is.\n{ADVICE['read-only']}"
    if tables.run(LACKS_STANDBY):
        cure = "Start the standby, or empty synchronous_standby_names."
        return f"Every commit waits for a synchronous standby, and none is connected.\n{cure}"
    if (encoding := tables.run("SHOW server_encoding")) != "UTF8":
        return f"Its encoding is {encoding}.\nCreate it with ENCODING 'UTF8'."
    if (level := tables.run("SHOW transaction_isolation")) != "read committed":
        return f"Its transactions are {level}.\nReset its default_transaction_isolation."
    return None


def _postgresql_problems(current: bool) -> Iterator[Problem]:
    from cardpit_workers.commands import connection_check

    ours = [model._meta.db_table for model in apps.get_models(include_auto_created=True)]
    cure = ADVICE["permission denied"]
    if table := tables.run(FORBIDDEN_TABLE, ours):
        yield "failed", f"Its user may not read and write {table}. {cure}"
        return
    table = tables.run(FOREIGN_TABLE, ours)
    if lacks := "create tables" if not _may_create_tables() else table and f"alter {table}":
        if current:
            yield "warning", f"Its user may not {lacks}, so the next upgrade will fail. {cure}"
        else:
            yield "failed", f"Its user may not {lacks}. {cure}"
    yield from connection_check.shortages(has_tables=current)


def _may_create_tables() -> bool:
    """Tries it in a transaction like a worker's, which a pooler in statement mode refuses."""
    close_db_connection()
    with closing(connection.copy()) as trial:
        trial.settings_dict["IDLE_TRANSACTION_SECONDS"] = IDLE_TRANSACTION_SECONDS
        trial.set_autocommit(False)
        try:
            with trial.cursor() as cursor:
                cursor.execute(f"CREATE TABLE doctor_{secrets.token_hex(8)} ()")
        except ProgrammingError:
            return False
        finally:
            trial.rollback()
    return True
