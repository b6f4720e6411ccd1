"""Finds the primary among the hosts of DATABASE_URL, by asking each with a query.

libpq's `target_session_attrs` believes what it is told at login. A pooler lets clients log in when
its server is dead, and goes on calling a server a standby after it has been promoted.
"""

import select
from collections.abc import Callable
from time import monotonic
from typing import Any

from psycopg import Connection, OperationalError, pq
from psycopg.conninfo import conninfo_attempts, timeout_from_conninfo

Params = dict[str, Any]

_last_primary: dict[str, str] = {}  # by the list of hosts


def connect_to_primary(
    connect: Callable[[Params], Connection[Any]], params: Params
) -> Connection[Any]:
    """Connects to a host that takes writes, and tries first the one that last did."""
    hosts = params.get("host", "")
    if "," not in hosts or params.get("target_session_attrs") not in ("read-write", "primary"):
        return connect(params)
    attempts = conninfo_attempts(params | {"target_session_attrs": "any"})
    attempts.sort(key=lambda attempt: _address(attempt) != _last_primary.get(hosts))
    refusals = []
    for attempt in attempts:
        try:
            connection = _if_writable(connect(attempt), timeout_from_conninfo(attempt))
        except OperationalError as error:
            refusals.append(f"{_address(attempt)}: {str(error).strip()}")
        else:
            _last_primary[hosts] = _address(attempt)
            return connection
    raise OperationalError("\n".join(["No host takes writes.", *refusals]))


def first_value(client: Connection[Any], query: str, seconds: float) -> bytes:
    """Raises OperationalError if the query fails or waits. psycopg has no timeout of its own."""
    libpq, deadline, value = client.pgconn, monotonic() + seconds, None
    poller = select.poll()
    poller.register(libpq.socket, select.POLLIN)
    libpq.send_query(query.encode())
    while True:
        while libpq.is_busy():
            if not poller.poll(max(deadline - monotonic(), 0) * 1000):
                raise OperationalError(f"no answer to a query in {seconds:g} s")
            libpq.consume_input()
        if (result := libpq.get_result()) is None:
            return value or b""
        if result.status == pq.ExecStatus.FATAL_ERROR:
            raise OperationalError(result.get_error_message())
        value = result.get_value(0, 0) if result.ntuples else None


def _if_writable(connection: Connection[Any], seconds: float) -> Connection[Any]:
    try:
        if first_value(connection, "SHOW transaction_read_only", seconds) != b"off":
            raise OperationalError("it is read-only, as a standby is")
    except BaseException:
        connection.close()
        raise
    return connection


def _address(attempt: Params) -> str:
    return f"{attempt.get('host')}:{attempt.get('port') or 5432}"
