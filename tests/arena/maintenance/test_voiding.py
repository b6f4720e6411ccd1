"""`manage void_worker`."""

from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.workers import heartbeat
from cardpit_arena.ratings.models import Rating
from cardpit_arena.ratings.rebuilding import rebuild
from cardpit_arena.tournaments import services as tournaments
from tests.arena.factories import CRASH, ladder_match, new_bot, play, ready_version, trials
from tests.arena.tournaments.factories import names, places, play_out, queued, report, started


def void_worker(*arguments):
    call_command("void_worker", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


def on(worker, match, day=1):
    """It was played from noon to one, on that day of March."""
    noon = datetime(2026, 3, day, 12, tzinfo=UTC)
    times = {"started_at": noon, "ended_at": noon + timedelta(hours=1)}
    Match.objects.filter(pk=match.pk).update(worker=worker, **times)
    return match


def voided():
    return list(Match.objects.filter(status="void").order_by("pk"))


@pytest.fixture
def ladder(owner, house):
    mine = ready_version(owner)

    def played(worker, day=1):
        return on(worker, play(ladder_match(mine, house["random"]), [1, 0]), day)

    return played


def test_a_workers_results_are_taken_back_and_the_ratings_rebuilt(ladder, owner, client):
    ladder("good")
    rating = Rating.objects.filter(version__bot__owner=owner).values("elo", "matches")
    before = rating.get()
    bad = [ladder("bad"), ladder("bad")]

    assert "hearts, ladder: 2 to void" in void_worker("bad", "--dry-run")
    assert voided() == []
    assert "Matches voided: 2." in void_worker("bad")
    assert voided() == bad
    assert rating.get() == pytest.approx(before)
    assert Rating.objects.get(version__bot__owner=owner).fitted is not None
    assert rebuild("hearts", check_only=True) == []
    assert "operator voided" in client.get(f"/matches/{bad[0].pk}/").text
    assert "Matches voided: 0." in void_worker("bad")


@pytest.mark.parametrize(
    ("times", "days"),
    [
        (["--since", "2026-03-02"], [2, 3]),
        (["--until", "2026-03-02"], [1]),
        (["--since", "2026-03-01 12:30", "--until", "2026-03-02T12:30Z"], [1, 2]),
        (["--since", "2026-03-01T12:30-01:00", "--until", "2026-03-03T12:30+01:00"], [2]),
    ],
)
def test_a_range_takes_whatever_was_in_play_during_it(ladder, times, days):
    for day in (1, 2, 3):
        ladder("bad", day)
    void_worker("bad", *times)
    assert [match.started_at.day for match in voided()] == days


def test_a_host_stands_for_each_of_its_processes(ladder):
    bad = [ladder("rack:7"), ladder("rack:812")]
    for lookalike in ("rack2:7", "Rack:7", "rack:left"):
        ladder(lookalike)
    void_worker("rack")
    assert voided() == bad


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["bda"], "nearest names: bad"),
        (["bad", "--since", "1/3/2026"], "is not a time such as"),
        (["bad", "--since", "2026-03-02", "--until", "2026-03-01"], "must be earlier"),
    ],
)
def test_a_slip_voids_nothing(ladder, arguments, complaint):
    ladder("bad")
    with pytest.raises(CommandError, match=complaint):
        void_worker(*arguments)
    assert voided() == []


def test_it_tells_of_rejected_uploads_and_of_a_worker_that_is_still_running(owner):
    version = new_bot(owner).versions.get()
    on("bad", play(trials(version)[0], [CRASH, 0]))
    waiting = new_bot(owner, "second").versions.get()
    steps.claim(trials(waiting)[0].pk, "bad")
    heartbeat("bad", 1, {}, draining=False, problem="")
    said = void_worker("bad")
    assert "It rejected first v1, which owner will have to upload again." in said
    assert "bad is still at work" in said
    assert voided() == []


def test_a_bot_that_it_had_paused_plays_again(owner, house):
    mine, rival = ready_version(owner), house["basic"]
    for _ in range(5):
        Match.objects.filter(pk=play(ladder_match(mine, rival), [CRASH, 0]).pk).update(worker="bad")
    assert owner.bots.get().paused
    void_worker("bad")
    assert not owner.bots.get().paused


def test_a_finished_tournament_replays_the_match_and_what_hung_on_it(staff, client):
    cup = started(staff, 4, rated=True)
    upset = on("bad", report(cup, queued(cup)[0], [0, 1]))
    play_out(cup)
    assert places(cup)["bot0"] > 2

    assert f"Tournament {cup.pk} (Cup, finished) replays them." in void_worker("bad")
    cup.refresh_from_db()
    assert (cup.status, [names(match) for match in queued(cup)]) == ("running", [names(upset)])
    assert places(play_out(cup))["bot0"] == 1
    assert rebuild("hearts", check_only=True) == []
    assert "distrusts its worker" in client.get(f"/matches/{upset.pk}/").text


def test_a_result_that_the_scheduler_has_not_taken_in_is_voided_too(owner):
    cup = started(owner, 2)
    match = on("bad", play(queued(cup)[0], [1, 0]))
    void_worker("bad")
    assert (voided(), len(queued(cup))) == ([match], 1)


def test_a_cancelled_tournament_stays_cancelled(staff):
    cup = started(staff, 4, rated=True)
    match = on("bad", report(cup, queued(cup)[0]))
    tournaments.cancel(staff, cup)
    void_worker("bad")
    cup.refresh_from_db()
    assert (cup.status, queued(cup)) == ("cancelled", [])
    assert match in voided()
    assert not Rating.objects.exclude(matches=0).exists()
