"""The file store as an S3 bucket. Users get files through the site, so the bucket stays private."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage

CLIENT_CONFIG = Config(
    # boto's default timeouts and retries add up to five minutes, too long to hold a match.
    connect_timeout=5,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 3},
    # Many servers that speak S3 lack Amazon's newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


class S3Store(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(client_config=CLIENT_CONFIG, file_overwrite=True, **options)
