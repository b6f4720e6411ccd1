"""How long each lost match took to start again, and for how much of that a start was possible.

Time is left out only while one of these holds:

- A fault has stopped the queue: there is no database, no leader or no broker.
- The match is queued, another fault has taken a worker or holds results up, and no working slot is
  free. A slot that went to newer work while the match waited counts as free.
- The match has been hit so often that it must wait before its next attempt.

Nothing is left out for a match that much newer work has passed. A match that the scheduler has
interrupted is a long one, which rightly waits for its turn.
"""

from math import inf
from typing import NamedTuple

QUEUE, RESULTS = "the queue", "results"
STEP_SECONDS = 0.1
NOTICE_SECONDS = 2  # in which the scheduler has seen a lost match, and chosen it for every slot
PASSES_PER_SLOT = 2  # one match that was chosen to follow, and one whose message was on its way

ATTEMPTS = """select started.match, attempt, started.worker, started.at, ended.at,
    ended.outage and not exists (
        select from history where match = started.match and id < started.id
        and status = 'queued' and not outage
    ), coalesce(ended.not_before, 0)
    from history started join history ended using (match, attempt)
    where started.status = 'running' and ended.status <> 'running' order by started.id"""


class Disruption(NamedTuple):
    part: str
    """QUEUE, RESULTS if they are held up, or the host of a worker that can play nothing."""
    began: float
    ended: float


class Attempt(NamedTuple):
    match: int
    number: int
    worker: str
    began: float
    ended: float
    lost: bool = False
    not_before: float = 0

    @property
    def host(self):
        return self.worker.partition(".")[0]

    @property
    def noticed(self):
        """When newer work should stop starting ahead of its match, if it was lost."""
        return max(self.ended, self.not_before) + NOTICE_SECONDS


class Restart(NamedTuple):
    attempt: Attempt
    with_its_worker: bool
    """If so, the time runs from that fault. If not, it runs from when the match was queued."""
    seconds: float
    counted: float


def of_run(cluster, slots):
    attempts = [Attempt(*row) for row in cluster.rows(ATTEMPTS)]
    writes = cluster.column("select at from scheduler_writes order by at")
    disruptions = [_until_recovery(one, attempts, writes) for one in cluster.disruptions]
    hosts = {worker.host.name: slots for worker in cluster.workers}
    return measure(attempts, cluster.lost_workers, disruptions, hosts)


def measure(attempts, lost_workers, disruptions, slots):
    """`slots` is by host, and `lost_workers` has a name and a time for each fault of a worker."""
    starts = {(one.match, one.number): one.began for one in attempts}
    restarts = []
    for lost in (one for one in attempts if one.lost):
        faults = [
            moment
            for name, moment in lost_workers
            if name == lost.worker and lost.began - 1 < moment < lost.ended
        ]
        begin, end = min(faults, default=lost.ended), starts[lost.match, lost.number + 1]
        nearby = [one for one in attempts if one.began < end and one.ended > begin]
        moments = (begin + n * STEP_SECONDS for n in range(int((end - begin) / STEP_SECONDS)))
        possible = sum(_could_start(lost, now, nearby, disruptions, slots) for now in moments)
        passes = sum(one.number == 1 and one.began > lost.noticed for one in nearby)
        passed = passes > PASSES_PER_SLOT * sum(slots.values())
        counted = end - begin if passed else possible * STEP_SECONDS
        restarts.append(Restart(lost, bool(faults), end - begin, counted))
    return restarts


def _could_start(lost, now, attempts, disruptions, slots):
    current = [one for one in disruptions if one.began <= now < one.ended]
    parts = {one.part for one in current}
    if QUEUE in parts or lost.ended <= now < lost.not_before:
        return False
    others = [one for one in current if one.part != lost.host or one.began > lost.ended]
    if now < lost.ended or not others:
        return True
    held = [
        one.host
        for one in attempts
        if one.began <= now < one.ended and (one.began < lost.noticed or one.number > 1)
    ]
    return any(held.count(host) < slots[host] for host in slots.keys() - parts)


def _until_recovery(disruption, attempts, writes):
    """A part is out until it starts a match. For the queue, a scheduler must have written first."""
    part, _, ended = disruption
    if part == RESULTS:
        return disruption
    if part == QUEUE:
        ended = next((at for at in writes if at > ended), inf)
    starts = (one.began for one in attempts if one.began > ended and part in (QUEUE, one.host))
    return disruption._replace(ended=min(starts, default=disruption.ended))
