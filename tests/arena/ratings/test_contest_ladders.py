"""Contests' ladders, with the real matchmaker, ledger and fit. The tests decide who wins."""

import json
import os
import subprocess
import sys
from datetime import timedelta
from io import StringIO
from itertools import islice
from random import Random
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.accounts.services import issue_token
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.contests.models import Contest, ContestEntry
from cardpit_arena.lifecycle import steps
from cardpit_arena.maintenance.voiding import void_result
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker
from cardpit_arena.organising import contests, entries
from cardpit_arena.ratings.closing import ladder_state
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Fit, Rating
from cardpit_arena.ratings.queries import current_ratings, leaderboard
from cardpit_arena.ratings.refitter import refit_stale
from cardpit_arena.web.bot_history import history_in
from cardpit_arena.web.leaderboards import bot_counts_by_game
from cardpit_workers.scheduler import opponents
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.settling import follow_contests
from tests.arena.api.client import V1, api
from tests.arena.contests.factories import make_contest
from tests.arena.factories import finish, ladder_match, play, ready_version
from tests.arena.histories import rating_history
from tests.arena.queueing import add_worker
from tests.arena.ratings.entrants import enter_house_bot, enter_team, enter_version

HOLDEM = "texas_holdem"
FEW_MATCHES = 6


@pytest.fixture(autouse=True)
def _short_ladders(monkeypatch):
    monkeypatch.setattr(opponents, "MAX_MATCHES", FEW_MATCHES)


@pytest.fixture
def contest(owner, house):
    return make_contest(owner, deals=3, table_seconds=7, options={"hands": 9})


def board(contest):
    contest.refresh_from_db()
    return leaderboard(Ladder.for_contest(contest))


def refit_all():
    Fit.objects.update(not_before=timezone.now())
    return refit_stale()


def next_matches(contest, count=4):
    contest.refresh_from_db()
    return list(islice(Matchmaker(Random(0)).contest_matches([contest])[contest.pk], count))


def play_until_rest(contest):
    """The newest version always wins, and `random` always loses."""
    played = []
    while matches := next_matches(contest):
        played += [play(match, [one.version_id for one in match.line_up]) for match in matches]
        assert all(match.sequence for match in played), "The ladder is final."
        refit_all()
    return played


def beats(contest, winner, loser):
    contest.refresh_from_db()
    return play(steps.queue_ladder_match(HOLDEM, [winner.version, loser.version], contest), [1, 0])


def close(contest):
    Contest.objects.filter(pk=contest.pk).update(closes_at=timezone.now())
    contest.refresh_from_db()


def state(contest):
    refit_all()
    follow_contests()
    return api(contest.created_by).get(f"{V1}/contests/{contest.pk}/").json()["ladder_state"]


def settled(contest, teams=2):
    entered = [enter_team(contest, f"team{number}") for number in range(teams)]
    close(contest)
    play_until_rest(contest)
    assert state(contest) == "final"
    return entered


def test_it_plays_the_entered_versions_under_its_set_up_and_centres_on_1000(contest):
    entered = [enter_team(contest, name) for name in ("ada", "bob", "cy")]
    newer = BotVersion.objects.create(bot=entered[0].bot, number=2, status="ready")
    Bot.objects.filter(pk=newer.bot_id).update(active_version=newer)
    played = play_until_rest(contest)
    setups = {(one.deals, one.table_seconds, one.options["hands"], one.rated) for one in played}
    assert setups == {(3, 7, 9, True)}
    rows = api(contest.created_by).get(f"{V1}/contests/{contest.pk}/ratings/").json()["results"]
    assert [(row["team_name"], row["version"], row["earlier_version"]) for row in rows] == [
        (entry.team.name, entry.version_id, False) for entry in reversed(entered)
    ]
    assert fmean(row["fitted"] for row in rows) == pytest.approx(1000, abs=5)
    assert fmean(row["elo"] for row in rows) == pytest.approx(1000)


