"""Tells an outage, which is worth a retry, from a bug, which is not."""

import errno

from django.db import InterfaceError, InternalError, OperationalError

# PostgreSQL reports a session that it has ended for idling, or a standby, as an InternalError.
DATABASE_DOWN = (OperationalError, InterfaceError, InternalError)
# Any error from these counts. They are listed by name, since S3 is an extra.
CLIENT_PACKAGES = ("boto3", "botocore", "s3transfer", "kombu", "redis")
# The machine is short of disk, memory or descriptors, or has lost a mount.
HOST_ERRNOS = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.ESTALE, errno.ENOTCONN),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.EACCES),
}


class SchedulerStopped(OperationalError):
    """This scheduler is exiting, or no longer leads. Its work ends as it would in an outage."""


class StoreDown(OSError):
    """A file could not be written to the file store's folder."""


def is_outage(error: BaseException) -> bool:
    """Whether the error means that the database, store, broker or machine is unavailable."""
    return (
        isinstance(error, (*DATABASE_DOWN, StoreDown, ConnectionError, TimeoutError, MemoryError))
        or (isinstance(error, OSError) and error.errno in HOST_ERRNOS)
        or type(error).__module__.partition(".")[0] in CLIENT_PACKAGES
    )


def is_store_silent(error: BaseException) -> bool:
    """Whether S3 gave no answer at all, though boto tried several times."""
    return any(
        kind.__module__ == "botocore.exceptions"
        and kind.__name__ in ("ConnectionError", "HTTPClientError")
        for kind in type(error).__mro__
    )


def describe(error: BaseException) -> str:
    """The error's type and message, for a log or an operator."""
    return f"{type(error).__name__}: {error}".strip()
