"""An arena that has played a plug-in's game, loses the plug-in, and gets it back."""

import json
import re
from html import unescape
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from cardpit_arena.bots.models import Trial
from cardpit_arena.contests import queries
from cardpit_arena.deletion.services import delete_account
from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.playing import services as playing
from cardpit_arena.ratings.refitter import refit_stale
from cardpit_workers.scheduler.loop import Scheduler
from cardpit_workers.scheduler.settling import follow_contests
from tests.arena.api.client import api
from tests.arena.factories import (
    SOURCE,
    ladder_match,
    new_bot,
    new_version,
    play,
    ready_version,
    trials,
)
from tests.arena.plugins.variants import API, ESCAPED_NAME, GAME, NAME, on_the_arena, viewer_data
from tests.arena.tournaments import contest_factories as courses
from tests.arena.tournaments.factories import organise, queued, report, started, time_comes
from tests.arena.watching.factories import finished, play_fixture

NOTICE = "is no longer installed on this arena"
# Pages that make something new, or that have nothing of a game.
NOT_CRAWLED = re.compile(
    r"/(docs|static|admin|api/docs|start|starter|upload|account|people|password|storage)\b"
    rf"|/(new|play|edit|settings|challenge|events|code)/|/games/(?!{GAME}|$)|game=(?!{GAME})|\?sets"
)


def history(owner, staff, house):
    """Something of every kind in the game: ended, in play and not yet begun."""
    version = ready_version(owner, games=[GAME, "hearts"])
    counts = [{"deals": 2, "points": 30, "points/of": 2}] * 2
    play(ladder_match(version, house["basic"], game=GAME), [3, 1], counts=counts)
    refit_stale()
    cup = started(staff, 2, game=GAME, deals=1)
    play_fixture(cup, queued(cup)[0])
    course = courses.closed_contest(staff, "ada", game=GAME, private=False)
    return SimpleNamespace(
        bot=version.bot,
        match=finished(GAME, first=version, deals=2),
        challenge=steps.queue_challenge(owner, GAME, [version.bot_id, house["basic"].bot_id]),
        course=course,
        tournaments=[
            cup,
            courses.grade_all(courses.gauntlet_in(course)),
            started(staff, 3, game=GAME),
            organise(staff, 2, game=GAME),
        ],
        practice=playing.create_game(playing.PracticeUser(owner, "", ""), GAME, 2, {}, "basic"),
    )


def results_routes(past):
    bot, match, course = (f"{API}{one}/" for one in (
        f"bots/{past.bot.pk}", f"matches/{past.match.pk}", f"contests/{past.course.pk}"
    ))  # fmt: skip
    lists = "bots", "matches", "tournaments", "contests", "export/matches"
    routes = [f"{API}{one}/?game={GAME}" for one in lists] + [f"{API}games/{GAME}/ratings/"]
    routes += [f"{bot}{one}/?game={GAME}" for one in ("ratings", "fits", "figures", "opponents")]
    routes += [bot + "standings/", bot + "versions/"]
    routes += [match + part for part in ("", "tables/", "logs/", "record/")]
    routes += [course + part for part in ("", "entries/", "ratings/", "csv/")]
    for tournament in past.tournaments:
        parts = ["", "entries/", "audit/", *["standings/", "csv/"] * bool(tournament.started_at)]
        routes += [f"{API}tournaments/{tournament.pk}/{part}" for part in parts]
    return routes


def crawl(user, first):
    """Every page about the game that links lead to, but only one of each kind but the first."""
    client, pages, todo, kinds = Client(), {}, list(first), set()
    client.force_login(user)
    while todo:
        if (path := todo.pop(0)) in pages:
            continue
        response = client.get(path, follow=True)
        assert response.status_code == 200, path
        pages[path] = text = response.getvalue().decode(errors="replace")
        for link in map(unescape, re.findall(r'href="(/[^"#]*)', text)):
            kind = re.sub(r"(?<!tournaments/)\d+", "N", link)
            if not NOT_CRAWLED.search(link) and kind not in kinds:
                kinds.add(kind)
                todo.append(link)
    return pages


def without_waits(answer):
    return re.sub(rb'"queue":\{.*?\}|"(off_ladder|games)":\[.*?\]|"estimate":\{.*?\}', b"", answer)


