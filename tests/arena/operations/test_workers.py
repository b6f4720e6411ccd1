from datetime import timedelta

from django.utils import timezone

from cardpit_arena.operations import workers
from cardpit_arena.operations.models import Worker


def report(name):
    workers.heartbeat(name, 2, {"python": "3.11"}, draining=False, problem="")


def test_old_workers_are_forgotten_only_once_another_is_at_work(db):
    report("old")
    Worker.objects.update(seen_at=timezone.now() - timedelta(days=2))
    workers.delete_old_workers()
    assert Worker.objects.exists()
    report("new")
    workers.delete_old_workers()
    assert Worker.objects.get().name == "new"
