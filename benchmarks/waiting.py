"""A wait that ends with an error, so that a stalled arena cannot hang a benchmark."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
LONGEST_SECONDS = 3600


def poll(ask: Callable[[], T], every: float) -> T:
    """Asks until the answer is true, and returns it."""
    deadline = time.monotonic() + LONGEST_SECONDS
    while not (answer := ask()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"the arena did not get there in {LONGEST_SECONDS} s")
        time.sleep(every)
    return answer
