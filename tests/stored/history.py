"""A short history with something of everything, and what the API says of it."""

import json
import os
import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from django.test import Client
from django.utils import timezone

from cardpit_arena.accounts import roles
from cardpit_arena.accounts import services as accounts
from cardpit_arena.accounts.models import User
from cardpit_arena.bots.house import house_versions
from cardpit_arena.bots.models import Bot, BotVersion
from cardpit_arena.contests import membership, teams
from cardpit_arena.contests.models import Contest
from cardpit_arena.deletion.services import delete_account
from cardpit_arena.lifecycle import cancelling, shares, steps, storage_quota, suspensions
from cardpit_arena.lifecycle.jobs import user_account
from cardpit_arena.lifecycle.policy import Shares
from cardpit_arena.lifecycle.uploads import change_bot, upload_bot, upload_version
from cardpit_arena.maintenance import retention
from cardpit_arena.maintenance.tables import DatabaseTable
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.notifications import services as notifications
from cardpit_arena.organising import contests
from cardpit_arena.organising import entries as contest_entries
from cardpit_arena.playing import services as playing
from cardpit_arena.ratings import closing, ledger
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.rebuilding import rated_games, rated_ladders, rebuild
from cardpit_arena.ratings.services import void_match
from cardpit_arena.rosters import services as rosters
from cardpit_arena.rosters.options import parse_choices
from cardpit_arena.rosters.reading.tables import read_table
from cardpit_arena.tournaments import entries
from cardpit_arena.tournaments import services as tournaments
from cardpit_arena.tournaments.gauntlet import services as gauntlets
from cardpit_arena.tournaments.plans import Plan
from cardpit_workers import tasks
from cardpit_workers.worker import service
from tests.arena.plugins.variants import on_the_arena
from tests.arena.tournaments.contest_factories import gauntlet_in
from tests.bots import source
from tests.plugins import write_plugin

PASSWORD = "seven of diamonds"
PRINTING_BOT = source(setup="print('Ça va? \N{BLACK SPADE SUIT}')")
CHEATING_BOT = source("return 'play Jk'")
SHORT_OPTIONS = {"hearts": {"max_deals": 1}, "golf": {}}
HISTORIES = "ratings/", "figures/?game=hearts", "opponents/?game=hearts"
PLUGIN_GAME = "own_hearts"
PLUGIN = f"""
from cardpit_engine.games.tricks.hearts import Hearts

class Game(Hearts):
    id, name = "{PLUGIN_GAME}", "Own Hearts"
"""


def create_history():
    """Fills an empty arena, and returns the contents of expected.json."""
    assert not service.prepare()
    admin = User.objects.create_superuser("admin", password=PASSWORD)
    north, south = (accounts.register(name, PASSWORD) for name in ("north", "South"))
    first, second = _upload(north, "talker", PRINTING_BOT), _upload(south, "quiet", source())
    cheat = _upload(south, "cheat", CHEATING_BOT)
    storage_quota.delete_files(south, [cheat.pk])
    change_bot(cheat.bot, name="caught")
    suspensions.suspend(admin, accounts.register("east", PASSWORD), "Too many uploads.")
    house = house_versions()

    _play_ladder_match("hearts", first, house["random"])
    retention.expire_records(timezone.now())
    _play_ladder_match("hearts", first, second, house["basic"], house["basic"])
    void_match(_play_ladder_match("hearts", second, house["basic"]).pk)
    newer = upload_version(first.bot, BytesIO(f"{PRINTING_BOT}# 2\n".encode()), "bot.py")
    _play_the_queue()
    _play_ladder_match("hearts", newer, second)
    _play_ladder_match("golf", newer, second, house["basic"])
    _match("hearts", [newer, second], kind=Match.Kind.CHALLENGE, rated=False, requested_by=south)
    void_match(_match("golf", [second, house["random"]], kind=Match.Kind.LADDER, rated=True).pk)

    leaving = _upload(accounts.register("gone", PASSWORD), "left", f"{source()}# gone\n")
    _play_ladder_match("golf", leaving, second)
    delete_account(leaving.bot.owner)

    _start_a_block()
    to_void = _play_ladder_match("golf", newer, house["basic"])
    _play_a_plugin_and_remove_it(south, house["random"])
    cancelling.cancel_match(south, steps.queue_challenge(south, "golf", [second.bot_id] * 2))

    _start_a_block()
    _tournament(admin, [newer, second], format="single_elimination", rated=True)
    _play_the_queue()
    with patch.object(blocks, "LONGEST_TRANSACTION", timedelta(0)):
        assert blocks.summarise() == 2
    void_match(to_void.pk)  # which leaves one summary out of date
    contest = _contest(admin, north, south, house["basic"])
    open_contest = _open_contest(admin, north, south, newer)
    _remove_from_a_tournament(admin, second)
    notifications.mark_all_read(north)
    shares.save(Shares(usage={user_account(south.pk): 30.0}, staff_credit=2))
    # One is left in play, as by a power cut.
    running = _tournament(north, [newer, second], format="round_robin", private=True)
    steps.claim(running.fixtures.first().match_id, "lost:1")
    human_game = playing.create_game(playing.PracticeUser(north, "", ""), "golf", 1, {}, "basic")
    playing.advance(human_game, 0, str(playing.resume(human_game).game.moves(0)[0]))
    for ladder in rated_ladders():
        rebuild(ladder.key)
    closed = closing.with_state(Contest.objects.all()).get(pk=contest.pk)
    assert closing.make_final(closed, ledger.length(Ladder.for_contest(contest)))

    tokens = {user.username: accounts.issue_token(user) for user in (admin, north, south)}
    return {
        "login": {"username": "south", "password": PASSWORD},
        "tokens": tokens,
        "unfinished_tournament": running.pk,
        **_api_snapshot(tokens, contest, open_contest, [human_game.get_absolute_url()]),
    }


