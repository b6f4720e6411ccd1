from datetime import timedelta
from functools import partial
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.db.models import F
from django.utils import timezone

from cardpit_arena.bots.services import update_bot
from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Entrant
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings import fitting, ledger, refitter, rereads
from cardpit_arena.ratings.fit_process import FitProcess
from cardpit_arena.ratings.fitting import refit
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit, Ledger, LedgerLine, Rating
from cardpit_arena.ratings.queries import count_ranked, leaderboard, standing_of
from cardpit_arena.ratings.rebuilding import rebuild
from cardpit_arena.ratings.refitter import refit_stale
from cardpit_arena.ratings.services import void_match
from cardpit_engine.stats import fits
from cardpit_engine.stats.tallies import Tallies
from tests.arena.contests.factories import make_contest
from tests.arena.factories import finish, ladder_match, play, ready_version
from tests.arena.histories import eventful_history
from tests.arena.lifecycle.test_races import at_once
from tests.arena.ratings.entrants import enter_team


@pytest.fixture(autouse=True)
def _no_cooldown(monkeypatch):
    monkeypatch.setattr(refitter, "COOLDOWN_FACTOR", 0)


def beat(winner, loser, times=1):
    return [play(ladder_match(winner, loser), [1, 0]) for _ in range(times)]


def figures():
    return list(Rating.objects.order_by("version").values_list("elo", "matches", "fitted", "low"))


