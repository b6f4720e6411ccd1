"""Health checks. Each returns what is wrong and what to do about it, or None."""

import secrets
import shutil
import tempfile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.database import close_db_connection, is_migrated, is_read_only
from cardpit_arena.common.outages import describe, is_outage

MIN_SCRATCH_BYTES = 128 * 2**20  # for a match's bots, unpacked, and its record
UPLOADS_TO_CHECK = 10


def database_problem() -> str | None:
    try:
        if is_read_only():
            return "The database is read-only, as a standby is. Check DATABASE_URL."
        if is_migrated():
            return None
    except Error as error:
        close_db_connection()
        return f"The database does not answer. Check DATABASE_URL. {describe(error)}"
    return (
        "The database lacks this release's tables. "
        "Start `cardpit web` or `cardpit scheduler`, or run `cardpit manage migrate`."
    )


def store_problem() -> str | None:
    """Checks that the store has the latest uploads and can be written. Needs the database."""
    uploads = BotVersion.objects.exclude(file="").order_by("-pk").values_list("file", flat=True)
    latest = list(uploads[:UPLOADS_TO_CHECK])
    try:
        # A folder that is not mounted, or the wrong bucket, would take records and lose them.
        if latest and not any(map(default_storage.exists, latest)):
            return (
                "The file store has none of the latest uploads. "
                "Give every process the same CARDPIT_FILE_STORE."
            )
        probe = default_storage.save(f"probes/{secrets.token_hex(8)}", ContentFile(bytes(2**16)))
        default_storage.delete(probe)
    except Exception as error:
        if not (is_outage(error) or isinstance(error, OSError)):
            raise
        return f"The file store takes no files. Check CARDPIT_FILE_STORE. {describe(error)}"
    return None


def scratch_problem() -> str | None:
    try:
        folder = tempfile.gettempdir()
        if shutil.disk_usage(folder).free >= MIN_SCRATCH_BYTES:
            return None
    except OSError as error:
        return f"There is no temporary folder. Set TMPDIR. {describe(error)}"
    return f"{folder} has under {MIN_SCRATCH_BYTES // 2**20} MB free. Make room, or set TMPDIR."