@pytest.mark.parametrize("names", [["random"], ["basic"], ["random", "basic"], ["search"]])
def test_house_bots_that_are_entered_late_are_linked_to_the_teams(contest, names):
    teams = {enter_team(contest, name).version_id for name in ("ada", "bob")}
    play_until_rest(contest)
    house = {enter_house_bot(contest, name).version_id for name in names}
    seated = [{one.version_id for one in match.line_up} for match in play_until_rest(contest)]
    assert set().union(*seated) <= teams | house
    assert sum(bool(one & teams and one & house) for one in seated) >= 5
    fitted = {row.bot.house or row.team_name: row.fitted for row in board(contest)}
    assert fitted.keys() == {"ada", "bob", *names}
    if "random" in names:
        assert fitted["bob"] > fitted["ada"] > fitted["random"] == 1000


@pytest.mark.parametrize(("teams", "sizes"), [(1, set()), (3, {2}), (4, {4})])
def test_no_team_fills_two_places_when_there_are_too_few_for_a_table(owner, teams, sizes):
    contest = make_contest(owner, "hearts")
    for number in range(teams):
        enter_team(contest, f"team{number}")
    seated = [[one.version_id for one in match.line_up] for match in next_matches(contest)]
    assert {len(one) for one in seated} == {len(set(one)) for one in seated} == sizes


def test_an_organisers_reference_bots_are_rated_but_never_meet(contest):
    team = enter_team(contest, "ada")
    for name in "easy", "hard":
        enter_version(contest, contest.created_by, name)
    played = play_until_rest(contest)
    assert all(team.version_id in {one.version_id for one in match.line_up} for match in played)
    assert {row.bot.name: row.team_id for row in board(contest)} == {
        "ada": team.team_id,
        "easy": None,
        "hard": None,
    }


def test_nothing_of_a_contest_reaches_the_public_ladder(contest, other, house, client):
    Contest.objects.update(private=False)
    version = ready_version(other, games=[HOLDEM])
    play(ladder_match(house["basic"], version, game=HOLDEM), [1, 0])
    refit_all()

    def public():
        return (
            leaderboard(Ladder.for_game(HOLDEM)),
            bot_counts_by_game(),
            api().get(f"{V1}/export/matches/?game={HOLDEM}").getvalue(),
            list(client.get(f"/games/{HOLDEM}/").context["matches"]),
            [
                (list(current_ratings(bot)), list(rating_history(bot)))
                for bot in (version.bot, house["basic"].bot)
            ],
            history_in(version.bot, Ladder.for_game(HOLDEM)).overall,
        )

    before = public()
    ours = ContestEntry.objects.create(contest=contest, bot=version.bot, version=version)
    for rival in enter_house_bot(contest, "basic"), enter_team(contest, "ada"):
        beats(contest, ours, rival)
    assert refit_all() == [Ladder.for_contest(contest).key]
    assert public() == before
    seats = version.entrants.filter(match__contest=contest).order_by("match")
    assert list(seats.values_list("match__sequence", "elo_before")) == [(1, 1000), (2, 1016)]


def test_only_those_who_see_a_contest_get_its_ratings_or_its_export(contest, other):
    ada = enter_team(contest, "ada")
    match = beats(contest, ada, enter_team(contest, "bob"))
    for route in "contests/{}/ratings/", "export/matches/?contest={}":
        missing = api(other).get(f"{V1}/{route.format(999)}")
        hidden = api(other).get(f"{V1}/{route.format(contest.pk)}")
        assert (hidden.status_code, hidden.json()) == (404, missing.json())
    export = api(ada.bot.owner).get(f"{V1}/export/matches/?contest={contest.pk}")
    line = json.loads(export.getvalue())
    assert (line["id"], line["game"], line["contest"]) == (match.pk, HOLDEM, contest.pk)
    assert (export["Cardpit-Sequence"], export["Cardpit-Setup"]) == ("1", "1")
    for query in "", f"contest={contest.pk}&game={HOLDEM}", "contest=x":
        refused = api(ada.bot.owner).get(f"{V1}/export/matches/?{query}")
        assert (refused.status_code, "contest" in refused.text) == (400, True)