def rebuild_ratings(*arguments):
    call_command("rebuild_ratings", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_rank_follows_the_fit_and_close_neighbours_are_marked(owner, other, house):
    early, late = ready_version(owner, "early"), ready_version(other, "late")
    beat(early, house["random"], 8)
    beat(late, house["random"], 8)
    beat(early, late, 7)
    beat(late, early, 6)
    assert [row.bot.name for row in leaderboard(Ladder.for_game("hearts"))] == [
        "late",
        "early",
        "random",
    ]

    assert refit_stale() == ["hearts"]
    rows = leaderboard(Ladder.for_game("hearts"))
    shown = [(row.rank, row.bot.name, row.too_close) for row in rows]
    assert shown == [(1, "early", False), (2, "late", True), (3, "random", False)]
    assert all(row.low < row.fitted < row.high for row in rows)
    assert rows[2].fitted == 1000
    assert [leaderboard(Ladder.for_game("hearts"), start, start + 1) for start in range(4)] == [
        *([row] for row in rows),
        [],
    ]
    assert [standing_of(row.bot, Ladder.for_game("hearts")) for row in rows] == rows
    assert (
        count_ranked(Ladder.for_game("hearts")),
        standing_of(house["basic"].bot, Ladder.for_game("hearts")),
    ) == (3, None)


def test_a_newcomer_is_listed_before_its_first_fit(owner, house):
    beat(house["basic"], house["random"])
    refit_stale()
    beat(ready_version(owner), house["basic"])
    last = leaderboard(Ladder.for_game("hearts"))[-1]
    assert (last.rank, last.bot.name, last.fitted, last.too_close) == (3, "first", None, False)
    refit_stale()
    assert leaderboard(Ladder.for_game("hearts"))[0].bot.name == "first"


def test_only_a_new_line_or_a_change_of_field_calls_for_a_refit(owner, house):
    version = ready_version(owner)
    first, _ = beat(version, house["basic"], 2)
    for change in (lambda: void_match(first.pk), lambda: update_bot(version.bot, retired=True)):
        assert (refit_stale(), refit_stale()) == (["hearts"], [])
        change()
    assert refit_stale() == ["hearts"]
    assert version.ratings.get().fitted is None


def test_a_voided_match_leaves_no_trace_in_the_fit(owner, house):
    version = ready_version(owner)
    beat(version, house["random"], 2)
    refit(Ladder.for_game("hearts"))
    before = [row[2:] for row in figures()]
    [upset] = beat(house["random"], version)
    refit(Ladder.for_game("hearts"))
    assert [row[2:] for row in figures()] != before
    void_match(upset.pk)
    refit(Ladder.for_game("hearts"))
    assert [row[2:] for row in figures()] == before


def test_a_refit_reads_only_the_lines_since_the_tallies_were_saved(house, monkeypatch):
    monkeypatch.setattr(fitting, "SAVE_EVERY", 3)
    read, lines = [], ledger.lines
    monkeypatch.setattr(ledger, "lines", lambda *span: read.append(span[1:]) or lines(*span))
    for _ in range(4):
        beat(house["basic"], house["random"], 2)
        refit(Ladder.for_game("hearts"))
    assert read == [(0, 2), (0, 4), (4, 6), (4, 8)]
    assert "agrees" in rebuild_ratings("--check")


def test_one_scheduler_refits_at_a_time_and_another_takes_over_if_it_dies(house, monkeypatch):
    beat(house["basic"], house["random"])
    concurrent = []

    def die(fit):
        concurrent.append(refit_stale())
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(fitting.RunningFit, "refit", die)
        assert (refit_stale(), concurrent) == ([], [[]])
    assert refit_stale() == []
    Fit.objects.update(not_before=timezone.now() - timedelta(seconds=1))
    assert refit_stale() == ["hearts"]


def test_a_slow_fit_does_not_replace_a_later_one(house):
    beat(house["basic"], house["random"], 2)
    refit(Ladder.for_game("hearts"))
    before = figures()
    fitting.publish(Ladder.for_game("hearts"), Tallies(), through=1, save=False)
    assert figures() == before


def test_a_rebuild_finds_and_repairs_every_kind_of_damage(owner, house, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH_SIZE", 7)
    monkeypatch.setattr(fitting, "SAVE_EVERY", 1)
    eventful_history(house, Random(3))
    refit(Ladder.for_game("hearts"))
    correct, basic = figures(), Rating.objects.filter(version=house["basic"])
    voided = Entrant.objects.filter(match__status="void", elo_after__isnull=False)
    never_played = ready_version(owner)
    for damage in (
        lambda: basic.update(elo=F("elo") + 1e-9),
        lambda: basic.update(matches=0),
        lambda: basic.update(low=0),
        lambda: basic.delete(),
        lambda: voided.update(elo_after=0),
        lambda: Fit.objects.update(tallies=b"torn"),
        lambda: Fit.objects.update(tallies=Tallies().save()),
        lambda: Rating.objects.create(ladder="hearts", version=never_played, elo=1),
    ):
        assert rebuild_ratings("--check") == "hearts: agrees with the ledger\n"
        damage()
        damaged = figures()
        with pytest.raises(CommandError, match="hearts are not right"):
            rebuild_ratings("--check")
        assert figures() == damaged
        assert "mended" in rebuild_ratings("hearts")
        assert figures() == correct
    assert rebuild_ratings("--check") == "hearts: agrees with the ledger\n"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: LedgerLine.objects.filter(sequence=2).delete(), "line 2 is missing"),
        (lambda: Ledger.objects.all().delete(), "past its recorded length of 0"),
        (lambda: Entrant.objects.update(place=None), "has no places"),
    ],
)
def test_nothing_is_rebuilt_from_a_damaged_ledger(house, damage, message):
    beat(house["basic"], house["random"], 3)
    damage()
    before, printed = figures(), StringIO()
    with pytest.raises(CommandError):
        call_command("rebuild_ratings", stdout=printed)
    assert message in printed.getvalue()
    assert figures() == before


def test_rebuilding_names_an_unknown_game_and_accepts_an_unplayed_one(db):
    with pytest.raises(CommandError, match="did you mean hearts"):
        rebuild_ratings("heart")
    assert rebuild_ratings("hearts") == "hearts: agrees with the ledger\n"
    assert rebuild_ratings() == "No game has a rated match yet.\n"


def test_results_refits_and_rebuilds_may_all_come_at_once(transactional_db, owner, house):
    version = ready_version(owner)
    [first] = beat(version, house["basic"])
    claims = [steps.claim(ladder_match(version, house["basic"]).pk, "worker") for _ in range(4)]
    results = [partial(finish, claim, [claim.match_id % 3, 1]) for claim in claims]
    tasks = [refit_stale, refit_stale, partial(void_match, first.pk)]
    done = at_once(lambda work: work(), [*results, *tasks, partial(rebuild, "hearts")])
    assert done[-1] == []
    refit_stale()
    assert Fit.objects.get().sequence == 6
    assert rebuild("hearts", check_only=True) == []


