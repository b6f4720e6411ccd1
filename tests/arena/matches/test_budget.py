"""The budget of a match, in tournaments and challenges, and the estimates that follow from it."""

import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Trial
from cardpit_arena.matches import challenges
from cardpit_arena.matches.budget import match_seconds
from cardpit_arena.matches.budget_check import check_budget
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.workers import heartbeat
from cardpit_arena.tournaments import services
from cardpit_arena.tournaments.estimates import estimate
from cardpit_arena.tournaments.models import Tournament
from cardpit_arena.tournaments.plans import Plan
from cardpit_engine.catalog import game_ids, rules_for
from cardpit_engine.errors import BadSetup
from cardpit_engine.tournaments import TOURNAMENT_FORMATS, create_format
from tests.arena.api.client import V1, api, refused
from tests.arena.factories import ladder_match, play, ready_version
from tests.arena.tournaments.factories import organise, queued, report, started
from tests.arena.web.client import visitor, words

STUDENT, STAFF = User(), User(is_staff=True)
AT_THE_LIMITS = {"deals": 256, "table_seconds": 60, "decision_seconds": 1}
LENGTH_OPTIONS = re.compile(r"hands|rounds|deals|target|max_(?!bet).*")
HOLDEM = {"name": "Cup", "game": "texas_holdem", "format": "swiss"}


def tournament(user=STUDENT, **plan):
    return Plan(**HOLDEM | plan).to_tournament(user)


def refusal(user=STUDENT, **plan):
    with pytest.raises(ValidationError) as caught:
        tournament(user, **plan)
    ((field, (message,)),) = caught.value.message_dict.items()
    return field, message


def marked(response):
    errors = response.context["form"].errors
    return {
        name: errors[name][0]
        for name in re.findall(r'name="(\S+)"[^>]*aria-invalid', response.text)
    }


@pytest.mark.parametrize("game", game_ids())
def test_every_default_fits_a_students_budget(game):
    rules = rules_for(game)
    for format_ in TOURNAMENT_FORMATS.keys() - {"gauntlet"}:  # which costs what a league does
        try:
            create_format(format_).check_game(rules)
        except BadSetup:
            continue
        assert tournament(game=game, format=format_).deals == rules.ladder.deals
    check_budget(Match(game=game, seats=rules.default_seats, deals=rules.ladder.deals), 2, STUDENT)
    seats = rules.ladder.seats
    most = challenges.MAX_CHALLENGERS if seats == 1 else 2 if rules.teams else seats
    assert challenges.setup_fields(STUDENT, game, most, None, None)["deals"] == rules.ladder.deals


@pytest.mark.parametrize("game", game_ids())
def test_each_setting_at_its_limit_is_refused_with_values_that_fit(game):
    declared = rules_for(game).declared.options
    options = {n: one.allowed[-1] for n, one in declared.items() if LENGTH_OPTIONS.fullmatch(n)}
    plan = {"game": game, "format": "single_elimination", **AT_THE_LIMITS}
    _, message = refusal(**plan, options=options)
    for name, value in re.findall(r"\((\w+)\) to ([\d.]*\d)", message):
        plan[name] = int(value) if name == "deals" else float(value)
    options |= dict(re.findall(r"the option (\w+) to (\w+)", message))
    assert match_seconds(tournament(**plan, options=options), 2).full < 4.2 * 3600


@pytest.mark.parametrize(
    ("plan", "field", "advice"),
    [
        # 64 tables of 2 + 20 x 0.01 a hand are 4 hours at 1,115 hands.
        ({"options": {"hands": 2000}}, "options", "lower the option hands to 1115."),
        ({"decision_seconds": 1}, "decision_seconds", "(decision_seconds) to 0.22."),
        ({"game": "mau_mau", "table_seconds": 60}, "table_seconds", "(table_seconds) to 9."),
        ({"options": {"hands": 2000}, "decision_seconds": 0}, "options", "hands to 1115."),
        ({"options": {"hands": 10_000}, "deals": 1}, "options", "hands to 5000."),
        ({"game": "snap", "format": "heats", "table_size": 8}, "deals", "(deals) to 34."),
    ],
)
def test_a_refusal_names_the_setting_and_the_highest_value_that_fits(plan, field, advice):
    settings = {"table_size": plan["table_size"]} if "table_size" in plan else {}
    plan = {name: value for name, value in plan.items() if name not in settings}
    found, message = refusal(**plan, format_settings=settings)
    assert (found, message[-len(advice) :]) == (field, advice)


