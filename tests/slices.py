"""Chooses the part of a large matrix that a run without `--all` takes.

The commit's hash is the seed, so that a run can be repeated and each commit tries another part.
"""

import os
import subprocess
from functools import cache
from pathlib import Path
from random import Random

VARIABLE = "CARDPIT_TEST_SLICE"


@cache
def name():
    """The slice's name: the variable's value, else the commit's hash, else "0"."""
    return os.environ.get(VARIABLE) or _commit_hash() or "0"


def choose(items, count, key):
    """This slice's `count` of the items, or all if there are fewer. Each key has its own draw."""
    return Random(f"{name()}/{key}").sample(items, min(count, len(items)))


def _commit_hash():
    try:
        done = subprocess.run(
            ["git", "rev-parse", "HEAD"], cwd=Path(__file__).parent, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.decode()[:10]
