"""Lists and totals that are read from indexes and summaries equal those read from every row."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from importlib import import_module
from random import Random
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.maintenance import retention
from cardpit_arena.matches import admin, blocks, indexes
from cardpit_arena.matches.lists import MatchList
from cardpit_arena.matches.models import Block, Entrant, Log, Match
from cardpit_arena.matches.scopes import Scope
from cardpit_arena.matches.services import create_match
from cardpit_arena.organising import contests
from cardpit_arena.ratings import admin as ratings_admin
from cardpit_arena.ratings.history import EloHistory
from cardpit_arena.ratings.models import LedgerLine
from cardpit_arena.ratings.services import void_match
from cardpit_arena.web import bot_history
from tests.arena.api.client import V1, api
from tests.arena.contests.factories import make_contest
from tests.arena.factories import CRASH, ladder_match, new_version, passed, play, ready_version

DAY = timedelta(days=1)
START = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "SIZE", 4)


@pytest.fixture
def seated(owner, other, house):
    return [
        *(ready_version(user, games=["hearts", "golf"]) for user in (owner, other)),
        house["basic"],
    ]


def mixed_history(seated, staff):
    """Matches of many scopes that end out of order, and one that never does."""
    rng, contest, queued = Random(5), make_contest(staff, "hearts"), []
    for number in range(28):
        pair = rng.sample(seated, 2) if number % 7 else [seated[0], *[seated[2]] * 3]
        game = "hearts" if len(pair) == 4 else rng.choice(["hearts", "hearts", "golf"])
        fields = rng.choice(
            [{"kind": "ladder", "rated": True}] * 4
            + [{"kind": "challenge", "rated": False, "private": number % 2 == 0}]
            + [{"kind": "ladder", "rated": True, "contest": contest}] * (game == "hearts")
        )
        queued.append(create_match(game, pair, **fields))
    public = [match for match in queued if match.scope.is_public]
    queued.remove(public[4])
    queued.remove(public[1])
    queued.append(public[1])
    queued[8:16] = rng.sample(queued[8:16], 8)
    for day, match in enumerate(queued):
        entrants = list(match.entrants.all())
        outcomes = [rng.choice([0, 1, 2 if one.version.bot.house else CRASH]) for one in entrants]
        play(match, outcomes, [rng.choice(["", "hello"]) for _ in entrants])
        Match.objects.filter(pk=match.pk).update(ended_at=START + day * DAY)
    void_match(public[3].pk)
    Match.objects.update(created_at=START)
    assert blocks.summarise() >= 5


def walk(route, **query):
    found, url = [], f"{V1}/{route}?{urlencode({**query, 'limit': 3})}"
    while url:
        page = api(None).get(url).json()
        found, url = found + page["results"], page["next"]
    return found


def counted_from_rows():
    counts = Counter()
    for match in Match.objects.all():
        counts.update({f"{match.kind} {match.status}": 1})
        counts.update(outages=match.outages, failures=match.failures)
    counts.update(f"fault {one.fault_kind}" for one in Entrant.objects.all() if one.fault_kind)
    return counts


@pytest.mark.transactional
def test_every_page_of_every_list_is_what_all_the_rows_say(seated, staff):
    mixed_history(seated, staff)
    everything = list(Match.objects.order_by("-id").prefetch_related("entrants__version"))
    public = [one for one in everything if not (one.private or one.contest or one.kind == "trial")]
    holds = {
        "game": lambda match, game: match.game == game,
        "kind": lambda match, kind: match.kind == kind,
        "status": lambda match, status: match.status == status,
        "since": lambda match, time: match.ended_at and match.ended_at >= time,
        "until": lambda match, time: match.ended_at and match.ended_at < time,
        "bot": lambda match, bot: any(one.version.bot_id == bot for one in match.line_up),
    }
    holds["opponent"] = holds["bot"]
    mine, _, basic = (version.bot_id for version in seated)
    for query in (
        {},
        {"game": "golf"},
        {"kind": "challenge"},
        {"status": "queued"},
        {"status": "void"},
        {"bot": basic},
        {"bot": mine, "opponent": basic, "game": "hearts", "status": "finished"},
        {"until": START + 9 * DAY},
        {"since": START + 26 * DAY},  # the second to be queued, which was the last to end
        {"since": START + 7 * DAY, "until": START + 15 * DAY, "bot": mine},
    ):
        wanted = [one.pk for one in public if all(holds[key](one, query[key]) for key in query)]
        assert [one["id"] for one in walk("matches/", **query)] == wanted != [], query

    for bot in mine, basic:
        rated = (one for one in public if one.sequence and one.status != "void")
        wanted = sorted((one.game, one.sequence) for one in rated if holds["bot"](one, bot))
        assert [(one["game"], one["sequence"]) for one in walk(f"bots/{bot}/ratings/")] == wanted

    entrants = Entrant.objects.filter(version__bot=mine).order_by("-match")
    for index, wanted in (
        (indexes.FAULTS, entrants.exclude(fault_kind="")),
        (indexes.LOGS, entrants.filter(log__isnull=False)),
    ):
        assert MatchList(entrants, [index.scopes([mine])]).newest(99) == list(wanted) != []
    assert blocks.totals() == counted_from_rows()


@pytest.mark.parametrize("size", [1, 3])
def test_a_page_of_logs_never_ends_between_two_versions_in_one_match(seated, owner, size):
    bot = seated[0].bot
    pair = seated[0], passed(new_version(bot))
    for _ in range(3):
        play(create_match("hearts", pair, kind="challenge", rated=False), [1, 0], ["old", "new"])
    listed = bot_history.logs(bot, owner, faults_only=False)
    found, before = listed.page(size, None)
    while before:
        page, before = listed.page(size, before)
        found += page
    assert [one.log.text for one in found] == ["old", "new"] * 3


def test_a_bots_ratings_skip_no_match_that_ends_while_they_are_read(seated, monkeypatch):
    slow = ladder_match(*seated[:2])
    play(ladder_match(*seated[:2]), [1, 0])
    later = [ladder_match(*seated[:2]) for _ in range(8)]
    read, reads = indexes.Scopes.ids, []

    def end_matches_before_the_second_read(*arguments, **options):
        if len(reads) == 1:
            for match in slow, *later[-2:]:
                play(match, [1, 0])
        reads.append(arguments)
        return read(*arguments, **options)

    monkeypatch.setattr(indexes.Scopes, "ids", end_matches_before_the_second_read)
    page, _ = EloHistory(seated[0].bot).page_after(None, 2)
    assert len(reads) > 1
    assert [step.match.sequence for step in page] == [1]


def test_totals_follow_voids_deletions_and_retention(seated, staff, django_assert_num_queries):
    contest = make_contest(staff, "hearts")
    trial = create_match("hearts", seated[:2], kind="trial", rated=False, contest=contest)
    void_match(trial.pk)
    matches = [ladder_match(*seated[:2]) for _ in range(9)]
    retries.after_outage(steps.claim(matches[0].pk, "worker"), "the disk is full")
    for match in matches:
        play(match, [CRASH, 0], ["oops", ""])
    Match.objects.update(created_at=START)
    assert blocks.summarise()

    for change, changes_a_block in (
        (lambda: void_match(matches[1].pk), True),
        (lambda: contests.delete(staff, contest), True),
        (lambda: retention.expire_logs(timezone.now()), False),
        (lambda: retention.expire_records(timezone.now()), False),
    ):
        change()
        assert blocks.totals() == counted_from_rows()
        assert blocks.summarise() == changes_a_block
        assert blocks.totals() == counted_from_rows()
        assert blocks.summarise() == 0
    assert blocks.totals()["outages"] == 1


def test_a_void_during_a_summary_leaves_it_out_of_date(seated, monkeypatch):
    matches = [play(ladder_match(*seated[:2]), [1, 0]) for _ in range(8)]
    voided, count = matches[3], blocks._count

    def count_and_then_void(span):
        counts = count(span)
        if span.first <= voided.pk <= span.last:
            void_match(voided.pk)
        return counts

    with monkeypatch.context() as patch:
        patch.setattr(blocks, "_count", count_and_then_void)
        blocks.summarise()
    assert blocks.totals() == counted_from_rows()
    assert blocks.totals()["ladder void"] == 1


def test_a_block_with_a_missing_id_waits_for_its_transaction(seated):
    matches = [
        play(create_match("hearts", seated[:2], kind="challenge", rated=False), [1, 0])
        for _ in range(8)
    ]
    block = Block.objects.filter(number=matches[3].pk // blocks.SIZE)
    matches[3].delete()
    blocks.summarise()
    assert not block.exists()
    Match.objects.update(created_at=timezone.now() - 2 * blocks.LONGEST_TRANSACTION)
    blocks.summarise()
    assert block.exists()


@pytest.mark.transactional
def test_the_migration_gives_old_rows_the_keys_that_new_ones_get(seated, staff):
    contest = make_contest(staff, "hearts")
    for fields in {"rated": True}, {"rated": False, "private": True, "contest": contest}:
        match = create_match("hearts", seated[:2], kind="ladder", **fields)
        assert Scope.from_key(match.scope.key) == match.scope
        play(match, [1, 0], ["hello", "you"])

    def keys():
        return [
            set(one.objects.values_list("pk", "bot", "scope", "match")) for one in (Entrant, Log)
        ]

    before = keys()
    Entrant.objects.update(bot=0, scope="")
    Log.objects.update(bot=0, scope="", match=0)
    migration = import_module("cardpit_arena.matches.migrations.0014_scopes_and_blocks")
    for statement in migration.FILL_ENTRANTS, migration.FILL_LOGS:
        connection.cursor().execute(statement)
    assert keys() == before


def test_the_admins_lists_lead_to_their_older_rows(seated, staff, monkeypatch):
    for one in admin.MatchAdmin, ratings_admin.LedgerLineAdmin:
        monkeypatch.setattr(one, "list_per_page", 2)
    for game in "hearts", "golf", "hearts", "hearts":
        play(ladder_match(*seated[:2], game=game), [1, 0])
    client = Client()
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    for path, query, rows in (
        ("matches/match/", "?game=hearts", Match.objects.filter(game="hearts")),
        ("ratings/ledgerline/", "?ladder=hearts", LedgerLine.objects.filter(ladder="hearts")),
        ("ratings/ledgerline/", "?", LedgerLine.objects.all()),
    ):
        found = []
        while query:
            listed = client.get(f"/admin/{path}{query}").context["cl"]
            found += listed.result_list
            _, *older = listed.filter_specs[0].choices(listed)
            query = older and older[0]["query_string"]
        assert found == list(rows.order_by("-pk"))
