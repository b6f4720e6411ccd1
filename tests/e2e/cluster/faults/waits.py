"""Waiting for a condition. The limit only stops a broken run from hanging."""

import time

LIMIT_SECONDS = 420  # longer than the longest delay before a match's next attempt


def until(what, condition, pause=0.25):
    """Polls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + LIMIT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting until {what}"
        time.sleep(pause)
    return value
