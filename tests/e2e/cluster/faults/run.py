"""One run of the fault test. `test_faults.py` starts it, in namespaces that end with it."""

import os
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random

import django
from django.core.management import call_command

from tests.e2e.cluster.faults import checks, report, restarts
from tests.e2e.cluster.faults.cluster import SLOTS, Cluster
from tests.e2e.cluster.faults.injection import Injection, plan
from tests.e2e.cluster.faults.kinds import FAULTS
from tests.e2e.cluster.faults.waits import until

# What is left to play, besides the ladders' matches that had not started by some time.
UNFINISHED = """select 1 from matches_match where status in ('queued', 'running')
    and (kind <> 'ladder' or id in (select match from history where at < %s))"""


def main(given):
    began = time.time()
    cluster = Cluster(Path.cwd(), given.scratch, given.workers)
    cluster.start_servers()
    os.environ.update(cluster.settings, DJANGO_SETTINGS_MODULE="cardpit_arena.settings")
    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)
    from tests.e2e.cluster.faults.workload import GAME, Workload

    workload = Workload(given.entrants, given.format)
    cluster.start_services()
    workload.sign_up(cluster.address)
    workload.upload(1)

    injection = Injection(cluster, plan(given.faults, Random(given.seed)))
    while not injection.is_over:
        workload.step(start_more=True)
        workload.upload(1 + len(injection.done) // (len(FAULTS) + 1))
        injection.step()

    over = time.time()
    until("tournaments and contests end", lambda: workload.step(start_more=False), pause=1)
    until("all that the faults hit has ended", lambda: not cluster.rows(UNFINISHED, over))
    cluster.drain()

    lost = restarts.of_run(cluster, SLOTS)
    report.print_report(cluster, injection.done, lost)
    checks.check_tournaments(cluster, given.entrants)
    checks.check_contests(cluster)
    checks.check_each_match_counted_once(cluster)
    checks.check_no_result_was_lost(cluster)
    checks.check_no_bot_is_blamed(cluster)
    checks.check_ratings(cluster, GAME)
    checks.check_no_orphans(cluster)
    checks.check_only_the_leader_acted(cluster)
    checks.check_no_wrong_time_was_stored(cluster, began)
    checks.check_lost_matches_started_again(lost)
    cluster.stop_servers()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    for name in ("faults", "workers", "entrants"):
        parser.add_argument(f"--{name}", type=int)
    parser.add_argument("--format")
    parser.add_argument("--seed")
    parser.add_argument("--scratch", type=Path)
    sys.stdout.reconfigure(line_buffering=True)
    main(parser.parse_args())
