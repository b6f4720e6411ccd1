"""The database's time of day, for a process whose own clock may be wrong."""

import time
from datetime import UTC, datetime

from django.db import connection
from django.utils import timezone


class DatabaseClock:
    """Runs on the monotonic clock between readings, so setting the host's does not move it."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._in_use = False

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.monotonic() + self._offset, UTC)

    def take_over(self) -> None:
        """Becomes `timezone.now` in this process, and so the time of all that it stores or signs.

        Replacing that one function also covers `auto_now_add`. It misses a reference taken earlier,
        as a field's `default=timezone.now` is, so a worker must give such a field its value.
        """
        if connection.vendor == "postgresql":  # SQLite has only this host's clock
            self._read()
            self._in_use, timezone.now = True, self.now

    def correct(self) -> None:
        """Follows any drift, or a pause of the whole machine. It needs `take_over`."""
        if self._in_use:
            self._read()

    def _read(self) -> None:
        asked = time.monotonic()
        with connection.cursor() as cursor:
            cursor.execute("SELECT clock_timestamp()")
            read = cursor.fetchone()[0].timestamp()
        # The reading was taken at some moment since `asked`. Moving only as far as that proves
        # necessary keeps a slow answer from spoiling a good offset.
        self._offset = min(max(self._offset, read - time.monotonic()), read - asked)


database_clock = DatabaseClock()
