"""Log lines, as text or as JSON. Whatever is logged during a match names that match."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

_context: ContextVar[Mapping[str, object]] = ContextVar("log_context", default=MappingProxyType({}))


@contextmanager
def log_context(**fields: object) -> Iterator[None]:
    """Adds these fields to every line that this thread logs within the block."""
    token = _context.set({**_context.get(), **fields})
    try:
        yield
    finally:
        _context.reset(token)


def shorten_disallowed_host(record: logging.LogRecord) -> bool:
    """A filter. Django's line has a traceback, and names a setting that operators do not have."""
    record.msg = record.getMessage().replace(" ALLOWED_HOSTS", " CARDPIT_ALLOWED_HOSTS")
    record.args = record.exc_info = None
    record.levelno, record.levelname = logging.WARNING, "WARNING"
    return logging.getLogger().isEnabledFor(logging.WARNING)


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        fields = "".join(f" {name}={value}" for name, value in _context.get().items())
        head = f"{self.formatTime(record)} {record.levelname} {record.name}{fields}"
        # Indented, so that no text from a bot or a user can pass for a line of its own.
        return f"{head}: " + "\n    ".join(record.message.splitlines())


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_context.get(),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
