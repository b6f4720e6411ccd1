"""Whose match gets the next free slot: users, staff's tournaments, the ladder and contests."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cardpit_arena.accounts.models import User
from cardpit_arena.lifecycle import dispatch, retries, shares, steps
from cardpit_arena.lifecycle.backlog import Backlog, StaffTournaments
from cardpit_arena.matches.models import Match
from cardpit_arena.tournaments.models import Tournament
from tests.arena.contests.factories import make_contest
from tests.arena.factories import finish, ready_version
from tests.arena.queueing import flood, new_trial
from tests.arena.ratings.entrants import enter_team
from tests.arena.tournaments.factories import organise, started
from tests.workers.scheduler.dispatcher.helpers import Arena, off_the_ladder


def test_nothing_of_a_hogs_waits_in_the_broker_ahead_of_another_users_trial(owner, other):
    hogs, arena = flood(owner, 20), Arena(2)
    arena.tick(1)
    assert (arena.playing, arena.broker) == (hogs[:2], [])
    late = new_trial(other)
    arena.tick()
    assert arena.end(1) == late


def test_slots_that_end_together_both_go_on_without_a_tick(owner):
    hogs, arena = flood(owner, 5), Arena(2)
    arena.tick()
    assert [arena.end(0), arena.end(1)] == hogs[2:4]


def test_a_message_whose_slot_was_filled_by_a_successor_is_taken_back(owner, other):
    hogs, arena = flood(owner, 3), Arena(1)
    arena.tick(1)
    finish(arena.claims.pop(), [1, 0])
    late = new_trial(other)
    arena.scheduler.tick()
    steps.claim(hogs[1].pk, "worker")
    arena.scheduler.tick()
    assert (arena.broker, dispatch.is_sent(late.pk)) == ([late.pk], False)
    arena.scheduler.tick()
    assert shares.successors_of(hogs[1].pk)[0] == late.pk


def test_a_lost_attempt_is_charged_and_a_new_scheduler_knows_it(owner, other):
    hogs, arena = flood(owner, 2), Arena(1)
    arena.tick(4)
    retries.after_outage(arena.claims.pop(), "It killed its worker.")
    late = new_trial(other)
    arena.new_scheduler()
    arena.tick()
    assert arena.playing == hogs[:1]
    assert shares.load().usage == {f"user:{owner.pk}": pytest.approx(4, rel=0.1)}
    assert arena.end() == late


@pytest.mark.parametrize(
    ("organiser", "played"), [("director", {6, 7, 8}), ("other", {0, 1, 2, 3})]
)
def test_only_staffs_tournaments_keep_half_against_many_accounts(db, request, organiser, played):
    started(request.getfixturevalue(organiser), 6, format="round_robin")
    off_the_ladder()
    for number in range(4):
        flood(User.objects.create_user(f"hog{number}"), 5)
    arena, kinds = Arena(1), []
    for _ in range(12):
        arena.tick(1)
        kinds.append(arena.playing[0].kind)
        arena.end()
    assert kinds.count("tournament") in played


def test_an_awaited_trial_goes_before_its_owners_others(owner, director):
    organise(director)
    awaited = flood(owner, 5)[-1]
    Match.objects.filter(pk=awaited.pk).update(awaited_by=director)
    arena = Arena(1)
    arena.tick()
    assert arena.playing == [awaited]


def test_a_hog_does_not_get_the_slot_between_two_rounds(owner, director, monkeypatch):
    started(director, 3)
    off_the_ladder()
    flood(owner, 5)
    arena = Arena(2)
    arena.tick(1)
    assert arena.end([match.kind for match in arena.playing].index("tournament")) is None
    with monkeypatch.context() as patch:  # as if the match had ended in the middle of this tick
        patch.setattr(steps, "advance_tournaments", lambda: None)
        arena.scheduler.tick()
    arena.tick()
    assert [match.kind for match in arena.playing] == ["trial", "tournament"]


def test_the_ladder_plays_beside_a_backlog(owner, other):
    ready_version(other)
    flood(owner, 30)
    arena, kinds = Arena(1), []
    for _ in range(10):
        arena.tick(4)
        kinds.append(arena.playing[0].kind)
        arena.end()
    assert kinds.count("ladder") == 2


def test_a_tick_loads_one_match_for_each_user_however_many_wait(owner, other):
    first, late, arena = flood(owner, 3000)[0], new_trial(other), Arena(2)
    assert {job.match for job in Backlog().heads} == {first.pk, late.pk}
    arena.tick()
    with CaptureQueriesContext(connection) as queries:
        arena.scheduler.tick()
    assert len(queries) <= 8
    assert not [query for query in queries if not query["sql"].startswith("SELECT")]


def test_each_contest_gets_matches_however_many_teams_another_has(owner):
    large, small = make_contest(owner), make_contest(owner)
    for number in range(12):
        enter_team(small if number < 2 else large, f"team{number}")
    arena, played = Arena(1), []
    for _ in range(8):
        arena.tick(3)
        played.append(arena.playing[0].contest)
        arena.end()
    assert (played.count(large), played.count(small)) == (4, 4)


def test_a_contests_tournament_is_staffs_but_its_scrimmage_is_not(owner, other):
    contest, cup = make_contest(owner), started(owner, 2)
    Tournament.objects.update(contest=contest)
    Match.objects.filter(fixture__tournament=cup).update(contest=contest)
    scrimmage = new_trial(other)
    Match.objects.filter(pk=scrimmage.pk).update(kind="challenge", contest=contest)
    staff = StaffTournaments()
    assert staff.expected
    assert {job.kind: job.accounts for job in Backlog(staff.organisers).heads} == {
        "tournament": (f"staff:contest {contest.pk}",),
        "challenge": (f"user:{other.pk}",),
    }
