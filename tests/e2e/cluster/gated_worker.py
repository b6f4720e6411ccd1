"""`cardpit worker`, whose matches play nothing and end once the file `gate` exists."""

import sys
import time
from pathlib import Path
from unittest.mock import patch

import django

from cardpit.cli import main
from cardpit_engine.matches.results import EntrantResult, MatchResult
from cardpit_workers.runner.job import JobResult


def play(job, on_progress):
    while not Path("gate").exists():
        on_progress(1, 2, {"game": job.game})
        time.sleep(0.5)
    job.record.write_bytes(b"record")
    placed = tuple(EntrantResult("bot", -place, place, None) for place in (1, 2))
    return JobResult(MatchResult(placed, 1, 1, 0), ["", ""], [[0], [0]])


def queue(count):
    """For `cardpit manage shell`: sends ladder matches to the broker, as a scheduler would."""
    from cardpit_arena.bots.house import ladder_house_versions
    from cardpit_arena.lifecycle import steps
    from cardpit_workers.tasks import play_match

    pair = ladder_house_versions()
    for _ in range(count):
        play_match.delay(steps.queue_ladder_match("klondike", pair).pk)


if __name__ == "__main__":
    django.setup()
    sys.argv[1:1] = ["worker"]
    with patch("cardpit_workers.tasks.run_job", play):
        main()
