"""`cardpit worker`, but a match's play only sleeps. All else about it is real.

The first argument is for how many seconds.
"""

import sys
import time
from functools import partial
from importlib import import_module
from unittest.mock import patch

import django

from cardpit.cli import main
from cardpit_engine.game import new_game
from cardpit_workers.runner.job import PROGRESS_SECONDS, Job, JobResult, OnProgress


def play(
    seconds: float, live_view: dict[str, object], job: Job, on_progress: OnProgress
) -> JobResult:
    from benchmarks.speed import history

    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        on_progress(int(job.deals * (1 - left / seconds)), job.deals, live_view)
        time.sleep(min(left, PROGRESS_SECONDS))
    job.record.write_bytes(history.RECORD)
    entrants = len(job.entrants)
    scores, counts = [[0] * job.deals] * entrants, [history.real_counts()] * entrants
    return JobResult(history.synthetic_result(entrants), [""] * entrants, scores, counts)


if __name__ == "__main__":
    django.setup()
    import_module("benchmarks.speed.history").real_counts()  # before anything is timed
    view = new_game("hearts").view(None)
    sleep = partial(play, float(sys.argv[1]), {"zones": view.zones, "facts": view.facts})
    sys.argv[1] = "worker"
    with patch("cardpit_workers.tasks.run_job", sleep):
        main()
