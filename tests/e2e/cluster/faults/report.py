"""The figures of a run."""

import os
from statistics import median

# When each match that a worker held at some moment, and then lost, was queued and started again.
LOST = """
select lost.at, (select min(at) from history where match = lost.match and id > lost.id)
from history held join history lost using (match, attempt)
where held.status = 'running' and held.worker = %s and held.at < %s + 1
    and lost.status = 'queued' and lost.at > %s
"""
FINISHED = """select kind || case when contest_id is null then '' else ' in a contest' end, count(*)
    from matches_match where status = 'finished' group by 1 order by 1"""


def lost_matches(cluster):
    """For each match of a lost worker: when that was, and when it was queued and started again."""
    return [
        (moment, queued, started)
        for name, moment in cluster.lost_workers
        for queued, started in cluster.rows(LOST, name, moment, moment)
    ]


def seconds_without_a_leader(faults, start, end):
    """For how much of this time a fault of the database or of the leader was under way."""
    seconds = 0
    for fault in sorted(faults, key=lambda fault: fault.began):
        if fault.parts & {"database", "scheduler"}:
            seconds += max(0, min(fault.ended, end) - max(fault.began, start))
            start = max(start, fault.ended)
    return seconds


def print_report(cluster, faults):
    def count(table):
        return cluster.column(f"select count(*) from {table}")[0]

    seconds = max(fault.ended for fault in faults) - min(fault.began for fault in faults)
    print(f"{len(faults)} faults in {seconds:.0f} s, at load {os.getloadavg()[1]:.1f}.")
    print(f"Finished: {dict(cluster.rows(FINISHED))}.")
    print(f"Tournaments: {count('tournaments_tournament')}. Contests: {count('contests_contest')}.")
    print(f"Attempts lost: {cluster.column('select sum(outages) from matches_match')[0]}.")
    print(f"Failovers: {cluster.database.timeline() - 1}. Leaders' terms: {count('terms')}.")
    lost = lost_matches(cluster)
    for step, place in {"queued": 1, "started": 2}.items():
        if delays := [times[place] - times[0] for times in lost]:
            print(
                f"A lost worker's {len(delays)} matches were {step} again after",
                f"a median of {median(delays):.1f} s, and at most {max(delays):.1f} s.",
            )
