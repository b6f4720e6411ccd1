"""A bracket is derived after a result only if a slot can gain by that."""

import pytest

from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.services import void_match
from cardpit_arena.tournaments import progress
from tests.arena.factories import finish, play
from tests.arena.tournaments.factories import started


@pytest.fixture
def derived(monkeypatch):
    calls, state_of = [], progress.state_of
    monkeypatch.setattr(progress, "state_of", lambda one: calls.append(one) or state_of(one))
    return calls


def queued():
    return list(Match.objects.queued().filter(kind="tournament").order_by("pk"))


def test_a_swiss_is_derived_once_a_round_and_for_a_match_that_failed(owner, derived):
    cup = started(owner, 6, format="swiss")
    derived.clear()
    first, second, failed = queued()
    for match in first, second:
        before = cup.revision
        play(match, [1, 0])
        steps.advance_tournaments()
        cup.refresh_from_db()
        assert (match.fixture.scores, cup.revision, derived) == ([1, 0], before + 1, [])
    void_match(failed.pk)
    steps.advance_tournaments()
    (again,) = queued()
    play(again, [1, 0])
    steps.advance_tournaments()
    assert (len(derived), len(queued())) == (2, 3)


def test_another_format_is_derived_once_its_queue_runs_low(owner, derived, monkeypatch):
    monkeypatch.setattr(progress, "AMPLE_QUEUE", 0)
    started(owner, 10, format="round_robin")
    derived.clear()
    first, *others = queued()
    claim, counts = steps.claim(first.pk, "worker"), []
    for match in others[:3]:
        play(match, [1, 0])
        steps.advance_tournaments()
        counts.append(len(derived))
    assert counts == [0, 0, 1]
    finish(claim, [1, 0])
    steps.advance_tournaments()
    assert len(derived) == 2  # with none running, no later result is certain
