"""On random histories, each viewer's lists are those that a reading of every match gives."""

from datetime import UTC, datetime, timedelta
from random import Random
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import AnonymousUser

from cardpit_arena.accounts.models import User
from cardpit_arena.contests.bot_access import own_entries
from cardpit_arena.matches import blocks
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings.services import void_match
from cardpit_arena.tournaments.queries import visible_matches
from cardpit_arena.web import bot_history
from tests.arena.api.client import api, results
from tests.arena.contests.factories import make_contest, make_team
from tests.arena.factories import CRASH, new_version, passed, play, ready_version
from tests.arena.tournaments import factories as tournaments

START = datetime(2020, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)
MATCHES = 40
GAMES = ["hearts", "golf"]


class History:
    """Matches of every kind end out of order, or never, and some are voided once summarised."""

    def __init__(self, rng, owner, other, staff, house):
        self.rng, self.mate = rng, User.objects.create_user("mate")
        ours, theirs = (ready_version(user, games=GAMES) for user in (owner, other))
        self.versions = [ours, theirs, house["basic"]]
        self.later = passed(new_version(ours.bot))
        self.contests = [make_contest(staff, "hearts", private=one) for one in (False, True)]
        for contest in self.contests:
            entry = contest.entries.create(team=make_team(contest, owner, self.mate), bot=ours.bot)
            entry.choices.create(version=ours, chosen_by=owner, received_at=START)
        self.cup = tournaments.started(owner, 2, private=True)
        waiting = tournaments.queued(self.cup)
        for day in range(MATCHES):
            waiting.append(self._queue(other))
            if len(waiting) > 3:
                self._end(waiting.pop(rng.randrange(len(waiting))), START + day * DAY)
        Match.objects.update(created_at=START)
        assert blocks.summarise()
        for match in rng.sample(list(Match.objects.filter(kind="ladder").order_by("pk")), 3):
            void_match(match.pk)

    def _queue(self, organiser):
        rng, contest = self.rng, self.rng.choice([None, None, *self.contests])
        fields = rng.choice(
            [{"kind": "ladder", "rated": True}] * 3
            + [{"kind": "challenge", "rated": False}] * 2
            + [{"kind": "tournament", "rated": False, "private": True, "fixed_seed": "1"}]
        )
        if "fixed_seed" in fields:
            fields = fields | {"sealed": True, "requested_by": organiser}
        pool = self.versions if fields["rated"] else [*self.versions, self.later]
        game = "hearts" if contest else rng.choice(GAMES)
        return create_match(game, rng.sample(pool, 2), contest=contest, **fields)

    def _end(self, match, when):
        house = [one.version.bot.house for one in match.entrants.all()]
        outcomes = [self.rng.choice([0, 1, 2 if one else CRASH]) for one in house]
        play(match, outcomes, [self.rng.choice(["", "hello"]) for _ in house])
        Match.objects.filter(pk=match.pk).update(ended_at=when)

    def query(self, logged_in):
        rng, bots = self.rng, [version.bot_id for version in self.versions]
        choices = {
            "game": (0.2, GAMES),
            "kind": (0.3, Match.Kind.values),
            "status": (0.2, Match.Status.values),
            "since": (0.2, [START + day * DAY for day in range(MATCHES // 2)]),
            "until": (0.2, [START + day * DAY for day in range(MATCHES // 2, MATCHES)]),
            "tournament": (0.1, [self.cup.pk]),
            "bot": (0.5, bots),
            "mine": (0.6 * logged_in, [1]),
        }
        query = {key: rng.choice(of) for key, (odds, of) in choices.items() if rng.random() < odds}
        if "bot" in query or "mine" in query:
            query |= {"opponent": rng.choice(bots)} if rng.random() < 0.3 else {}
            query |= {"lost": 1} if rng.random() < 0.3 else {}
        return query


def is_public(match):
    return not (match.private or match.contest_id or match.kind == "trial")


def is_listed(match, query, viewer, entered):
    """What docs/api.md says of matches/. `entered` has the viewer's teams' versions by contest."""
    own = [
        one
        for one in match.line_up
        if (viewer.pk and one.version.bot.owner_id == viewer.pk)
        or (one.version_id, match.contest_id) in entered
    ]
    if query.get("kind") == "trial":
        offered = own or viewer.is_staff
    else:
        offered = match.kind != "trial" and (is_public(match) or {"mine", "tournament"} & {*query})

    def of(bot):
        return [one for one in match.line_up if one.version.bot_id == bot]

    ours = of(query["bot"]) if "bot" in query else own
    rivals = of(query["opponent"]) if "opponent" in query else match.line_up
    holds = {
        "game": lambda game: match.game == game,
        "kind": lambda kind: match.kind == kind,
        "status": lambda status: match.status == status,
        "since": lambda time: match.ended_at and match.ended_at >= time,
        "until": lambda time: match.ended_at and match.ended_at < time,
        "tournament": lambda pk: hasattr(match, "fixture") and match.fixture.tournament_id == pk,
        "bot": of,
        "mine": lambda _: own,
        "opponent": lambda _: any(one != rival for one in ours for rival in rivals),
        "lost": lambda _: (
            match.status == "finished"
            and any(all(rival.place < one.place for one in ours) for rival in rivals)
        ),
    }
    return offered and all(holds[key](value) for key, value in query.items())


def walk(listed, size):
    found, before = listed.page(size, None)
    while before:
        page, before = listed.page(size, before)
        found += page
    return found


@pytest.mark.transactional
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))]
)
def test_each_viewers_lists_are_what_every_match_says(
    seed, owner, other, staff, house, monkeypatch
):
    monkeypatch.setattr(blocks, "SIZE", 4)
    history = History(Random(seed), owner, other, staff, house)
    bot, listed = history.versions[0].bot, 0
    for viewer in AnonymousUser(), owner, other, history.mate, staff:
        visible, client = list(visible_matches(viewer)), api(viewer if viewer.pk else None)
        entered = set(own_entries(viewer).values_list("choices__version", "contest"))
        for _ in range(25 if seed else 8):
            query = history.query(viewer.is_authenticated)
            wanted = [one.pk for one in visible if is_listed(one, query, viewer, entered)]
            found = results(client, f"/matches/?limit=7&{urlencode(query)}")
            assert [one["id"] for one in found] == wanted, (viewer, query)
            listed += len(wanted)

        played = [one for one in visible if any(e.version.bot == bot for e in one.line_up)]
        wanted = [one for one in played if is_public(one) or one.contest_id]
        assert walk(bot_history.recent_matches(bot, viewer, in_contests=True), 7) == wanted

        past = [e for one in played if one.ended for e in one.line_up if e.version.bot == bot]
        assert bot_history.faults(bot, viewer, 99) == [one for one in past if one.fault_kind]
        if viewer not in (owner, staff):
            past = [one for one in past if (one.version_id, one.match.contest_id) in entered]
        wanted = [one for one in past if one.fault_kind or hasattr(one, "log")]
        assert walk(bot_history.logs(bot, viewer, faults_only=False), 5) == wanted
    assert listed > MATCHES