def test_its_elo_is_rebuilt_from_its_export_and_from_its_ledger(live_server, contest):
    ada, bob = enter_team(contest, "ada"), enter_team(contest, "bob")
    random = enter_house_bot(contest, "random")
    played = [beats(contest, *pair) for pair in [(ada, bob), (random, bob), (ada, random)]]
    ada.version = BotVersion.objects.create(bot=ada.bot, number=2, status="ready")
    ada.save()
    beats(contest, bob, ada)
    void_result(played[1].pk)
    refit_all()

    def example(**env):
        command = [sys.executable, "-I", "examples/rebuild_elo.py", live_server.url]
        command += ["--contest", str(contest.pk)]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | env)

    token = issue_token(ada.bot.owner)
    assert "3 of 3 ratings follow from 6 lines" in example(CARDPIT_TOKEN=token).stdout
    assert example(CARDPIT_TOKEN="").returncode == 2
    right = board(contest)
    Rating.objects.filter(version=bob.version).update(elo=5)
    assert example(CARDPIT_TOKEN=token).returncode == 1
    with pytest.raises(CommandError, match=f"contest {contest.pk} "):
        call_command("rebuild_ratings", "--check", stdout=StringIO())
    call_command("rebuild_ratings", f"--contest={contest.pk}", stdout=StringIO())
    assert board(contest) == right
    with pytest.raises(CommandError, match="no contest with the id 999"):
        call_command("rebuild_ratings", "--contest=999")


def test_it_is_final_only_after_the_last_extension_the_trials_and_its_matches(contest, house):
    ada, _ = enter_team(contest, "ada"), enter_team(contest, "bob")
    assert state(contest) == "open"
    close(contest)
    assert state(contest) == "settling"
    ada.team.closes_at = timezone.now() + timedelta(hours=1)
    ada.team.save()
    assert len(play_until_rest(contest)) == FEW_MATCHES
    assert state(contest) == "open"
    ada.team.closes_at = timezone.now()
    ada.team.save()
    trial = Match.objects.create(
        game=HOLDEM, kind="trial", rated=False, contest=contest, **contest.setup
    )
    assert state(contest) == "settling"
    trial.delete()
    assert state(contest) == "final"


def test_settling_ends_even_if_no_match_can_be_played(contest):
    enter_team(contest, "ada"), enter_team(contest, "bob")
    Contest.objects.update(closes_at=timezone.now() - timedelta(days=2))
    assert len(next_matches(contest, 99)) == FEW_MATCHES
    assert state(contest) == "settling"
    Match.objects.update(status="void", ended_at=timezone.now() - timedelta(days=1))
    assert state(contest) == "final"


def test_a_final_ladder_stays_whatever_becomes_of_its_bots(contest):
    reference = enter_version(contest, contest.created_by, "reference")
    older, ada = reference.version, enter_team(contest, "ada")
    beats(contest, reference, ada)
    reference.version = BotVersion.objects.create(bot=reference.bot, number=2, status="ready")
    reference.save()
    (bob,) = settled(contest, teams=1)
    before = board(contest)
    ContestEntry.objects.filter(pk=reference.pk).update(version=older)
    Bot.objects.filter(pk=ada.bot_id).update(retired=True, active_version=None)
    User.objects.filter(pk=bob.bot.owner_id).update(is_active=False)
    enter_house_bot(contest, "basic")
    straggler = beats(contest, ada, bob)
    assert (straggler.rated, straggler.sequence) == (False, None)
    assert state(contest) == "final"
    call_command("rebuild_ratings", "--check", stdout=StringIO())
    assert (len(before), board(contest)) == (3, before)
    assert not any(row.earlier_version for row in board(contest))


@pytest.mark.parametrize("cause", ["later", "extension", "earlier", "void"])
def test_moving_a_time_or_voiding_a_result_reopens_it(contest, cause):
    ada, _ = settled(contest)
    organiser, hour = contest.created_by, timedelta(hours=1)
    if cause == "extension":
        contests.extend(organiser, ada.team, contest.closes_at + hour)
    elif cause == "void":
        void_result(contest.matches.first().pk)
    else:
        moved = hour if cause == "later" else -timedelta(microseconds=1)
        contests.change(organiser, contest, closes_at=contest.closes_at + moved)
    contest.refresh_from_db()
    assert ladder_state(contest) == ("open" if cause in ("later", "extension") else "settling")
    newcomer = enter_house_bot(contest, "basic")
    assert play_until_rest(contest)
    assert newcomer.bot in [row.bot for row in board(contest)]


