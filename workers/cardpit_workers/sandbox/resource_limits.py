"""The limits that the kernel itself holds a bot to."""

import resource
from typing import NamedTuple

from cardpit.runtimes.base import Runtime
from cardpit.runtimes.limits import OPEN_FILES, THREADS, Limits

ADDRESS_SPACE = 2**40  # runtimes reserve far more than they use: 10 GB for a WebAssembly memory


class ResourceLimit(NamedTuple):
    option: str
    """Its name for prlimit(1)."""
    number: int
    most: int


def resource_limits(runtime: Runtime, limits: Limits) -> list[ResourceLimit]:
    """The referee polls resident memory. The data limit stops a bot between two polls."""
    return [
        ResourceLimit("data", resource.RLIMIT_DATA, runtime.data_limit(limits)),
        ResourceLimit("as", resource.RLIMIT_AS, ADDRESS_SPACE),
        ResourceLimit("nproc", resource.RLIMIT_NPROC, THREADS),
        ResourceLimit("nofile", resource.RLIMIT_NOFILE, OPEN_FILES),
        ResourceLimit("core", resource.RLIMIT_CORE, 0),
    ]
