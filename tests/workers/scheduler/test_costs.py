"""A tick's queries do not grow with the ladders or the slots, and an idle tick makes one."""

from threading import Event

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cardpit_arena.accounts.models import User
from cardpit_arena.lifecycle import dispatch, shares, steps
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.models import Ledger
from cardpit_engine.catalog import game_ids
from cardpit_workers.scheduler import leadership
from cardpit_workers.scheduler.loop import ALERT_SECONDS, IDLE_TICK_SECONDS
from cardpit_workers.scheduler.opponents import MAX_MATCHES
from tests.arena.factories import ready_version
from tests.arena.queueing import flood, new_trial
from tests.arena.tournaments.factories import started
from tests.workers.scheduler.dispatcher.helpers import Arena, challenges, off_the_ladder


def queries_of(work):
    with CaptureQueriesContext(connection) as captured:
        work()
    return [one["sql"].split()[0] for one in captured if "SAVEPOINT" not in one["sql"]]


@pytest.mark.parametrize("ladders", [1, 56])
def test_an_idle_tick_only_asks_whether_any_match_is_unfinished(owner, ladders, monkeypatch):
    monkeypatch.setattr(leadership, "monotonic", lambda: 1)  # so that the lease is renewed once
    for game in game_ids()[:ladders]:
        Ledger.objects.create(ladder=game, house_matches=MAX_MATCHES)
    arena = Arena(2)
    tick = arena.scheduler._tick_if_leader
    tick()
    arena.now += ALERT_SECONDS
    assert queries_of(tick) == ["SELECT"] * 14
    assert queries_of(tick) == ["SELECT"]
    arena.now += IDLE_TICK_SECONDS
    assert len(queries_of(tick)) == 14
    trial = new_trial(owner)
    tick()
    assert arena.broker == [trial.pk]


@pytest.mark.parametrize(("slots", "games"), [(4, ["golf"]), (40, ["golf", "razz", "hearts"])])
def test_a_busy_tick_takes_few_queries_however_many_slots_and_ladders(db, slots, games):
    for number in range(2):
        ready_version(User.objects.create(username=f"user{number}"), games=games)
    arena = Arena(slots)
    for _ in range(2):
        arena.tick()
        shares.save_successors({})
        for _ in range(slots // 2):
            arena.end()
    made = queries_of(arena.scheduler.tick)
    assert len(arena.broker) == slots // 2
    assert (made.count("INSERT"), made.count("UPDATE")) == (2, 2)
    assert made.count("SELECT") <= 26  # some are spared if no length is asked for


def test_one_users_matches_are_read_and_sent_together(owner):
    trials, arena = flood(owner, 70), Arena(60)
    off_the_ladder()
    assert len(queries_of(arena.scheduler.tick)) < 40
    assert arena.broker == [trial.pk for trial in trials[:60]]


def test_a_full_batch_is_followed_by_another_without_a_pause(owner):
    trials, arena = flood(owner, 150), Arena(140)
    off_the_ladder()
    arena.scheduler._catch_up(Event())
    assert arena.broker == [trial.pk for trial in trials[:140]]


def test_a_match_that_may_not_start_does_not_slow_the_ladder(owner, other, house):
    challenges(owner, house, 9)  # in doubt, so they may hold half of the slots
    ready_version(other)
    arena = Arena(16)
    arena.scheduler.tick()
    kinds = [Match.objects.get(pk=match).kind for match in arena.broker]
    assert (kinds.count("challenge"), kinds.count("ladder")) == (8, 8)


def test_only_the_slots_that_staffs_matches_have_just_left_are_kept_for_them(owner):
    started(User.objects.create(username="director", is_staff=True), 4, format="swiss")
    off_the_ladder()
    arena = Arena(6)
    arena.tick()
    arena.end()
    trials = flood(owner, 9)
    arena.scheduler.tick()
    assert arena.broker == [trial.pk for trial in trials[:4]]
    arena.scheduler.tick()
    assert len(arena.broker) == 5


def test_slots_that_end_together_get_different_ladder_matches(owner):
    ready_version(owner)
    arena = Arena(32)
    arena.tick()
    assert Match.objects.queued().count() == 5
    assert all(arena.end(index) for index in range(5))


def test_only_as_many_messages_are_taken_back_as_have_lost_their_slots(owner):
    trials, arena = flood(owner, 5), Arena(3)
    arena.scheduler.tick()
    steps.claim(trials[4].pk, "worker")  # as a successor is
    arena.scheduler.tick()
    assert [dispatch.is_sent(match) for match in arena.broker] == [True, True, False]