def test_a_new_set_up_starts_afresh_and_matches_under_way_do_not_count(contest):
    ada, bob = enter_team(contest, "ada"), enter_team(contest, "bob")
    beats(contest, ada, bob)
    running, waiting = next_matches(contest, 2)
    claim = steps.claim(running.pk, "worker")
    contests.change(contest.created_by, contest, confirm=True, deals=5)
    for trial in list(contest.matches.queued().filter(kind="trial")):
        play(trial, [1, 0])
    assert finish(claim, [1, 0])
    follow_contests()
    waiting.refresh_from_db()
    assert (board(contest), waiting.status) == ([], "void")
    first = beats(contest, bob, ada)
    assert (first.sequence, first.deals) == (1, 5)
    assert [(row.elo, row.matches) for row in board(contest)] == [(1016, 1), (984, 1)]
    assert (refit_all(), refit_all()) == ([Ladder.for_contest(contest).key], [])
    call_command("rebuild_ratings", "--check", stdout=StringIO())


def test_choosing_takes_as_many_queries_for_many_contests_as_for_one(owner):
    def queries(number):
        contest = make_contest(owner)
        enter_team(contest, f"ada{number}"), enter_team(contest, f"bob{number}")
        everything = list(Contest.objects.all())
        with CaptureQueriesContext(connection) as captured:
            Matchmaker().contest_matches(everything)
        return len(captured)

    house_versions()
    assert queries(1) == queries(2) == queries(3)


def test_an_organisers_bots_neither_leave_nor_rejoin_a_final_ladder(contest):
    organiser, ada = contest.created_by, enter_team(contest, "ada")
    kept, dropped = enter_version(contest, organiser, "kept"), enter_house_bot(contest, "basic")
    beats(contest, dropped, ada)
    entries.withdraw(organiser, dropped)
    settled(contest, teams=1)
    before = board(contest)
    entries.withdraw(organiser, kept)
    assert board(contest) == before
    entries.enter(organiser, contest, dropped.bot)
    assert board(contest) == before
    entries.withdraw(organiser, ada)  # a disqualification
    assert {row.bot.name for row in board(contest)} == {"kept", "team0"}


@pytest.mark.parametrize("how", ["retry", "resume"])
def test_a_team_that_an_organiser_restarts_after_the_end_gets_a_rank(contest, how):
    unlucky = enter_team(contest, "unlucky")
    if how == "retry":
        unlucky.version.trials.update(status="failed")
        ContestEntry.objects.filter(pk=unlucky.pk).update(version=None)
    else:
        ContestEntry.objects.filter(pk=unlucky.pk).update(paused_reason="It faulted.")
    healthy, _ = settled(contest)
    restart = getattr(entries, how)
    restart(contest.created_by, healthy)
    assert ladder_state(contest) == "final"
    restart(contest.created_by, unlucky)
    assert ladder_state(contest) == "settling"
    for trial in list(contest.matches.queued()):
        play(trial, [1, 0])
    play_until_rest(contest)
    assert state(contest) == "final"
    assert unlucky.bot in [row.bot for row in board(contest)]


def test_it_waits_for_a_worker_that_is_down_but_not_for_one_that_is_gone(owner, house):
    contest = make_contest(owner, "hearts", closes_at=timezone.now())
    java, *others = (enter_team(contest, f"team{number}") for number in range(4))
    BotVersion.objects.filter(pk=java.version_id).update(runtime="java", needs="17")
    add_worker("python")
    add_worker("java", java="21")
    Worker.objects.filter(name="java").update(stopped=True)
    play_until_rest(contest)
    assert state(contest) == "settling"
    Worker.objects.filter(name="java").delete()
    play_until_rest(contest)
    assert state(contest) == "final"
    assert {row.bot for row in board(contest)} == {entry.bot for entry in others}


def test_an_empty_ladder_that_was_reopened_is_not_refitted_for_ever(contest):
    settled(contest, teams=0)
    contests.change(contest.created_by, contest, closes_at=None)
    assert refit_all() == []