def test_its_pages_and_answers_outlive_it_and_its_text_stays_text(site, owner, staff, house):
    def read():
        answers = {route: api(staff).get(route) for route in results_routes(past)}
        assert [route for route, one in answers.items() if one.status_code != 200] == []
        return {route: without_waits(one.getvalue()) for route, one in answers.items()}

    with on_the_arena(site):
        past = history(owner, staff, house)
        match, cup = f"/matches/{past.match.pk}/", f"/tournaments/{past.tournaments[0].pk}/"
        drawn = [f"{match}replay/", f"{match}deal-sets/0/"]
        first = [
            *("/", "/games/", "/queue/", f"/games/{GAME}/", match, *drawn, f"{match}replay/0/"),
            *(f"/bots/{past.bot.pk}/?game={GAME}", f"/contests/{past.course.pk}/"),
            *(f"/tournaments/{one.pk}/" for one in past.tournaments),
            *(f"{cup}projector/next/", f"/matches/{past.challenge.pk}/"),
        ]
        forms = [f"/{one}/?game={GAME}" for one in ("start", "tournaments/new", "contests/new")]
        forms += [f"/games/{GAME}/play/", past.practice.get_absolute_url()]
        before, answers = crawl(staff, first + forms), read()
        described = api().get(f"{API}games/{GAME}/").json()
    after = crawl(staff, first)

    assert read() == answers
    assert json.loads(answers[f"{API}bots/{past.bot.pk}/figures/?game={GAME}"])["results"]
    assert api().get(f"{API}games/{GAME}/").json() == described | {"removed": True}
    assert [viewer_data(after[page]) for page in drawn] == [viewer_data(before[p]) for p in drawn]
    assert viewer_data(after[drawn[0]])["spec"]["name"] == NAME
    assert "&lt;i&gt;pips&lt;/i&gt; a table" in after[match]
    assert len(after) > len(first) + 10
    for pages in before, after:
        for path, text in pages.items():
            if text.lstrip().lower().startswith("<!doctype"):
                assert not re.search(r'<i>(à|short|pips|hot)|<script>early|"javascript:', text), (
                    path
                )
                assert "The filter “game”" not in text, path
        for path in "/games/", f"/games/{GAME}/", match, drawn[0], cup:
            assert ESCAPED_NAME in pages[path]
    told = {path for path, text in after.items() if NOTICE in text}
    assert told >= {f"/games/{GAME}/", f"/matches/{past.challenge.pk}/"}
    assert told.isdisjoint(["/", match])
    call_command("rebuild_ratings", GAME, check=True)


def test_what_can_no_longer_be_done_is_refused_in_words(site, owner, staff, house):
    with on_the_arena(site):
        past = history(owner, staff, house)
        only = ready_version(staff, "only", [GAME]).bot
        course = courses.closed_contest(staff, game=GAME, closes_at=None)
    unbegun, pair = past.tournaments[-1].pk, [only.pk, house["basic"].bot_id]
    matches, browser = Match.objects.count(), Client()
    browser.force_login(staff)

    def post(route, **fields):
        return api(staff).post(API + route, fields, format="json")

    def upload(client, path, **fields):
        file = SimpleUploadedFile("bot.py", SOURCE + b"#")
        return client.post(path, {"file": file, **fields}, format="multipart")

    answers = [
        upload(api(staff), f"{API}bots/", name="new", games=[GAME]),
        upload(api(staff), f"{API}bots/{only.pk}/versions/"),
        post("matches/", game=GAME, bots=pair),
        post("tournaments/", name="Cup", game=GAME, format="round_robin"),
        post(f"tournaments/{unbegun}/entries/", bot=only.pk),
        post(f"tournaments/{unbegun}/start/"),
        post("contests/", name="Term", game=GAME),
        post(f"contests/{course.pk}/entries/", bot=only.pk),
        post(f"contests/{course.pk}/copy/", name="Again"),
        upload(browser, "/upload/", name="new", games=[GAME]),
        browser.post(f"/bots/{only.pk}/challenge/", {"game": GAME, "challenger": only.pk}),
        browser.post(past.practice.get_absolute_url() + "move/", {"turn": 0, "since": 0}),
        *map(browser.get, [f"/games/{GAME}/play/", past.practice.get_absolute_url()]),
        *map(browser.get, [f"/start/?game={GAME}", f"/start/?contest={course.pk}"]),
        browser.get(f"/tournaments/{unbegun}/edit/"),
    ]
    unclear = [one for one in answers if NOTICE not in one.text or one.status_code >= 500]
    assert [(one.wsgi_request.path, one.status_code) for one in unclear] == []
    assert Match.objects.count() == matches
    renamed = api(staff).patch(f"{API}contests/{course.pk}/", {"name": "Old"}, format="json")
    assert renamed.json()["name"] == "Old"
    assert 'value="Old"' in browser.get(f"/contests/{course.pk}/edit/").text
    year = timezone.now().year + 2
    later = {"name": "Old", "team_size": 1, "closes_at": f"{year}-01-01T12:00", "time_zone": "UTC"}
    browser.post(f"/contests/{course.pk}/edit/", later)
    course.refresh_from_db()
    assert (course.closes_at.year, course.game) == (year, GAME)


