"""A worker's four connections to PostgreSQL, whatever its slots."""

from cardpit_arena.common.connection_pool import ConnectionPool

FOR_MATCHES = ConnectionPool(3)
# Apart, since the others may all be waiting for a ledger's lock.
FOR_LEASES_AND_HEARTBEAT = ConnectionPool(1)
PER_WORKER = FOR_MATCHES.size + FOR_LEASES_AND_HEARTBEAT.size
