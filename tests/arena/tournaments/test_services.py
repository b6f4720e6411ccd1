from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError
from django.utils import timezone

from cardpit_arena.bots.services import update_bot
from cardpit_arena.common.errors import OverQuota
from cardpit_arena.common.outages import SchedulerStopped
from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.lifecycle.backlog import Backlog
from cardpit_arena.matches import queries as matches
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker
from cardpit_arena.ratings.models import LedgerLine, Rating
from cardpit_arena.tournaments import entries, estimates, queries, services
from cardpit_arena.tournaments.models import Tournament
from tests.arena.factories import (
    CRASH,
    finish,
    ladder_match,
    new_bot,
    new_version,
    passed,
    play,
    ready_version,
    trials,
)
from tests.arena.tournaments.factories import (
    names,
    organise,
    places,
    play_out,
    queued,
    report,
    started,
)


def bot_of(tournament, number):
    return tournament.entries.get(bot__name=f"bot{number}").bot


def actions(tournament):
    return [line.action for line in tournament.audit.order_by("pk")][2:]


@pytest.mark.parametrize(
    ("format", "chosen"),
    [
        ("single_elimination", {"third_place": True}),
        ("double_elimination", {}),
        ("round_robin", {}),
        ("swiss", {"knockout": 2}),
        ("heats", {}),
    ],
)
def test_every_format_runs_to_its_end_in_the_estimated_number_of_matches(owner, format, chosen):
    tournament = play_out(started(owner, 6, format=format, format_settings=chosen))
    assert (tournament.status, places(tournament)["bot0"]) == ("finished", 1)
    assert tournament.fixtures.count() == estimates.estimate(tournament, 6).matches
    assert not Rating.objects.exists()


def test_the_estimate_shrinks_with_the_workers(owner):
    tournament = organise(owner, format="round_robin")
    Worker.objects.create(name="one", slots=2)
    alone = estimates.estimate(tournament, 40).seconds
    Worker.objects.create(name="two", slots=6)
    assert estimates.estimate(tournament, 40).seconds == pytest.approx(alone / 4, abs=1)


def test_matches_get_the_organisers_setup(owner):
    plan = {"options": {"target": "50"}, "deals": 3, "table_seconds": 2, "decision_seconds": 0.5}
    (match,) = queued(started(owner, 2, **plan))
    assert {name: getattr(match, name) for name in plan} == plan | {"options": {"target": 50}}


def test_a_short_heat_is_filled_with_house_bots_that_cannot_advance(owner):
    tournament = started(owner, 3, format="heats")
    (heat,) = queued(tournament)
    assert names(heat) == ["bot0", "bot1", "bot2", "basic"]
    report(tournament, heat, [1, 3, 2, 99])
    assert places(tournament) == {"bot1": 1, "bot2": 2, "bot0": 3}


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        ({"name": " "}, "name"),
        ({"name": "a\nb"}, "name"),
        ({"game": "chess"}, "game"),
        ({"format": "ladder"}, "format"),
        ({"format": "heats", "game": "canasta"}, "format"),
        ({"options": {"target": -1}}, "options"),
        ({"deals": 0}, "deals"),
        ({"table_seconds": float("nan")}, "table_seconds"),
        ({"seeding": "height"}, "seeding"),
        ({"rated": True}, "rated"),
        ({"starts_at": timezone.now()}, "starts_at"),
    ],
)
def test_a_bad_plan_names_its_field(owner, plan, field):
    with pytest.raises(ValidationError) as refused:
        organise(owner, **plan)
    assert (list(refused.value.error_dict), Tournament.objects.count()) == ([field], 0)


def test_the_quota_counts_unfinished_tournaments(owner, settings):
    settings.MAX_OPEN_TOURNAMENTS = 1
    first = organise(owner)
    with pytest.raises(OverQuota):
        organise(owner)
    services.cancel(owner, first)
    assert organise(owner).status == "open"


