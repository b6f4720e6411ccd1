"""Long matches leave slots for short ones, and are interrupted when they hold too many."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from tests.arena.contests.factories import make_contest
from tests.arena.factories import ready_version, trials
from tests.arena.queueing import flood, new_trial, took
from tests.arena.ratings.entrants import enter_team
from tests.arena.tournaments.factories import organise, started
from tests.workers.scheduler.dispatcher.helpers import Arena, challenges, off_the_ladder


@pytest.mark.parametrize(("seconds", "slots_held"), [(1, 2), (300, 1)])
def test_challenges_fill_every_slot_only_once_one_has_been_short(owner, house, seconds, slots_held):
    first, *_ = challenges(owner, house, 5)
    arena = Arena(2)
    arena.tick()
    assert arena.playing == [first]
    took(first, seconds)
    arena.end()
    arena.tick()
    assert len(arena.playing) == slots_held


@pytest.mark.parametrize("on_the_ladder", [False, True])
def test_slow_trials_give_up_a_slot_as_soon_as_one_has_run_long(owner, on_the_ladder):
    hogs, arena = flood(owner, 5), Arena(2)
    if not on_the_ladder:
        off_the_ladder()
    arena.tick()
    took(hogs[0], 60)
    arena.tick(1)
    assert arena.end(1) is None
    arena.tick()
    # The trial that ended has passed, so the slot that the others may not have is the ladder's.
    first_on_the_ladder = Match.objects.filter(kind="ladder").order_by("pk")[:1]
    assert len(first_on_the_ladder) == on_the_ladder
    assert arena.playing == [hogs[0], *first_on_the_ladder]


@pytest.mark.parametrize(("minutes", "slots_held"), [(2, 1), (60, 2)])
def test_long_matches_leave_half_of_the_slots_just_before_staffs_tournament(
    owner, other, director, house, minutes, slots_held
):
    organise(director, starts_at=timezone.now() + timedelta(minutes=minutes))
    for user in owner, other:
        challenges(user, house, 2)
    arena = Arena(2)
    arena.tick()
    assert len(arena.playing) == slots_held


def long_challenges(users, house):
    """An arena whose slots each hold one user's challenge. The last user's is the newest."""
    matches, arena = [challenges(user, house, 1)[0] for user in users], Arena(len(users))
    arena.tick()
    for age, match in enumerate(reversed(matches)):
        took(match, 60 + age)
    return arena, matches


def test_the_newest_long_match_makes_room_for_a_trial_and_is_played_again(
    owner, other, director, house
):
    arena, (oldest, newest) = long_challenges([owner, other], house)
    lost = next(claim for claim in arena.claims if claim.match_id == newest.pk)
    trial = new_trial(director)
    arena.scheduler.tick()
    assert not steps.renew(lost, 0, 0, None)
    arena.claims.remove(lost)
    arena.tick()
    assert arena.playing == [oldest, trial]
    assert arena.end(1) == newest
    newest.refresh_from_db()
    assert (newest.failures, newest.outages) == (0, 0)


@pytest.mark.parametrize("spared", ["nearly done", "on the only slot", "nobody waits"])
def test_a_long_match_is_not_interrupted_in_vain(owner, other, director, house, spared):
    users = [owner] if spared == "on the only slot" else [owner, other]
    arena, matches = long_challenges(users, house)
    if spared == "nearly done":
        Match.objects.filter(pk=matches[0].pk).update(progress_done=9, progress_total=10)
    if spared != "nobody waits":
        new_trial(director)
    arena.tick(5)
    assert set(arena.playing) == set(matches)


@pytest.mark.parametrize("slots", [1, 2])
def test_staffs_tournament_takes_its_share_from_long_matches_that_began_first(
    owner, other, director, house, slots
):
    arena, matches = long_challenges([owner, other][:slots], house)
    started(director, 6, format="round_robin")
    off_the_ladder()
    for _ in range(8):
        arena.tick(5)
    assert [one.kind for one in Match.objects.filter(status="running")] == ["tournament"] * slots
    assert set(Match.objects.queued()) >= set(matches)


def test_a_slow_bot_does_not_take_every_slot_through_the_ladder(owner, other):
    slow = ready_version(owner, games=["klondike"])
    took(trials(slow)[0], 60)
    arena = Arena(2)

    def play_for(seconds):
        for _ in range(seconds):  # the house bots' own matches are short
            for index, match in reversed(list(enumerate(arena.playing))):
                if not match.entrants.filter(version__bot__house=""):
                    arena.end(index)
            arena.tick(1)

    play_for(8)
    quick = ready_version(other, games=["war"])
    play_for(2)
    assert sum(match.entrants.filter(version=slow).exists() for match in arena.playing) == 1
    assert Match.objects.filter(kind="ladder", entrants__version=quick).exists()
    assert len(arena.playing) == 2


def test_trials_end_on_a_host_so_busy_that_every_match_proves_long(owner):
    ready_version(owner, "first", ["klondike"])
    arena, elapsed = Arena(2), Counter()
    for step in range(36):
        if step == 3:
            late = flood(owner, 3)
        arena.tick(11)
        arena.claims = [claim for claim in arena.claims if claim.current().exists()]
        for index, match in reversed(list(enumerate(arena.playing))):
            elapsed[match.pk, match.attempt] += 11
            took(match, elapsed[match.pk, match.attempt])
            if elapsed[match.pk, match.attempt] > 50:
                arena.end(index)
    assert not Match.objects.unfinished().filter(pk__in=[trial.pk for trial in late])
    assert max(attempt for _, attempt in elapsed) == 2, "one that is played again may end"


def test_a_contest_of_long_matches_queues_only_a_few(owner):
    contest = make_contest(owner, options={"hands": 1000})
    for number in range(6):
        enter_team(contest, f"team{number}")
    arena = Arena(2)
    for _ in range(5):
        arena.tick(2)
    assert len(arena.playing) == 1
    assert 1 <= contest.matches.queued().count() <= 3