def _upload(owner, name, text):
    bot = upload_bot(owner, name, list(SHORT_OPTIONS), BytesIO(text.encode()), "bot.py")
    _play_the_queue()
    return bot.versions.get()


def _match(game, versions, **fields):
    return create_match(game, versions, deals=1, options=_options(game), **fields)


def _play_ladder_match(game, *versions):
    match = _match(game, versions, kind=Match.Kind.LADDER, rated=True)
    _play_the_queue()
    return match


def _start_a_block():
    """Skips ids, so that the matches so far can be summarised."""
    table = DatabaseTable(Match)
    table.set_last_id((table.last_id() // blocks.SIZE + 1) * blocks.SIZE)


def _play_a_plugin_and_remove_it(owner, opponent):
    with TemporaryDirectory() as site, patch.dict(os.environ, PYTHONPATH=site):
        write_plugin(Path(site), PLUGIN_GAME, PLUGIN)
        with on_the_arena(Path(site)):
            assert not service.prepare()
            file = BytesIO(f"{source()}# own\n".encode())
            bot = upload_bot(owner, "own", [PLUGIN_GAME], file, "bot.py")
            _play_the_queue()
            _play_ladder_match(PLUGIN_GAME, bot.versions.get(), opponent)


def _options(game):
    return SHORT_OPTIONS["hearts" if game == PLUGIN_GAME else game]


def _tournament(organiser, versions, **plan):
    plan = Plan(name="Coupe d'été", game="hearts", deals=1, options=SHORT_OPTIONS["hearts"], **plan)
    tournament = tournaments.create(organiser, plan)
    for version in versions:
        if tournament.private:
            entries.join(version.bot.owner, tournament.join_code)
        entries.enter(version.bot.owner, tournament, version.bot_id)
    return tournaments.start(organiser, tournament)


def _contest(organiser, player, teammate, basic):
    """A private contest that has closed, with a roster, a team, a ladder and a gauntlet."""
    setup = {"game": "hearts", "deals": 1, "options": SHORT_OPTIONS["hearts"], "team_size": 2}
    contest = contests.create(organiser, name="Cours d'été", **setup)
    table = read_table("name,email,student number\nZoë West,west@school.example,007\n".encode())
    rosters.import_table(organiser, contest, "class.csv", table, parse_choices("", None, "", ""))
    for user in player, teammate:
        membership.join(user, contest.code)
    teams.join(teammate, contest, teams.create(player, contest, "Les As").code)
    membership.join(accounts.register("idle", PASSWORD), contest.code)
    teams.create(User.objects.get(username="idle"), contest, "No bot")
    contest_entries.enter(organiser, contest, basic.bot)
    file = BytesIO(f"{source()}# entered\n".encode())
    version = contest_entries.upload(teammate, contest, file, "bot.py", "entered")
    _play_the_queue()
    file = BytesIO(f"{PRINTING_BOT}# by a teammate\n".encode())
    version = upload_version(version.bot, file, "bot.py", user=player, contest=contest)
    _play_the_queue()
    version.refresh_from_db()
    steps.queue_ladder_match("hearts", [version, basic], contest)
    steps.queue_scrimmage(player, contest, [version.bot_id, basic.bot_id])
    _play_the_queue()
    contest = contests.change(organiser, contest, closes_at=timezone.now())
    gauntlet = gauntlet_in(contest)
    _play_the_queue()
    gauntlets.rerun(organiser, gauntlet)
    _play_the_queue()
    return contest


def _open_contest(staff, organiser, invited, version):
    """A public one, with an invitation, a removed member, an extension and a withdrawn entry."""
    roles.set_organiser(staff, organiser, is_organiser=True)
    organiser.refresh_from_db()
    closes_at = datetime(2100, 1, 1, tzinfo=UTC)
    settings = {"private": False, "private_records": True, "closes_at": closes_at, "deals": 1}
    contest = contests.create(
        organiser, name="Open", game="hearts", description="Any *bot* will do.", **settings
    )
    membership.invite_username(organiser, contest, invited.username)
    membership.remove(organiser, membership.join_public(staff, contest))
    member = membership.join_public(User.objects.get(username="idle"), contest)
    contests.extend(organiser, teams.ensure_team(member), closes_at + timedelta(days=1))
    contest_entries.withdraw(organiser, contest_entries.enter(organiser, contest, version.bot))
    _play_the_queue()
    return contest


def _remove_from_a_tournament(organiser, version):
    tournament = tournaments.create(organiser, Plan(name="Next", game="hearts", format="swiss"))
    entries.enter(version.bot.owner, tournament, version.bot_id)
    entries.withdraw(organiser, tournament, version.bot_id, "It is for beginners.")


def _play_the_queue():
    while match := Match.objects.filter(status="queued").order_by("pk").first():
        Match.objects.filter(pk=match.pk).update(options=_options(match.game))  # keeps trials small
        tasks.play_match(match.pk)
        steps.advance_tournaments()


def _api_snapshot(tokens, contest, open_contest, pages):
    """What the API serves now, leaving out whatever changes as the arena plays on."""
    client = Client(headers={"Host": "localhost"})
    ended = Match.objects.filter(status__in=["finished", "void"]).order_by("pk")
    recorded, owned = ended.exclude(record=""), Bot.objects.filter(house="").order_by("pk")
    public = owned.exclude(entered=None)
    uploads = BotVersion.objects.exclude(file="").order_by("pk")

    routes = [f"matches/{match.pk}/{part}" for match in ended for part in ("", "logs/")]
    routes += [f"bots/{bot.pk}/{part}" for bot in owned for part in ("", "versions/")]
    routes += [f"bots/{bot.pk}/fits/?game=hearts" for bot in public]
    routes += [f"tournaments/1/{part}" for part in ("", "entries/", "bracket/", "standings/")]
    parts = "", "members/", "teams/", "entries/", "invitations/"
    routes += [f"contests/{one.pk}/{part}" for one in (contest, open_contest) for part in parts]
    routes += [f"contests/{contest.pk}/{part}" for part in ("ratings/", "roster/")]
    for gauntlet in contest.tournaments.all():
        routes += [f"tournaments/{gauntlet.pk}/{part}" for part in ("", "standings/", "left_out/")]
    for bot in contest.entries.values_list("bot", flat=True):
        parts = "figures/", "fits/", "opponents/"
        routes += [f"bots/{bot}/{part}?contest={contest.pk}" for part in parts]
    routes += [f"bots/{bot.pk}/{part}" for bot in public for part in HISTORIES]
    # Each is read from a block with a summary, one whose summary is out of date, and one with none.
    routes += [
        f"matches/?until={timezone.now():%FT%T.%fZ}",
        "matches/?since=2000-01-01&status=void",
    ]
    personal = "me/", "me/notifications/", "invitations/", "tournaments/removals/"
    routes += [f"games/{PLUGIN_GAME}/"]
    pages += ["/contests/", f"/contests/{open_contest.pk}/", "/queue/", f"/games/{PLUGIN_GAME}/"]
    files = [
        (f"matches/{match.pk}/record/", "admin") for match in recorded.exclude(game=PLUGIN_GAME)
    ]
    files += [(f"bots/{v.bot_id}/versions/{v.pk}/file/", v.bot.owner.username) for v in uploads]
    pages += ["/", "/games/hearts/", "/tournaments/1/", *(f"/bots/{bot.pk}/" for bot in public)]
    pages += [f"/matches/{match.pk}/" for match in ended.filter(contest=None)]

    def body(route, user="admin"):
        response = client.get(
            f"/api/v1/{route}", headers={"Authorization": f"Bearer {tokens[user]}"}
        )
        assert response.status_code == 200, route
        return b"".join(response)

    answers = {route: json.loads(body(route)) for route in routes}
    for person in answers[f"contests/{contest.pk}/roster/"]["results"]:
        del person["link"]  # which is signed afresh each time
    return {
        "api": answers,
        "personal": {
            user: {route: json.loads(body(route, user)) for route in personal} for user in tokens
        },
        "gradebook": (contest.pk, body(f"contests/{contest.pk}/csv/").decode()),
        "totals": [
            line
            for line in client.get("/metrics").text.splitlines()
            if re.match(r'cardpit_faults_total|cardpit_matches.*"(finished|void)"', line)
        ],
        "files": [(*file, sha256(body(*file)).hexdigest()) for file in files],
        "ledgers": {
            game: list(map(json.loads, body(f"export/matches/?game={game}").splitlines()))
            for game in rated_games()
        },
        "pages": pages,
        "replays": [match.pk for match in recorded.filter(contest=None)],
    }
