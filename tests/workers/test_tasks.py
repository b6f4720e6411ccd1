"""The task, with its real runner, sandbox and bots."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import pytest

from cardpit_arena.lifecycle import dispatch, shares
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.models import LedgerLine, Rating, TotalCounts
from cardpit_engine.chance import seed_hash
from cardpit_engine.matches.records import read_record
from cardpit_workers.tasks import play_match
from tests import bots
from tests.arena.factories import ladder_match, passed, ready_version, trials

pytestmark = pytest.mark.django_db(transaction=True)


def upload(owner, text):
    return upload_bot(owner, "mine", ["klondike"], BytesIO(text.encode()), "bot.py").versions.get()


def short(match):
    Match.objects.filter(pk=match.pk).update(deals=1, options={"max_moves": 5})
    return match.pk


def test_a_task_delivered_again_and_again_counts_once(owner, house):
    version = ready_version(owner, games=["klondike"])
    pk = short(ladder_match(version, house["basic"], game="klondike"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(play_match.run, [pk, pk]))
    play_match.run(pk)
    match = Match.objects.get(pk=pk)
    assert (match.status, match.attempt, match.sequence) == ("finished", 1, 1)
    assert (LedgerLine.objects.count(), Rating.objects.get(version=version).matches) == (1, 1)
    counts = TotalCounts.objects.get(version=version).counts
    assert (counts["deals"], counts["moves"]) == (1, 5)
    with match.record.open("rb") as file:
        assert seed_hash(next(read_record(file))["seed"]) == match.seed_hash


def test_a_slot_goes_on_to_its_successor_and_ignores_a_recalled_message(house):
    pair = house["random"], house["basic"]
    first, recalled, successor = (short(ladder_match(*pair, game="klondike")) for _ in range(3))
    dispatch.mark_sent([first])
    shares.save_successors({first: [first, successor]})
    for pk in recalled, first:
        play_match.run(pk, unless_recalled=True)
    statuses = Match.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["finished", "queued", "finished"]


def test_a_failed_trial_shows_the_owner_the_traceback(owner):
    version = upload(owner, bots.source("print('so far so good'); 1 / 0"))
    (trial,) = trials(version)
    play_match.run(trial.pk)
    version.refresh_from_db()
    assert version.status == "rejected"
    assert "line 6, in act" in version.error
    assert "so far so good" in trial.entrants.first().log.text


def test_a_failure_of_ours_costs_nobody_anything(owner, house):
    version = passed(upload(owner, bots.source()))
    Path(version.file.path).write_bytes(b"damaged")
    pk = short(ladder_match(version, house["basic"], game="klondike"))
    play_match.run(pk)
    match = Match.objects.get(pk=pk)
    assert (match.status, match.failures, Rating.objects.count()) == ("queued", 1, 0)
    assert "is damaged" in match.last_failure
