"""Threads with a connection each. A missing lock shows only when these run on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from cardpit_arena.bots.house import house_versions
from cardpit_arena.common import datadir
from cardpit_arena.common.errors import OverQuota
from cardpit_arena.lifecycle import steps
from cardpit_engine.catalog import game_ids
from tests.arena.factories import (
    CRASH,
    finish,
    ladder_match,
    new_bot,
    new_version,
    ready_version,
    trials,
)
from tests.arena.ratings.test_ratings import replayed, stored

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(work, items):
    """Calls `work` on each item in a thread of its own, all starting together."""
    items = list(items)
    start = Barrier(len(items))

    def run(item):
        start.wait()
        try:
            return work(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(run, items))


def test_one_of_many_workers_wins_a_claim(house):
    match = ladder_match(*house.values())
    claims = at_once(lambda worker: steps.claim(match.pk, worker), "abcdefgh")
    assert len([claim for claim in claims if claim]) == 1


def test_results_that_arrive_together_and_twice_make_one_unbroken_ledger(owner, house):
    version = ready_version(owner)
    claims = [steps.claim(ladder_match(version, house["basic"]).pk, "worker") for _ in range(6)]
    counted = at_once(lambda claim: finish(claim, [claim.match_id % 3, 1]), claims * 2)
    assert counted.count(True) == stored("hearts")[version][1] == 6
    assert stored("hearts") == replayed("hearts")


@pytest.mark.parametrize(("outcome", "verdict"), [(1, "ready"), (CRASH, "rejected")])
def test_trials_that_end_together_reach_a_verdict(owner, outcome, verdict):
    version = new_bot(owner, games=game_ids()[:8]).versions.get()
    claims = [steps.claim(trial.pk, "worker") for trial in trials(version)]
    assert all(at_once(lambda claim: finish(claim, [outcome, 0]), claims))
    version.refresh_from_db()
    assert version.status == verdict


def test_uploads_that_arrive_together_are_numbered_and_keep_to_the_quota(owner, settings):
    settings.MAX_VERSIONS_PER_DAY = 4
    bot = new_bot(owner)

    def upload(_):
        try:
            return new_version(bot).number
        except OverQuota:
            return 0

    assert sorted(at_once(upload, range(6))) == [0, 0, 0, 2, 3, 4]


def test_house_bots_made_together_are_made_once():
    first, *rest = at_once(lambda _: house_versions(), range(6))
    assert rest == [first] * 5


def test_arenas_that_start_together_agree_on_a_secret_key(tmp_path):
    keys = at_once(lambda _: datadir.secret_key(datadir.prepare(tmp_path / "data")), range(8))
    assert len(set(keys)) == 1
    assert len(keys[0]) >= 50
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["secret-key"]
