"""Runs faults side by side, as long as they hit different parts."""

import time
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from tests.e2e.cluster.faults.kinds import FAULTS
from tests.e2e.cluster.faults.waits import until

SERVE_THE_API = {"web", "database", "network"}
BROKEN_CONNECTION_SECONDS = 12  # after which keepalives have found it


class Injected(NamedTuple):
    name: str
    parts: frozenset
    began: float
    ended: float


def plan(count, rng):
    """Faults and their severity, in rounds of one of each kind. The first round is all severe."""
    planned = []
    while len(planned) < count:
        severe = len(planned) // len(FAULTS) % 3 == 0
        planned += [(fault, severe) for fault in rng.sample(list(FAULTS), len(FAULTS))]
    return planned[:count]


class Injection:
    """Starts each planned fault once its parts are free, and none a round ahead of its turn."""

    def __init__(self, cluster, planned):
        self._cluster, self._waiting, self._total = cluster, list(planned), len(planned)
        self._free_workers, self._taken = list(cluster.workers), set()
        self._ended, self._began = SimpleQueue(), time.time()
        self.done = []

    @property
    def is_over(self):
        return len(self.done) == self._total

    def step(self):
        """Starts what can start, and waits a second for a fault to end. Raises its error."""
        for fault, severe in self._waiting[: len(FAULTS)]:
            parts = FAULTS[fault]
            if self._taken.isdisjoint(parts) and ("worker" not in parts or self._free_workers):
                self._waiting.remove((fault, severe))
                self._taken |= parts - {"worker"}
                workers = [self._free_workers.pop(0)] if "worker" in parts else []
                Thread(target=self._inject, args=[fault, severe, workers], daemon=True).start()
        try:
            injected, workers, error = self._ended.get(timeout=1)
        except Empty:
            return
        if error:
            raise error
        self.done.append(injected)
        self._taken -= injected.parts
        self._free_workers += workers
        if self._taken.isdisjoint(SERVE_THE_API):
            self._check_the_api(injected.name)

    def _check_the_api(self, fault):
        """Only soon after a fault of its own parts may a request find a broken connection."""
        recent = (one for one in self.done if one.ended > time.time() - BROKEN_CONNECTION_SECONDS)
        if any(one.parts & SERVE_THE_API for one in recent):
            until("the API answers", lambda: self._cluster.api_status() == 200)
        else:
            assert self._cluster.api_status() == 200, f"the API fails after {fault}"

    def _inject(self, fault, severe, workers):
        began, error = time.time(), None
        title = " ".join([fault.__name__, *(one.name for one in workers), *["(severe)"] * severe])
        self._say(f"began {title}")
        try:
            fault(self._cluster, severe, *workers)
        except BaseException as raised:
            error = raised
        self._say(f"{'FAILED' if error else 'ended'} {title} after {time.time() - began:.0f} s")
        injected = Injected(fault.__name__, FAULTS[fault], began, time.time())
        self._ended.put((injected, workers, error))

    def _say(self, text):
        print(f"{time.strftime('%X')} {time.time() - self._began:4.0f} s: {text}\n", end="")
