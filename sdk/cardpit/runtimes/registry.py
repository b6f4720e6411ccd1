"""The list of runtimes, and which of them a file belongs to."""

from collections.abc import Iterable

from cardpit.runtimes.base import Runtime
from cardpit.runtimes.java import Java
from cardpit.runtimes.native import Native
from cardpit.runtimes.node import Node
from cardpit.runtimes.python import Python

DEFAULT_RUNTIME: Runtime = Python()
"""Assumed when nothing about a bot says otherwise."""
NO_SUFFIX_RUNTIME: Runtime = Native()
"""For a file that has no other runtime's suffix."""

# If a bot's files would suit several runtimes, the earlier one wins.
REGISTRY: dict[str, Runtime] = {
    runtime.name: runtime for runtime in (DEFAULT_RUNTIME, Node(), Java(), NO_SUFFIX_RUNTIME)
}


def runtime_by_suffix(path: str) -> Runtime | None:
    return next((runtime for runtime in REGISTRY.values() if runtime.has_suffix(path)), None)


def runtime_for(path: str) -> Runtime:
    """The runtime that would start this file, going by its name."""
    return runtime_by_suffix(path) or NO_SUFFIX_RUNTIME


def files_for(runtime: Runtime, paths: Iterable[str]) -> list[str]:
    """The bot's own files that could be an entry in this runtime, going by their names."""
    return [path for path in paths if runtime_for(path) is runtime and not is_dependency(path)]


def is_dependency(path: str) -> bool:
    """Whether any runtime's package manager installed this file."""
    return any(runtime.is_dependency(path) for runtime in REGISTRY.values())