def test_a_refitter_reads_each_line_once_until_another_has_touched_the_fit(house, monkeypatch):
    read, lines, kept = [], ledger.lines, refitter.Refitter()
    monkeypatch.setattr(ledger, "lines", lambda *span: read.append(span[1:]) or lines(*span))
    for fit in kept.refit_stale, kept.refit_stale, refit_stale, kept.refit_stale:
        beat(house["basic"], house["random"])
        assert fit() == ["hearts"]
    assert read == [(0, 1), (1, 2), (0, 3), (0, 4)]
    assert rebuild("hearts", check_only=True) == []


def test_a_rebuild_also_mends_the_tallies_in_a_refitters_memory(house):
    beat(house["basic"], house["random"], 2)
    Fit.objects.create(ledger_id="hearts", tallies=Tallies().save(), tallied=1)
    (kept := refitter.Refitter()).refit_stale()
    assert rebuild("hearts")
    beat(house["random"], house["basic"])
    assert (kept.refit_stale(), rebuild("hearts", check_only=True)) == (["hearts"], [])


def test_a_refit_writes_only_the_ratings_that_have_moved(house, monkeypatch):
    beat(house["basic"], house["random"])
    refit(Ladder.for_game("hearts"))
    monkeypatch.setattr(fitting, "_update_figures", (written := []).extend)
    refit(Ladder.for_game("hearts"))
    assert written == []
    beat(house["basic"], house["random"])
    refit(Ladder.for_game("hearts"))
    assert len(written) == 2


def test_ladders_that_want_a_fit_share_one_allowance_of_time(house, monkeypatch):
    monkeypatch.setattr(refitter, "COOLDOWN_FACTOR", 10)
    monkeypatch.setattr(refitter, "thread_time", iter(range(9)).__next__)  # a second each
    for game in "hearts", "golf":
        play(ladder_match(house["basic"], house["random"], game=game), [1, 0])
    began = timezone.now()
    assert len(refit_stale()) == 2
    assert Fit.objects.filter(not_before__gte=began + timedelta(seconds=20)).count() == 2


def test_a_refitter_whose_process_has_ended_starts_again_from_the_saved_tallies(house):
    kept = refitter.Refitter(process := FitProcess())
    try:
        for _ in range(2):
            beat(house["basic"], house["random"])
            assert (kept.refit_stale(), rebuild("hearts", check_only=True)) == (["hearts"], [])
            process.kill()
    finally:
        process.kill()


def test_a_large_arena_refits_within_seconds_when_a_bot_comes_back(owner, house, monkeypatch):
    monkeypatch.setattr(rereads, "SECONDS_A_ROW", rereads.MAX_SECONDS)
    version, now = ready_version(owner), [0]
    beat(version, house["basic"])
    kept = refitter.Refitter(clock=lambda: now[0])
    for retired, refitted in (False, 1), (False, 0), (False, 0), (True, 1), (False, 1):
        update_bot(version.bot, retired=retired)
        now[0] += 1
        assert len(kept.refit_stale()) == refitted
        assert (Rating.objects.get(version=version).fitted is None) == retired


@pytest.mark.parametrize("in_a_contest", [False, True])
def test_a_contests_fit_never_starts_from_the_last(owner, monkeypatch, in_a_contest):
    monkeypatch.setattr(fits, "MIN_WARM_PAIRS", 0)
    contest, kept = make_contest(owner, "hearts"), refitter.Refitter()
    starts, find_mode = [], fits._find_mode
    monkeypatch.setattr(
        fits, "_find_mode", lambda *args: starts.append(args[1]) or find_mode(*args)
    )
    versions = [enter_team(contest, name).version for name in ("one", "two")]
    if not in_a_contest:
        contest, versions = None, [ready_version(one.bot.owner) for one in versions]
    for _ in range(2):
        play(create_match("hearts", versions, kind="ladder", rated=True, contest=contest), [1, 0])
        starts.clear()
        kept.refit_stale()
    assert starts[0].any() != in_a_contest


@pytest.mark.parametrize("error", [SchedulerStopped, OperationalError, ZeroDivisionError])
def test_only_a_fault_of_the_fit_is_logged_as_one(owner, house, caplog, error):
    def fitter(*_):
        raise error

    beat(ready_version(owner), house["basic"])
    assert refitter.Refitter(fitter).refit_stale() == []
    is_fault = error is not SchedulerStopped
    assert ("rebuild_ratings" in caplog.text, "Traceback" in caplog.text) == (is_fault, is_fault)
