from datetime import timedelta

from django.utils import timezone

from cardpit_arena.operations import leader
from cardpit_arena.operations.models import LeaderLease

MINUTE = timedelta(minutes=1)


def test_a_lease_has_one_holder_until_it_expires_or_is_released(db):
    def holders():
        return [name for name in "ab" if leader.acquire("lease", name, MINUTE)]

    assert holders() == holders() == ["a"]
    leader.release("lease", "b")
    assert leader.is_held("lease")
    LeaderLease.objects.update(until=timezone.now() - MINUTE)
    assert not leader.is_held("lease")
    assert leader.acquire("lease", "b", MINUTE)
    assert holders() == ["b"]
    leader.release("lease", "b")
    assert holders() == ["a"]
