"""`cardpit worker`, but with matches that take no time to play. All else about them is real."""

import sys
from unittest.mock import patch

import django

from cardpit.cli import main
from cardpit_workers.runner.job import Job, Report
from cardpit_workers.runner.process import OnProgress


def play(job: Job, on_progress: OnProgress) -> Report:
    from benchmarks.speed import history

    job.record.write_bytes(history.RECORD)
    entrants = len(job.entrants)
    return Report(history.made_up_result(entrants), [""] * entrants, [[0] * job.deals] * entrants)


if __name__ == "__main__":
    django.setup()
    sys.argv[1:1] = ["worker"]
    with patch("cardpit_workers.tasks.run_job", play):
        main()
