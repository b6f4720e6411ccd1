"""`cardpit worker`, but with matches that take no time to play. All else about them is real."""

import sys
from unittest.mock import patch

import django

from cardpit.cli import main
from cardpit_workers.runner.job import Job, JobResult
from cardpit_workers.runner.process import OnProgress


def play(job: Job, on_progress: OnProgress) -> JobResult:
    from benchmarks.speed import history

    job.record.write_bytes(history.RECORD)
    entrants = len(job.entrants)
    return JobResult(
        history.synthetic_result(entrants), [""] * entrants, [[0] * job.deals] * entrants
    )


if __name__ == "__main__":
    django.setup()
    sys.argv[1:1] = ["worker"]
    with patch("cardpit_workers.tasks.run_job", play):
        main()
