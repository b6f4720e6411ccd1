from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import islice
from random import Random
from threading import Event

import pytest
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.bots.services import update_bot
from cardpit_arena.lifecycle import dispatch, retries, steps
from cardpit_arena.lifecycle.steps import queue_challenge
from cardpit_arena.matches.models import Match
from cardpit_arena.operations import workers as worker_list
from cardpit_arena.operations.models import Worker
from cardpit_arena.ratings.models import Ledger
from cardpit_workers.scheduler.ladder_supply import LADDER_BACKLOG
from cardpit_workers.scheduler.loop import Scheduler
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.opponents import HOUSE_LEAD, MAX_MATCHES
from cardpit_workers.scheduler.periodic import PeriodicTask
from tests.arena.factories import ladder_match, new_bot, ready_version, trials
from tests.waiting import eventually
from tests.workers.scheduler.helpers import queue_next


@pytest.fixture
def sent():
    return []


@pytest.fixture
def scheduler(db, sent):
    return Scheduler(sent.append)


def drain(scheduler, sent, count):
    """Plays the part of a worker that takes each message as it comes."""
    for taken in range(count):
        scheduler.tick()
        assert steps.claim(sent[taken], "worker")
    return [Match.objects.get(pk=pk) for pk in sent[:count]]


def test_an_arena_without_users_plays_nothing(scheduler, sent, house):
    scheduler.tick()
    assert (sent, Match.objects.count()) == ([], 0)


def test_trials_go_before_challenges_and_both_before_the_ladder(scheduler, sent, owner, house):
    ready = ready_version(owner)
    queue_challenge(owner, "hearts", [ready.bot_id, house["basic"].bot_id])
    new_bot(owner, "second")
    assert [match.kind for match in drain(scheduler, sent, 3)] == ["trial", "challenge", "ladder"]


def test_one_owners_many_trials_do_not_hold_up_anothers(scheduler, sent, owner, other):
    new_bot(owner, games=["hearts", "canasta", "blackjack", "texas_holdem"])
    (late,) = trials(new_bot(other).versions.get())
    assert drain(scheduler, sent, 2)[1] == late


def test_the_queue_stays_short_and_a_lost_message_is_sent_again(scheduler, sent, owner):
    new_bot(owner, games=["hearts", "canasta", "blackjack"])
    for _ in range(5):
        scheduler.tick()
    assert len(sent) == 1
    Match.objects.filter(pk=sent[0]).update(sent_at=timezone.now() - timedelta(minutes=1))
    scheduler.tick()
    scheduler.tick()
    assert sent[1:] == sent[:1]


def test_a_match_whose_lease_ran_out_is_sent_again(scheduler, sent, owner):
    new_bot(owner)
    (trial,) = drain(scheduler, sent, 1)
    Match.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    scheduler.tick()
    assert sent == [trial.pk, trial.pk]


def test_the_ladder_fills_seats_with_house_bots_and_then_rests(owner):
    mine, matchmaker = ready_version(owner), Matchmaker()
    matches = list(iter(partial(queue_next, matchmaker), None))
    its_own = [match for match in matches if match.entrants.filter(version=mine)]
    assert (len(its_own), len(matches)) == (MAX_MATCHES, MAX_MATCHES + HOUSE_LEAD)
    for match in its_own:
        assert (match.game, match.rated) == ("hearts", True)
        assert [one.version == mine for one in match.entrants.all()].count(False) == 3


def test_the_ladder_leaves_out_retired_and_unchecked_bots(owner):
    update_bot(ready_version(owner).bot, retired=True)
    new_bot(owner, "unchecked")
    assert queue_next(Matchmaker()) is None


def add_worker(name, slots=1, **runtimes):
    worker_list.heartbeat(name, slots, runtimes, draining=False, problem="")


def test_one_tick_fills_every_free_slot(scheduler, sent, owner, other):
    ready_version(owner)
    add_worker("worker", slots=7, python="3.11")
    new_bot(other, games=["hearts", "canasta", "blackjack", "war"])
    scheduler.tick()
    kinds = [Match.objects.get(pk=match).kind for match in sent]
    assert kinds == ["trial"] * 4 + ["ladder"] * 3
    for match in sent:
        steps.claim(match, "worker")
    scheduler.tick()
    assert (len(sent), Match.objects.queued().count()) == (7, 1)


def test_free_slots_bring_no_flood_of_matches_that_their_workers_cannot_play(scheduler, owner):
    BotVersion.objects.filter(pk=ready_version(owner).pk).update(runtime="node")
    add_worker("plain", slots=16, python="3.11")
    add_worker("able", node="20.1")
    scheduler.tick()
    assert Match.objects.filter(kind="ladder").count() == LADDER_BACKLOG


