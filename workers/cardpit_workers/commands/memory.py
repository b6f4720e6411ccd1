"""Keeps a service's process small, since it runs for months and is idle for most of them."""

import ctypes
import sys
from importlib import import_module

M_ARENA_MAX = -8
# Django REST framework imports these if they are installed, for features that the arena never uses.
# The first brings PostgreSQL's driver into an arena on SQLite.
UNUSED_BY_REST_FRAMEWORK = "django.contrib.postgres", "requests"


def share_one_heap() -> None:
    """Call it before threads start. glibc would give each a heap, whose end it never trims.

    Python's threads take turns, so they gain little from heaps of their own.
    """
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(M_ARENA_MAX, 1)


def release_free() -> None:
    """glibc keeps what is freed in the middle of its heaps, so a process would stay at its peak."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def skip_unused_imports() -> None:
    """Call it before Django is set up. Other code can still import what is skipped."""
    skipped = [name for name in UNUSED_BY_REST_FRAMEWORK if name not in sys.modules]
    sys.modules.update(dict.fromkeys(skipped))  # type: ignore[arg-type]  # None fails an import
    try:
        import_module("rest_framework.compat")
    finally:
        for name in skipped:
            del sys.modules[name]