def test_staff_have_a_larger_budget_and_can_run_a_thousand_hands_at_a_full_table():
    long = {"options": {"hands": 1000}, "decision_seconds": 0.05}
    assert "17.9 hours at the full clock, and your budget is 4 hours" in refusal(**long)[1]
    assert tournament(STAFF, **long).options["hands"] == 1000
    full = {"format": "heats", "format_settings": {"table_size": 10}, "deals": 8}
    assert tournament(STAFF, **full, options={"hands": 1000}).seats == 10
    assert "your budget is 24 hours" in refusal(STAFF, **AT_THE_LIMITS)[1]


def test_no_budget_buys_a_record_too_large_for_a_worker(settings):
    settings.STAFF_MATCH_BUDGET_HOURS = 10_000
    assert "the limit is 10,000,000" in refusal(STAFF, options={"hands": 5000}, deals=256)[1]


def test_extra_deal_sets_count_only_where_a_tie_must_be_broken():
    at_the_edge = {"options": {"hands": 1115}}
    assert tournament(**at_the_edge).deals == 32
    for knockout in {"format": "single_elimination"}, {"format_settings": {"knockout": 2}}:
        assert "with extra deal sets after a tie" in refusal(**at_the_edge, **knockout)[1]


@pytest.mark.parametrize(("hands", "extra"), [(50, 32), (700, 6)])
def test_a_tied_pairing_stays_within_the_budget(owner, hands, extra):
    cup, played = started(owner, 2, game="texas_holdem", options={"hands": hands}), []
    while matches := queued(cup):
        played.append(report(cup, matches[0], [0, 0]))
    assert [match.deals for match in played] == [32, extra, extra, extra]
    assert sum(match_seconds(match, 2).full for match in played) < 4 * 3600


def test_the_api_and_the_form_refuse_by_who_asks(owner, staff):
    plan = HOLDEM | {"decision_seconds": 1, "seeding": "elo"}
    assert refused(api(owner).post(f"{V1}/tournaments/", plan)) == (400, "decision_seconds")
    for sent in plan, plan | {"preview": ""}:
        page = words(visitor(owner).post("/tournaments/new/", sent))
        assert "It fits if you lower Increment to 0.22." in page
    assert not Tournament.objects.exists()
    page = words(visitor(staff).post("/tournaments/new/", plan | {"preview": ""}))
    assert re.search(r"taking from [\w ]+ with quick bots to about \d+ \w+ if they use all", page)
    assert api(staff).post(f"{V1}/tournaments/", plan).status_code == 201


def test_the_form_marks_each_setting_to_lower_and_calls_it_by_its_label(owner):
    plan = HOLDEM | AT_THE_LIMITS | {"seeding": "elo", "texas_holdem-hands": 10_000}
    response = visitor(owner).post("/tournaments/new/", plan)
    assert marked(response) == {
        "texas_holdem-hands": "Lower this to 50.",
        "decision_seconds": "Lower this to 0.01.",
        "deals": "Lower this to 55.",
    }
    advice = "lower Hands to 50, Increment to 0.01 and Deal sets a match to 55."
    assert words(response).count(advice) == 2  # at the top, and in place of the estimate
    assert "this many hands. Takes 1 to 5000." in words(response)


def test_the_form_asks_to_mend_what_is_marked_only_if_something_is(owner, settings):
    client, plan = visitor(owner), HOLDEM | {"seeding": "elo"}
    response = client.post("/tournaments/new/", plan | {"texas_holdem-hands": 0})
    assert marked(response) == {"texas_holdem-hands": "Hands takes 1 to 5000."}
    assert "Mend what is marked" in words(response)
    settings.MAX_OPEN_TOURNAMENTS = 0
    assert "Nothing was created. The limit is" in words(client.post("/tournaments/new/", plan))


def test_a_challenge_that_was_cancelled_unplayed_promises_no_seed(owner, bots):
    client, page = visitor(owner), f"/matches/{challenge(owner, bots).json()['id']}/"
    assert "Published when play starts. Seed Secret until" in words(client.get(page))
    client.post(f"{page}cancel/")
    assert "Seed hash None, since it was not played. Seed None." in words(client.get(page))


