"""Places and times in the queue, wherever they are shown."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from cardpit_arena.lifecycle import forecast, retries, shares, steps
from cardpit_arena.lifecycle.policy import Shares
from cardpit_arena.matches.models import Match
from tests.arena.api.client import V1, api
from tests.arena.factories import new_bot, play, ready_version, trials
from tests.arena.queueing import add_worker, flood, new_trial, took
from tests.arena.tournaments.factories import queued, started
from tests.arena.web.client import a_minute_passes, visitor, words


@pytest.fixture(autouse=True)
def _no_forecast_is_left_over():
    forecast.forget()
    yield
    forecast.forget()


def queue_of(match):
    return api().get(f"{V1}/matches/{match.pk}/").json()["queue"]


def test_a_late_trial_is_first_and_the_hog_sees_its_real_wait(owner, other):
    add_worker(slots=2)
    hogs = flood(owner, 301)
    took(play(hogs[0], [1, 0]), 4)
    shares.save(Shares({f"user:{owner.pk}": 60}))
    bot = new_bot(other, games=["hearts", "war", "klondike"])
    late = trials(bot.versions.get())[0]
    assert queue_of(late) == {"place": 1, "starts_in": 0, "ends_in": 4}
    assert queue_of(hogs[-1]) == {"place": 303, "starts_in": 604, "ends_in": 608}
    version = api().get(f"{V1}/bots/{bot.pk}/").json()["latest_version"]
    assert version["queue"] == {"place": 1, "starts_in": 0, "ends_in": 8}

    page = words(visitor().get(f"/matches/{hogs[-1].pk}/"))
    assert re.search("It is 303rd in the queue ?, and should start in about 10 minutes", page)
    page = words(visitor(other).get(f"/bots/{bot.pk}/"))
    assert re.search("1st in the queue.* Expect the verdict in about 10 seconds", page)
    assert f"1st Hearts #{late.pk} trial · in a few seconds" in words(visitor().get("/queue/"))
    assert "Yours, further back 21st Hearts" in words(visitor(owner).get("/queue/"))


def test_a_running_matchs_progress_says_when_its_slot_is_free(owner, other):
    add_worker()
    running = new_trial(owner)
    steps.renew(steps.claim(running.pk, "worker"), 1, 4)
    took(running, 100)
    assert queue_of(running) is None
    assert 300 <= queue_of(new_trial(other))["starts_in"] < 400


def test_waiting_ones_turn_is_not_reported_as_a_fault_of_the_arena(owner, other):
    add_worker()
    waiting = new_trial(other)
    a_minute_passes()
    steps.claim(new_trial(owner).pk, "worker")
    assert "Still waiting" not in words(visitor().get(f"/matches/{waiting.pk}/"))
    waiting.entrants.first().version.bot.versions.update(runtime="node")
    assert "Still waiting" in words(visitor().get(f"/matches/{waiting.pk}/"))


def test_a_match_that_is_not_due_yet_comes_after_those_that_are(owner, other):
    add_worker()
    paused, due = new_trial(owner), new_trial(other)
    Match.objects.filter(pk=paused.pk).update(not_before=timezone.now() + timedelta(minutes=5))
    assert (queue_of(due)["place"], queue_of(paused)["place"]) == (1, 2)
    assert 200 < queue_of(paused)["starts_in"] <= 300


def test_a_match_that_was_lost_with_its_worker_is_first(owner, other):
    add_worker()
    older, lost = flood(owner, 2)
    shares.save(Shares({f"user:{owner.pk}": 60}))
    trial = new_trial(other)
    retries.after_outage(steps.claim(lost.pk, "worker"), "Its worker died.")
    assert [queue_of(match)["place"] for match in (lost, trial, older)] == [1, 2, 3]


def test_without_a_worker_there_is_a_place_but_no_time(owner):
    assert queue_of(new_trial(owner)) == {"place": 1, "starts_in": None, "ends_in": None}


def test_private_matches_take_places_without_being_named(staff, other):
    add_worker()
    hidden = queued(started(staff, 4, private=True, game="war"))
    shares.save(Shares({f"user:{other.pk}": 60}))
    assert queue_of(new_trial(other))["place"] == 2
    page = visitor(other).get("/queue/")
    assert not re.search("War|bot0|Cup", words(page))
    assert not [match for match in hidden if f"/matches/{match.pk}/" in page.text]


def test_a_crowd_that_polls_a_long_queue_makes_no_query(
    owner, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(forecast, "KEEP_FOR", timedelta(hours=1))
    last = flood(owner, 100)[-1]
    forecast.current()
    with django_assert_num_queries(0):
        assert {forecast.current(last.created_at).of_match(last).place for _ in range(200)} == {100}


@pytest.mark.parametrize(
    ("cost", "age", "kept"), [(0.01, 3, False), (1, 3, True), (1, 21, False), (9, 31, False)]
)
def test_a_costly_forecast_is_kept_for_longer(owner, cost, age, kept):
    flood(owner, 100)
    first = forecast.current()
    first.cost, first.made_at = timedelta(seconds=cost), first.made_at - timedelta(seconds=age)
    assert (forecast.current() is first) == kept


def test_nobody_waits_while_a_long_queue_is_forecast_again(owner):
    flood(owner, 100)
    first = forecast.current()
    first.made_at -= timedelta(minutes=1)
    with forecast._making:
        assert forecast.current() is first


def test_what_is_queued_after_a_kept_forecast_has_a_place_too(owner, other, monkeypatch):
    monkeypatch.setattr(forecast, "KEEP_FOR", timedelta(hours=1))
    monkeypatch.setattr(forecast, "MAX_BUSY", 0)
    add_worker()
    idle, _ = ready_version(other, "idle"), flood(owner, 100)
    took(trials(idle)[0], 1.5)
    kept = forecast.current()
    for user, place, start in (owner, 101, 150), (other, 2, 2):
        bot = new_bot(user, "late")
        queue = api().get(f"{V1}/bots/{bot.pk}/").json()["latest_version"]["queue"]
        assert (queue["place"], queue["starts_in"]) == (place, start)
        assert queue_of(trials(bot.versions.get())[0]) == queue
    assert forecast.current() is kept
    assert kept.of_version(idle) is None


def test_the_upgrade_charges_queued_trials_to_their_owners(owner):
    trial = new_trial(owner)
    Match.objects.update(requested_by=None)
    loader, name = MigrationExecutor(connection).loader, ("matches", "0009_owners_of_trials")
    loader.get_migration(*name).operations[0].code(loader.project_state(name).apps, None)
    assert Match.objects.get(pk=trial.pk).requested_by == owner
