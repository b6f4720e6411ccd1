"""The file store as an S3 bucket. Users get files through the site, so the bucket stays private."""

import io
import os
from typing import TYPE_CHECKING, Any

from botocore.auth import AUTH_TYPE_MAPS, SIGV4_TIMESTAMP, S3SigV4Auth
from botocore.config import Config
from botocore.exceptions import BotoCoreError
from django.core.files import File
from django.utils import timezone
from storages.backends.s3 import S3Storage

# Only Django's stubs make this class generic.
if TYPE_CHECKING:
    BinaryFile = File[bytes]
else:
    BinaryFile = File

CLIENT_CONFIG = Config(
    # boto's default timeouts and retries add up to five minutes, too long to hold a match.
    # With these, a request to a store that has gone silent fails within 20 s.
    connect_timeout=3,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 3},
    # Many servers that speak S3 lack Amazon's newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class ArenaTimeSigner(S3SigV4Auth):  # type: ignore[misc]
    """Signs with `timezone.now`, which on a worker is the database's time.

    S3 refuses a signature that is 15 minutes off, and boto has no setting for its clock.
    """

    def _modify_request_before_signing(self, request: Any) -> None:
        request.context["timestamp"] = timezone.now().strftime(SIGV4_TIMESTAMP)
        super()._modify_request_before_signing(request)


AUTH_TYPE_MAPS["s3v4"] = ArenaTimeSigner


class S3Store(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(client_config=CLIENT_CONFIG, file_overwrite=True, **options)

    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        return StreamedFile(file.obj, name) if mode == "rb" else file


class StreamedFile(BinaryFile):
    """An object that is fetched as it is read. django-storages would load all of it into memory."""

    def __init__(self, obj: Any, name: str) -> None:
        super().__init__(io.BufferedReader(_ObjectReader(obj)), name)
        self.obj, self.size = obj, obj.content_length


class _ObjectReader(io.RawIOBase):
    """Reads through one request, which asks for everything from the current position on."""

    def __init__(self, obj: Any) -> None:
        self._obj, self._size, self._position = obj, int(obj.content_length), 0
        self._body: Any = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        if base + offset != self._position:
            self._end_request()
            self._position = base + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        data = self._read_more(len(buffer)) or self._read_from_new_request(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._end_request()
        super().close()

    def _read_more(self, size: int) -> bytes:
        """Empty if no request is open. A server hangs up on one whose reader is slow."""
        try:
            return bytes(self._body.read(size)) if self._body else b""
        except BotoCoreError:
            return b""

    def _read_from_new_request(self, size: int) -> bytes:
        self._end_request()
        self._body = self._obj.get(Range=f"bytes={self._position}-{self._size - 1}")["Body"]
        return bytes(self._body.read(size))

    def _end_request(self) -> None:
        if self._body:
            self._body.close()
        self._body = None