def test_starting_twice_or_with_too_few_and_entering_late_are_refused(owner, other):
    tournament, failed = organise(owner, 1), new_bot(other)
    entries.enter(other, tournament, failed.pk)
    play(*trials(failed.versions.get()), [CRASH, 0])
    with pytest.raises(ValidationError, match="passed their trial or are on trial, and this has 1"):
        services.start(owner, tournament)
    assert tournament.entries.count() == 2
    entries.enter(owner, tournament, ready_version(owner).bot_id)
    with pytest.raises(PermissionDenied):
        services.start(other, tournament)
    services.start(owner, tournament)
    assert (tournament.entries.count(), tournament.audit.filter(action="dropped").count()) == (2, 1)
    with pytest.raises(ValidationError, match="already started"):
        services.start(owner, tournament)
    with pytest.raises(ValidationError, match="too late"):
        entries.enter(other, tournament, ready_version(other, "late").bot_id)


def test_who_may_enter_what(owner, other, house):
    tournament, mine = organise(owner), ready_version(other).bot
    entries.enter(other, tournament, mine.pk)
    entries.enter(owner, tournament, house["basic"].bot_id)
    for bot, message in (
        (mine, "already entered"),
        (new_bot(other, "second"), "one bot per owner"),
        (new_bot(other, "spitter", ["spit"]), "does not play Hearts"),
        (update_bot(new_bot(other, "old"), retired=True), "is retired"),
    ):
        with pytest.raises(ValidationError, match=message):
            entries.enter(other, tournament, bot.pk)
    for user, bot_id in ((owner, mine.pk), (other, house["random"].bot_id)):
        with pytest.raises(PermissionDenied):
            entries.enter(user, tournament, bot_id)


def test_an_entry_is_pinned_to_the_version_that_was_active_at_the_start(owner):
    tournament = organise(owner, 3)
    bot = bot_of(tournament, 0)
    second = passed(new_version(bot))
    services.start(owner, tournament)
    passed(new_version(bot))
    report(tournament, queued(tournament)[0])
    assert queued(tournament)[0].entrants.first().version == second


def test_seeding_by_elo_and_by_hand(owner, house):
    by_elo = organise(owner, 3, seeding="elo")
    for number, outcomes in ((2, [1, 0]), (0, [0, 1])):
        play(ladder_match(bot_of(by_elo, number).active_version, house["random"]), outcomes)
    by_hand = organise(owner, 3)
    services.set_seeds(owner, by_hand, [bot_of(by_hand, 2).pk, bot_of(by_hand, 1).pk])
    for tournament in (by_elo, by_hand):
        seeded = services.start(owner, tournament).entries.order_by("seed")
        assert [entry.bot.name for entry in seeded] == ["bot2", "bot1", "bot0"]


@pytest.mark.parametrize(("field", "status"), [(2, "running"), (1, "open")])
def test_a_timed_tournament_starts_itself_or_says_why_not(owner, field, status):
    tournament = organise(owner, field, starts_at=timezone.now() + timedelta(hours=1))
    steps.advance_tournaments()
    assert Tournament.objects.get().status == "open"
    Tournament.objects.update(starts_at=timezone.now())
    steps.advance_tournaments()
    assert Tournament.objects.get().status == status
    assert ("at least 2" in tournament.audit.latest("pk").text) == (status == "open")


def test_a_pause_holds_back_the_later_rounds_only(owner):
    tournament = started(owner, 3, pause_seconds=60)
    assert len(Backlog().heads) == 1
    report(tournament, queued(tournament)[0])
    assert (len(queued(tournament)), Backlog().heads) == (1, [])


def test_a_tie_gets_three_rounds_of_extra_deals_and_then_goes_to_the_higher_seed(staff):
    tournament = started(staff, 2, rated=True)
    played = [report(tournament, *queued(tournament), [5, 5]) for _ in range(4)]
    assert (tournament.status, places(tournament)) == ("finished", {"bot0": 1, "bot1": 2})
    assert [match.rated for match in played] == [True, False, False, False]


def test_two_faults_leave_a_valid_bracket(owner):
    tournament = started(owner, 4)
    report(tournament, queued(tournament)[0], [CRASH, CRASH])
    assert places(play_out(tournament))["bot0"] == 1


