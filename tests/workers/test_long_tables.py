"""A contest's table of 1,000 hands, with the real runner, sandbox and bot."""

from io import BytesIO

import pytest
from django.core.exceptions import ValidationError

from cardpit_arena.lifecycle import steps
from cardpit_arena.lifecycle.lengths import Lengths
from cardpit_arena.lifecycle.uploads import upload_bot
from cardpit_arena.matches.budget import match_seconds
from cardpit_arena.matches.models import Match
from cardpit_arena.organising import contests
from cardpit_engine.matches.records import read_record
from cardpit_workers.tasks import play_match
from tests import bots
from tests.arena.factories import passed

HOLDEM = "texas_holdem"
COUNTER = bots.source(
    act="""
        self.hands = getattr(self, "hands", set()) | {turn.facts["deal_count"]}
        if turn.facts["bet_count"] > 1:
            return "fold"
        return next(move for move in turn.moves if move.startswith("raise"))
    """,
    end='print("met", len(self.hands), "hands, up to", max(self.hands))',
)


def ready_counter(user):
    bot = upload_bot(user, "counter", [HOLDEM], BytesIO(COUNTER.encode()), "bot.py")
    return passed(bot.versions.get())


def create(organiser, hands, **settings):
    organiser.is_organiser = True
    options = {"hands": hands}
    return contests.create(organiser, name="Long", game=HOLDEM, options=options, **settings)


@pytest.mark.django_db(transaction=True)
def test_one_bot_plays_all_1000_hands_of_a_table_on_the_default_clock(owner, other, client):
    contest = create(owner, 1000, deals=1, private=False)
    versions = [ready_counter(owner), ready_counter(other)]
    queued = steps.queue_ladder_match(HOLDEM, versions, contest)
    play_match.run(queued.pk)
    match = Match.objects.get(pk=queued.pk)
    assert (match.status, match.sequence, match.tables, match.capped) == ("finished", 1, 2, 0)
    for entrant in match.entrants.all():
        assert entrant.fault_kind == ""
        assert entrant.log.text.count("met 1000 hands, up to 1000") == 2
    assert match.decisions == 2 * 1000 * 2
    with match.record.open("rb") as file:
        assert len(list(read_record(file))) == 4  # the header, two tables and the result
    assert client.get(f"/matches/{match.pk}/replay/1/").status_code == 200


@pytest.mark.parametrize(("hands", "deals"), [(10, 32), (60, 32), (100, 16), (1000, 2), (5000, 1)])
def test_longer_tables_get_fewer_deal_sets_unless_the_organiser_says(owner, house, hands, deals):
    contest = create(owner, hands)
    match = steps.queue_ladder_match(HOLDEM, list(house.values()), contest)
    assert (contest.deals, Lengths().estimate(match.pk).long) == (deals, False)
    chosen = create(owner, hands, deals=32)
    match = steps.queue_ladder_match(HOLDEM, list(house.values()), chosen)
    assert (chosen.deals, Lengths().estimate(match.pk).long) == (32, hands >= 1000)


def test_the_estimate_knows_that_one_long_table_is_slower_than_many_short_ones(owner):
    one, many = (
        match_seconds(create(owner, hands, deals=deals), 2).quick
        for hands, deals in [(1600, 1), (50, 32)]
    )
    assert 3 * many < one < 5 * many


def test_an_organiser_has_staffs_budget_and_is_told_what_would_fit(owner):
    assert create(owner, 1000, decision_seconds=0.4).deals == 2
    with pytest.raises(ValidationError, match=r"budget is 24 hours\. It fits if you lower"):
        create(owner, 1000, deals=32, decision_seconds=0.4)
    with pytest.raises(ValidationError, match="lower the option hands to 5000"):
        create(owner, 10_000)
