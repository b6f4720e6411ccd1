"""Tells a part that is down, which time will mend, from a bug, which it will not."""

import errno

from django.db import InterfaceError, InternalError, OperationalError

# PostgreSQL reports a session that it has ended for idling, or a standby, as an InternalError.
DATABASE_DOWN = (OperationalError, InterfaceError, InternalError)
# By package, since S3 is an extra that may not be installed.
CLIENTS = ("boto3", "botocore", "s3transfer", "kombu", "redis")
HOST_TROUBLE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.ESTALE, errno.ENOTCONN),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.EACCES),
}


class StoreDown(OSError):
    """The file store's folder takes no files, whatever the reason."""


def is_outage(error: BaseException) -> bool:
    return (
        isinstance(error, (*DATABASE_DOWN, StoreDown, ConnectionError, TimeoutError, MemoryError))
        or (isinstance(error, OSError) and error.errno in HOST_TROUBLE)
        or type(error).__module__.partition(".")[0] in CLIENTS
    )


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".strip()
