import re
from datetime import timedelta

import pytest
from django.utils import timezone

from cardpit_arena.lifecycle import steps
from cardpit_arena.operations.leader import SCHEDULING
from cardpit_arena.operations.models import LeaderLease, Worker
from tests.arena.factories import ladder_match, new_bot, play
from tests.arena.tournaments.factories import queued, started
from tests.arena.web.client import visitor, words


@pytest.fixture
def pair(house):
    return house["basic"], house["random"]


def worker(name, seen=timedelta(hours=1), **facts):
    """Heard from in the future, so that it outlasts a slow test."""
    Worker.objects.create(name=name, seen_at=timezone.now() + seen, **facts)


def page(user=None):
    return words(visitor(user).get("/queue/"))


def test_an_arena_with_nothing_running_says_what_to_start(db):
    assert "No worker is running" in page()
    assert "No scheduler is running" in page()
    worker("attic", slots=1)
    LeaderLease.objects.create(
        name=SCHEDULING, holder="a", until=timezone.now() + timedelta(minutes=5)
    )
    assert "is running" not in page()


def test_host_names_and_problems_are_for_staff(owner, staff, pair):
    worker("attic:41", slots=2, runtimes={"node": "20.1"})
    worker("cellar:7", slots=1, problem="/srv has no sandbox")
    worker("gone", slots=8, seen=-timedelta(hours=1))
    steps.claim(ladder_match(*pair).pk, "attic:41")
    for user in None, owner:
        assert "Playing 1 room for 2 Waiting 0 Workers 2" in page(user)
        assert "Worker 1 1 of 2 busy node 20.1" in page(user)
        assert "Worker 2 0 of 1 busy taking no matches" in page(user)
        assert not re.search("attic|cellar|/srv", visitor(user).get("/queue/").text)
    assert re.search("attic:41 .* cellar:7 .* /srv has no sandbox", page(staff))


def test_trials_are_listed_before_the_ladder_and_the_pace_is_counted(owner, pair):
    play(ladder_match(*pair), [1, 0])
    ladder_match(*pair)
    new_bot(owner)
    assert re.search("Trial: 1 Ladder: 1 .* first v random .* basic v random", page())
    assert "Finishing 0.2 a minute" in page()


def test_a_private_match_is_counted_but_not_named(owner, other):
    cup = started(owner, 4, private=True)
    steps.claim(queued(cup)[0].pk, "attic")
    assert "Playing 1 room for 0 Waiting 1" in page(other)
    assert "Hearts" not in page(other)
    assert page(owner).count("Hearts #") == 2