def test_the_estimate_counts_the_options_and_the_clock(owner):
    heartbeat("worker", 1, {}, draining=False, problem="")

    def range_of(**plan):
        cup = organise(owner, 2, game="texas_holdem", **plan)
        found = api(owner).get(f"{V1}/tournaments/{cup.pk}/").json()["estimate"]
        return found["seconds"], found["max_seconds"]

    assert range_of() == (2, 772)
    assert range_of(options={"hands": 500}) == (15, 6570)
    assert range_of(table_seconds=60) == (2, 8324)


def test_only_the_ladder_sets_the_pace_of_quick_bots(owner, house):
    cup, bots = organise(owner), (ready_version(owner), house["basic"])
    play(match := ladder_match(*bots), [1, 0])
    now = timezone.now()
    played = Match.objects.filter(pk=match.pk)
    played.update(tables=16, started_at=now - timedelta(seconds=9), ended_at=now)
    assert estimate(cup, 2).seconds == 9
    played.update(started_at=now - timedelta(seconds=1))
    assert estimate(cup, 2).seconds == 1
    played.update(kind="challenge", rated=False)
    assert estimate(cup, 2).seconds == 2


def test_a_stored_tournament_over_the_budget_opens_and_starts(owner):
    cup = organise(owner, 2, game="texas_holdem")
    Tournament.objects.update(options={"hands": 10_000}, **AT_THE_LIMITS)
    assert "days if they use all their clock" in words(visitor().get(f"/tournaments/{cup.pk}/"))
    assert api().get(f"{V1}/tournaments/{cup.pk}/").json()["estimate"]["max_seconds"] > 10**8
    assert [match.deals for match in queued(services.start(owner, cup))] == [256]


@pytest.fixture
def bots(owner, house):
    return [ready_version(owner, "mine", ["texas_holdem"]).bot_id, house["basic"].bot_id]


def challenge(user, bots, **body):
    return api(user).post(f"{V1}/matches/", {"game": "texas_holdem", "bots": bots, **body})


def test_a_challenge_takes_options_and_deals(owner, staff, bots):
    made = challenge(owner, bots, options={"hands": "7", "ante": 1}, deals=3).json()
    assert (made["options"], made["deals"]) == ({"hands": 7, "reset_stacks": True, "ante": 1}, 3)
    usual = challenge(owner, bots).json()
    assert (usual["options"], usual["deals"]) == ({"hands": 50, "reset_stacks": True}, 32)
    assert challenge(staff, bots, options={"hands": 5000}).status_code == 201


@pytest.mark.parametrize(
    ("body", "field", "text"),
    [
        ({"options": {"hands": 5000}}, "options", "lower the option hands to 1115"),
        ({"options": {"hnads": 5}}, "options", "no option 'hnads'"),
        ({"options": {"hands": [5]}}, "options", "1 to 10000"),
        ({"options": "hands=5"}, "options", "dictionary"),
        ({"deals": 0}, "deals", "from 1 to 256"),
        ({"deals": 10**30}, "deals", "from 1 to 256"),
    ],
)
def test_a_bad_challenge_is_refused_by_its_field(owner, bots, body, field, text):
    response = challenge(owner, bots, **body)
    assert refused(response) == (400, field)
    assert text in response.json()["errors"][0]["message"]
    assert not Match.objects.filter(kind="challenge").exists()


def test_a_bot_cannot_be_challenged_at_a_game_whose_trial_it_has_not_passed(owner, bots):
    Trial.objects.update(status=Trial.Status.PENDING)
    assert "has not passed its trial in Texas Hold'em" in challenge(owner, bots).text


def test_the_challenge_form_keeps_what_was_typed_until_it_fits(owner, other, bots):
    client, path = visitor(owner), f"/bots/{bots[1]}/challenge/"
    shown = client.get(path, {"game": "texas_holdem"})
    assert 'name="texas_holdem-hands" value="50"' in shown.text
    assert "errorlist" not in shown.text
    assert "You have no bot" in words(visitor(other).get(path, {"game": "texas_holdem"}))

    form = {"game": "texas_holdem", "challenger": bots[0], "texas_holdem-hands": 5000, "deals": 20}
    too_long = client.post(path, form)
    assert "lower Hands to 1790" in words(too_long)
    assert marked(too_long) == {"texas_holdem-hands": "Lower this to 1790."}
    assert 'name="texas_holdem-hands" value="5000"' in too_long.text
    assert 'name="deals" value="20"' in too_long.text

    made = client.post(path, form | {"texas_holdem-hands": 1790})
    match = Match.objects.get(kind="challenge")
    assert (made.url, match.options["hands"], match.deals) == (f"/matches/{match.pk}/", 1790, 20)
