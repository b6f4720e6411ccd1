"""Chooses the matches that follow the running ones, which their workers start without a tick."""

from cardpit_arena.lifecycle.backlog import Backlog
from cardpit_arena.lifecycle.jobs import LADDER, Job
from cardpit_arena.lifecycle.occupancy import Occupancy
from cardpit_arena.lifecycle.policy import Policy
from cardpit_arena.lifecycle.slots import Slots

# Each sort of running match costs a choice of its own. The newest beyond these wait for a tick.
MAX_SORTS = 16


def plan_successors(policy: Policy, slots: Slots, backlog: Backlog) -> dict[int, list[int]]:
    """For each running match, those that may take its slot, best first."""
    running = slots.on_listed_workers
    if not running or not backlog.heads:
        return {}
    successors = {}
    if alike := _interchangeable(policy, backlog):
        # The oldest end first, and each gets another, so that they do not all try for the same.
        for number, job in enumerate(job for job in running if not job.staff):
            places = dict.fromkeys([number % len(alike), (number + 1) % len(alike)])
            successors[job.match] = [alike[place] for place in places]
        return successors
    taken = policy.occupancy(slots.taken)
    by_sort: dict[Job, dict[object, list[int]]] = {}
    for job in running:
        if (sort := job._replace(match=0)) in by_sort or len(by_sort) < MAX_SORTS:
            by_length = by_sort.setdefault(sort, {})
            length = job.staff or (policy.is_long(job), policy.in_doubt(job))
            if length not in by_length:
                taken.remove(job)
                by_length[length] = _successors(policy, job, taken, backlog)
                taken.add(job)
            successors[job.match] = by_length[length]
    return successors


def _interchangeable(policy: Policy, backlog: Backlog) -> list[int]:
    """All that waits, if that is only short matches of one ladder supply: any slot may take any."""
    sorts = {(job.kind, job.contest, job.resumed) for job in backlog.heads}
    if len(sorts) > 1 or backlog.heads[0].kind != LADDER or any(map(policy.is_long, backlog.heads)):
        return []
    return sorted(job.match for job in backlog.heads)


def _successors(policy: Policy, ending: Job, others: Occupancy, backlog: Backlog) -> list[int]:
    """The best match for the slot, and a second in case another slot has just taken that one."""
    first = policy.choose(others, backlog.heads)
    # A tournament's next matches are queued only once the scheduler has seen this one end.
    if first is None or (ending.staff and not first.staff and not backlog.has_staffs):
        return []
    others.add(first)
    second = policy.choose(others, backlog.heads_after(first))
    others.remove(first)
    # Which match made way for the first is unknown, so staff's slot stays theirs.
    if second is None or (ending.staff and not second.staff):
        return [first.match]
    return [first.match, second.match]
