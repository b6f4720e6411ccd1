"""The figures of a run."""

import os
from statistics import median

FINISHED = """select kind || case when contest_id is null then '' else ' in a contest' end, count(*)
    from matches_match where status = 'finished' group by 1 order by 1"""


def print_report(cluster, faults, restarts):
    def count(table):
        return cluster.column(f"select count(*) from {table}")[0]

    seconds = max(fault.ended for fault in faults) - min(fault.began for fault in faults)
    print(f"{len(faults)} faults in {seconds:.0f} s, at load {os.getloadavg()[1]:.1f}.")
    print(f"Finished: {dict(cluster.rows(FINISHED))}.")
    print(f"Tournaments: {count('tournaments_tournament')}. Contests: {count('contests_contest')}.")
    print(f"Attempts lost: {cluster.column('select sum(outages) from matches_match')[0]}.")
    print(f"Failovers: {cluster.database.timeline() - 1}. Leaders' terms: {count('terms')}.")
    for what, delays in {
        "in all": [one.seconds for one in restarts],
        "in which a start was possible": [one.counted for one in restarts],
    }.items():
        print(
            f"{len(delays)} lost matches started again after a median of {median(delays):.1f} s,",
            f"and at most {max(delays):.1f} s, {what}.",
        )
