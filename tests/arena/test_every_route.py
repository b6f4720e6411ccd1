"""Every route of the API and the site, called by nobody, another user, the owner and staff."""

import re
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve
from knox.models import AuthToken

from cardpit_arena.accounts.models import User
from cardpit_arena.accounts.services import issue_token
from cardpit_arena.contests.models import Contest
from cardpit_arena.kit.wheel import sdk_wheel
from cardpit_arena.lifecycle import steps
from cardpit_arena.playing import services as playing
from cardpit_arena.rosters.links import recovery_link
from cardpit_arena.tournaments.models import Entry
from tests.arena.api.client import V1, api, refused
from tests.arena.api.operations import own_fields
from tests.arena.contests.factories import make_contest, make_team
from tests.arena.factories import CRASH, PASSWORD, SOURCE, ladder_match, play, ready_version
from tests.arena.queueing import new_trial
from tests.arena.rosters.factories import imported
from tests.arena.route_table import CALLERS, CALLS, DONE, LOGIN
from tests.arena.tournaments.factories import organise, queued, started
from tests.arena.watching.factories import finished

OUTPUT = "what the owner's bot printed"


@pytest.fixture
def arena(owner, other, staff, house):
    version, cup, private = ready_version(owner), started(owner, 4), started(owner, 2, private=True)
    running = steps.claim(ladder_match(version, house["basic"]).pk, "worker")
    crashed = play(ladder_match(version, house["basic"]), [CRASH, 0], [OUTPUT, ""])
    visitor = playing.PracticeUser(None, "visitor", "")
    issue_token(owner)
    roster = imported(owner, make_contest(owner))
    course = make_contest(owner, team_size=2)
    team = make_team(course, User.objects.create_user("student"))
    ids = {
        "bot": version.bot_id,
        "version": version.pk,
        "owner": owner.pk,
        "wheel": sdk_wheel().filename,
        "trial": new_trial(owner, "on trial").pk,
        "house": house["basic"].bot_id,
        "crashed": crashed.pk,
        "played": finished("hearts").pk,
        "running": running.match_id,
        "hidden": queued(private)[0].pk,
        "cup": cup.pk,
        "private": private.pk,
        "open": organise(owner, 2).pk,
        "practice": playing.create_game(visitor, "hearts", 4, {}, "basic").pk,
        "class": roster.contest_id,
        "course": course.pk,
        "team": team.pk,
        "entry": course.entries.create(bot=house["basic"].bot, version=house["basic"]).pk,
        "member": team.members.get().pk,
        "invitation": course.invitations.create(user=other, addressed_to="other").pk,
        "notification": owner.notifications.create(kind="bot_paused", text=OUTPUT).pk,
        "roster": roster.pk,
        "listed": roster.listings.first().user_id,
        "welcome": recovery_link(User.objects.create_user("pupil").username, "").link,
    }
    users = dict(zip(CALLERS, (None, other, owner, staff), strict=True))
    return SimpleNamespace(ids=ids, users=users, cup=cup, private=private, seed=running.seed)


def body_for(path, arena):
    """What a rightful caller would send. Each page ignores the fields that are not its own."""
    ids, new = arena.ids, "eight of clubs"
    body = {
        "username": "newcomer",
        "password": PASSWORD,
        "old_password": PASSWORD,
        "new_password1": new,
        "new_password2": new,
        "digest": AuthToken.objects.first().pk,
        "name": "new",
        "games": ["hearts"],
        "file": SimpleUploadedFile("bot.py", SOURCE),
        "game": "hearts",
        "bots": [ids["bot"], ids["house"]],
        "challenger": ids["bot"],
        "active_version": ids["version"],
        "bot": ids["bot"],
        "match": queued(arena.cup)[0].pk,
        "format": "swiss",
        "code": arena.private.join_code,
        "turn": 0,
        "since": 0,
        "opponent": "basic",
        "max_deals": 1,
        "again": PASSWORD,
        "do": "make-organiser",
    }
    if path.endswith(("/withdraw/", "/disqualify/")):
        body["bot"] = arena.cup.entries.first().bot_id
    if path.endswith("/contests/join/"):
        body["code"] = Contest.objects.get(pk=ids["course"]).code
    if path.endswith("/seeds/"):
        body["bots"] = [Entry.objects.filter(tournament=ids["open"]).last().bot_id]
    return body


def call(method, path, user, body):
    if path.startswith(V1):
        send, body = getattr(api(user), method.lower()), own_fields(method, path, body)
        return lambda: send(path) if method == "GET" else send(path, body, "multipart")
    client = Client()
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return lambda: client.get(path) if method == "GET" else client.post(path, body)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def try_as(caller, method, path, arena):
    """The outcome, the text of the response, and whether it changed anything that is ours."""
    with rolled_back():
        send = call(method, path, arena.users[caller], body_for(path, arena))
        with CaptureQueriesContext(connection) as queries:
            response = send()
            text = b"".join(response).decode(errors="replace")
        change = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session|axes_)')
        wrote = any(change.match(query["sql"]) for query in queries)
        if path.endswith("/revoke/"):  # a DELETE is sent whether or not it finds anything
            wrote = not AuthToken.objects.exists()
    if response.status_code >= 400 and path.startswith(V1):
        refused(response)
    if response.status_code == 302 and "login/" in response.url:
        return LOGIN, text, wrote
    return DONE if response.status_code == 302 and wrote else response.status_code, text, wrote


def test_who_may_call_what(arena):
    wrong = {}
    for key, expected in CALLS.items():
        method, path = key.format(**arena.ids).split()
        found = []
        for caller in CALLERS:
            outcome, text, wrote = try_as(caller, method, path, arena)
            found.append(outcome)
            assert not wrote or outcome in (DONE, 200, 201, 204), (key, caller)
            secrets = [arena.seed]
            if caller in ("anonymous", "other"):
                secrets += [OUTPUT, CRASH.detail, arena.private.join_code]
            assert [secret for secret in secrets if secret in text] == [], (key, caller)
        if tuple(found) != expected:
            wrong[key] = found
    assert wrong == {}


def views_of(patterns):
    for pattern in patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern
        elif pattern.app_name != "admin":
            yield from views_of(pattern.url_patterns)


def test_no_route_is_left_out():
    ids = {"practice": "0" * 8 + "-0000" * 3 + "-" + "0" * 12, "welcome": "/welcome/a/b/"}
    called = set()
    for key in CALLS:
        method, path = re.sub(r"{(\w+)}", lambda name: ids.get(name[1], "1"), key).split()
        called.add((resolve(path.partition("?")[0]).func, method.lower()))
    missing = []
    for pattern in views_of(get_resolver().url_patterns):
        methods = {method for view, method in called if view is pattern.callback}
        if not methods or getattr(pattern.callback, "actions", {}).keys() - {"head", *methods}:
            missing.append(str(pattern.pattern))
    assert missing == []