def test_matches_picked_together_are_those_picked_one_by_one(owner, other):
    ready_version(owner, games=["hearts", "war"])
    ready_version(other)

    def line_ups(matches):
        found = [(one.game, [e.version_id for e in one.entrants.all()]) for one in matches]
        Match.objects.filter(kind="ladder").delete()
        return found

    together = line_ups(islice(Matchmaker(Random(1)).matches(), 25))
    assert line_ups(islice(iter(partial(queue_next, Matchmaker(Random(1))), None), 25)) == together
    assert len(together) == 25


def test_a_message_goes_only_to_a_free_slot_and_is_sent_again_if_missed(scheduler, sent, owner):
    new_bot(owner, games=["hearts", "canasta"])
    add_worker("worker", python="3.11")
    (playing,) = drain(scheduler, sent, 1)
    scheduler.tick()
    assert len(sent) == 1
    add_worker("another", python="3.11")
    scheduler.tick()
    Match.objects.update(sent_at=timezone.now() - timedelta(seconds=5))
    scheduler.tick()
    scheduler.tick()
    assert sent == [playing.pk, sent[1], sent[1]]


def test_a_ladder_match_that_lost_its_worker_goes_before_challenges(scheduler, sent, owner, house):
    ready = ready_version(owner)
    (ladder,) = drain(scheduler, sent, 1)
    queue_challenge(owner, "hearts", [ready.bot_id, house["basic"].bot_id])
    Match.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    scheduler.tick()
    assert sent == [ladder.pk, ladder.pk]


def test_a_match_waits_for_a_worker_that_has_its_runtime(scheduler, sent, owner):
    version = new_bot(owner).versions.get()
    (trial,) = trials(version)
    BotVersion.objects.filter(pk=version.pk).update(runtime="node")
    add_worker("plain", python="3.11")
    scheduler.tick()
    assert sent == []
    add_worker("able", node="20.1")
    scheduler.tick()
    assert not dispatch.decline(trial.pk, {"node": "20.1"}, {})
    assert dispatch.decline(trial.pk, {"python": "3.11"}, {})
    scheduler.tick()
    assert sent == [trial.pk, trial.pk]

    # However long that worker is down, it may come back. Once it is off the list, it will not.
    Match.objects.update(created_at=timezone.now() - timedelta(hours=5))
    worker_list.mark_stopped("able")
    retries.void_unplayable()
    assert Match.objects.get().status == "queued"
    Worker.objects.filter(name="able").delete()
    retries.void_unplayable()
    version.refresh_from_db()
    assert (Match.objects.get().status, version.status) == ("void", "rejected")
    assert "not the bot's" in version.error


def test_one_of_two_schedulers_serves_and_no_periodic_task_holds_it_up(transactional_db, owner):
    ready_version(owner)
    over, sent, ran = Event(), {"a": [], "b": []}, []
    stops = {name: Event() for name in sent}

    def run(name):
        endless = PeriodicTask("Waiting", lambda: (ran.append(name), over.wait()), 0)
        Scheduler(sent[name].append).run(stops[name], [endless])

    with ThreadPoolExecutor() as pool:
        running = {name: pool.submit(run, name) for name in sent}
        try:
            (first,) = eventually(lambda: ran[:])
            (second,) = set(sent) - {first}
            for turn in range(3):
                eventually(lambda: len(sent[first]) > turn)  # noqa: B023
                assert steps.claim(sent[first][turn], "worker")
            eventually(lambda: len(sent[first]) > 3)
            assert (Match.objects.filter(kind="ladder").count(), sent[second]) == (4, [])
            stops[first].set()
            running[first].result()
            assert eventually(lambda: sent[second])[0] == sent[first][3]
            eventually(lambda: ran == [first, second])
        finally:
            for event in (over, *stops.values()):
                event.set()


def test_a_scheduler_that_cannot_reach_the_broker_makes_way(transactional_db, owner, sent):
    (trial,) = trials(new_bot(owner).versions.get())
    stop, tried = Event(), []

    def unreachable(match_id):
        tried.append(match_id)
        raise ConnectionRefusedError

    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(Scheduler(unreachable).run, stop, [])
            eventually(lambda: tried)
            pool.submit(Scheduler(sent.append).run, stop, [])
            assert eventually(lambda: sent) == [trial.pk]
        finally:
            stop.set()


def test_ladder_matches_do_not_pile_up_behind_a_busy_runtime(scheduler, sent, owner, house):
    BotVersion.objects.filter(pk=ready_version(owner).pk).update(runtime="node")
    Ledger.objects.create(ladder="hearts", house_matches=HOUSE_LEAD, house_lead=HOUSE_LEAD)
    add_worker("idle", python="3.11")
    add_worker("busy", node="20.1")
    steps.claim(ladder_match(house["basic"], house["random"]).pk, "busy")
    for _ in range(3 * LADDER_BACKLOG):
        scheduler.tick()
        while sent:
            assert dispatch.decline(sent.pop(), {"python": "3.11"}, {})
    assert Match.objects.filter(status="queued").count() == LADDER_BACKLOG