def test_a_withdrawal_stops_its_running_match_and_gives_a_walkover(owner):
    tournament = started(owner, 3)
    (match,) = queued(tournament)
    claim, bot = steps.claim(match.pk, "worker"), bot_of(tournament, 1)
    with pytest.raises(PermissionDenied):
        entries.withdraw(bot_of(tournament, 2).owner, tournament, bot.pk)
    entries.withdraw(bot.owner, tournament, bot.pk)
    assert not finish(claim, [9, 0])
    assert [names(match) for match in queued(tournament)] == [["bot0", "bot2"]]
    assert actions(tournament) == ["withdrawn", "voided"]


def test_a_champion_can_be_disqualified_afterwards(owner):
    tournament = play_out(started(owner, 4))
    tournament = entries.disqualify(owner, tournament, bot_of(tournament, 0).pk, "copied")
    assert (tournament.status, places(tournament)["bot1"], places(tournament)["bot0"]) == (
        "finished",
        1,
        4,
    )
    assert tournament.audit.latest("pk").text == "bot0 was disqualified. Reason: copied"


@pytest.mark.parametrize(("replay", "champion", "void"), [([1, 0], "bot0", 1), ([0, 1], "bot1", 2)])
def test_voiding_a_match_repairs_what_followed_from_it(owner, replay, champion, void):
    tournament = started(owner, 4)
    first = queued(tournament)[0]
    tournament = services.void_match(owner, play_out(tournament), first.pk)
    assert (tournament.status, tournament.ended_at) == ("running", None)
    report(tournament, *queued(tournament), replay)
    assert places(play_out(tournament))[champion] == 1
    assert (
        Match.objects.filter(status="void").count() == actions(tournament).count("voided") == void
    )
    with pytest.raises(ValidationError, match="is void"):
        services.void_match(owner, tournament, first.pk)


def test_voiding_a_rated_match_takes_its_elo_back(staff):
    tournament = started(staff, 2, rated=True)
    match = report(tournament, *queued(tournament))
    assert sorted(Rating.objects.values_list("elo", flat=True)) == [984, 1016]
    services.void_match(staff, tournament, match.pk)
    assert list(Rating.objects.values_list("elo", "matches")) == [(1000, 0)] * 2
    assert [line.kind for line in LedgerLine.objects.order_by("sequence")] == ["match", "void"]


def test_a_pairing_that_the_arena_cannot_play_is_tried_again_and_then_given_up(owner):
    tournament = started(owner, 2)
    while waiting := queued(tournament):
        retries.after_failure(steps.claim(waiting[0].pk, "worker"), "the disk is full")
        steps.advance_tournaments()
    tournament.refresh_from_db()
    assert (tournament.status, actions(tournament)) == ("finished", ["failed"] * 3)


def test_cancelling_voids_what_has_not_been_played(owner):
    tournament = started(owner, 4)
    report(tournament, queued(tournament)[0])
    services.cancel(owner, tournament)
    statuses = Match.objects.filter(kind="tournament").order_by("pk").values_list("status")
    assert list(statuses) == [("finished",), ("void",)]


def test_a_private_tournament_and_its_matches_need_the_code(owner, other, staff):
    tournament = started(owner, 2, private=True)

    def sees(viewer):
        found = queries.visible_matches(viewer).filter(kind="tournament")
        return queries.tournaments(viewer).count(), found.count()

    assert [sees(one) for one in (AnonymousUser(), other)] == [(0, 0)] * 2
    assert not matches.public_matches().exists()
    with pytest.raises(PermissionDenied):
        entries.enter(other, tournament, new_bot(other).pk)
    with pytest.raises(ValidationError, match="No tournament"):
        entries.join(other, "")
    entries.join(other, f" {tournament.join_code.upper()} ")
    assert [sees(one) for one in (owner, other, staff)] == [(1, 1)] * 3


@pytest.mark.parametrize("error", [SchedulerStopped, OperationalError, ZeroDivisionError])
def test_only_a_fault_in_advancing_is_logged_as_one(owner, caplog, error):
    def work(_):
        raise error

    cup = organise(owner)
    services.run_locked(cup.pk, cup.status, work)
    assert ("Traceback" in caplog.text) == (error is not SchedulerStopped)
