"""What `runtimes/` lists after a worker has been restarted with another version."""

from datetime import timedelta

from django.db.models import F

from cardpit_arena.bots.runtimes import offered
from cardpit_arena.operations import workers
from cardpit_arena.operations.models import Worker


def listed():
    return {one.name: one.versions for one in offered()}


def test_a_stopped_workers_version_gives_way_to_its_successors(db):
    workers.heartbeat("old", 1, {"node": "20.1.0", "java": "17.0.1"}, draining=False, problem="")
    minute = timedelta(minutes=1)
    Worker.objects.update(started_at=F("started_at") - minute, seen_at=F("seen_at") - minute)
    workers.heartbeat("new", 1, {"node": "24.1.0"}, draining=False, problem="")
    assert listed()["node"] == ["20.1.0", "24.1.0"]  # it may only be cut off
    workers.mark_stopped("old")
    assert listed() == {"node": ["24.1.0"], "java": ["17.0.1"]}
    workers.mark_stopped("new")
    assert listed()["node"] == ["24.1.0"]