def test_the_rest_of_the_arena_goes_on_and_putting_it_back_resumes_it(site, owner, staff, house):
    with on_the_arena(site):
        past = history(owner, staff, house)
        unwanted = ladder_match(past.bot.active_version, house["basic"], game=GAME)
        caught = new_bot(staff, "caught", [GAME, "hearts"]).versions.get()
        play(next(one for one in trials(caught) if one.game == "hearts"), [1, 0])
        running, unbegun = past.tournaments[2:]
        semi_final = queued(running)[0]
    caught.refresh_from_db()
    assert (caught.status, Match.objects.get(pk=unwanted.pk).status) == ("ready", "void")

    browser = Client()
    browser.force_login(owner)
    browser.post(f"/bots/{past.bot.pk}/games/", {"games": ["hearts", "spades"]})
    assert past.bot.games == ["hearts", GAME, "spades"]
    newer = new_version(past.bot)
    for trial in trials(newer):
        play(trial, [1, 0])
    newer.refresh_from_db()
    assert (newer.status, len(trials(newer))) == ("ready", 2)

    report(running, semi_final)  # which a worker was still playing
    (final,) = queued(running)
    time_comes(unbegun)
    assert (unbegun.postponed, NOTICE in unbegun.audit.last().text) == (True, True)
    delete_account(unbegun.entries.first().bot.owner)
    follow_contests()
    sent = []
    scheduler = Scheduler(sent.append)
    for _ in range(8):
        scheduler.tick()
        steps.claim(sent[-1], "worker")
    assert GAME not in {match.game for match in Match.objects.filter(pk__in=sent)}

    with on_the_arena(site):
        assert newer.trials.get(game=GAME).status == Trial.Status.PENDING
        waiting = {past.challenge.pk, final.pk, trials(newer)[-1].pk}
        for _ in range(20):
            Match.objects.filter(status="running").update(status="void")
            scheduler.tick()
            steps.claim(sent[-1], "worker")
        assert waiting <= set(sent)
        assert Match.objects.filter(game=GAME, kind="ladder", pk__gt=unwanted.pk).exists()


def test_an_entry_in_an_open_contest_says_that_it_waits_for_the_game(site, staff, house):
    with on_the_arena(site):
        course = courses.closed_contest(staff, "ada", "bob", game=GAME, closes_at=None)
        ada, bob = course.entries.filter(team__isnull=False).order_by("pk")
        courses.add_version(bob, "failed")
        basic = course.entries.create(bot=house["basic"].bot, version=house["basic"])

    def states():
        return [queries.entry_state(entry).overall for entry in (ada, bob, basic)]

    assert states() == ["game_removed"] * 3
    fallback = queries.entry_state(bob)
    assert fallback.label == "v1 counts, but waits for the game; v2 failed"
    assert "did not pass its trial. Version 1 waits for the game." in fallback.sentence
    listed = api(ada.bot.owner).get(f"{API}contests/{course.pk}/entries/").json()["results"]
    (entry,) = (one for one in listed if one["mine"])
    assert (entry["state"], NOTICE in entry["state_text"]) == ("game_removed", True)
    browser = Client()
    browser.force_login(ada.bot.owner)
    for path in f"/contests/{course.pk}/", f"/bots/{ada.bot_id}/":
        text = browser.get(path).text
        assert "Waits for the game" in text, path
        assert "Version 1 passed its trial, and waits for the game." in text, path
        assert "Next:" not in text, path

    with on_the_arena(site):
        assert states() == ["playing"] * 3
    course.closes_at = timezone.now()
    course.save()
    assert states() == ["playing"] * 3


@pytest.mark.django_db
def test_a_game_that_the_arena_never_had_is_not_found():
    paths = "/games/chess/", "/games/chess/play/", f"{API}games/chess/", f"{API}games/%00x/"
    assert all(Client().get(path).status_code in (400, 404) for path in paths)
