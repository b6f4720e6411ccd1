"""A match that has lost an attempt or a message is not passed by newer work."""

from datetime import timedelta

from django.utils import timezone

from cardpit_arena.lifecycle import retries
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker
from tests.arena.queueing import add_worker, flood, new_trial
from tests.workers.scheduler.dispatcher.helpers import Arena, off_the_ladder


def test_lost_matches_go_first_and_the_rest_of_their_sort_does_not(owner, other):
    hogs, arena = flood(owner, 4), Arena(2)
    off_the_ladder()
    arena.tick(4)
    late = new_trial(other)
    while arena.claims:
        retries.after_outage(arena.claims.pop(), "The worker died.")
    arena.tick()
    assert arena.playing == hogs[:2]
    assert arena.end() == late


def test_a_lost_match_is_found_behind_older_ones(owner):
    hogs, arena = flood(owner, 4), Arena(1)
    arena.tick()
    Match.objects.filter(pk=hogs[3].pk).update(outages=1)
    arena.tick(1)
    assert arena.end() == hogs[3]


def test_a_busy_slot_takes_a_lost_match_that_was_sent_for_a_dead_workers_slot(owner):
    hogs, arena = flood(owner, 4), Arena(2)
    arena.tick()
    Worker.objects.update(slots=1)
    add_worker("dead", slots=1)
    retries.after_outage(arena.claims.pop(), "The worker died.")
    arena.scheduler.tick()
    assert arena.broker == [hogs[1].pk]
    assert arena.end() == hogs[1]


def test_a_busy_slot_takes_a_match_whose_message_no_free_slot_has_taken(owner):
    hogs, arena = flood(owner, 4), Arena(1)
    arena.tick()
    add_worker("cut from Redis", slots=1)
    arena.scheduler.tick()
    Match.objects.filter(pk=hogs[1].pk).update(sent_at=timezone.now() - timedelta(seconds=4))
    for _ in range(2):
        arena.scheduler.tick()
    assert arena.broker == [hogs[1].pk] * 2
    assert arena.end() == hogs[1]
