import re
from html import unescape

import pytest

from cardpit_arena.lifecycle import retries, steps
from cardpit_arena.matches.models import Match
from cardpit_arena.web.views.matches import MATCHES_PER_PAGE
from cardpit_engine.chance import seed_hash
from tests.arena.factories import CRASH, RECORD, finish, ladder_match, play, ready_version
from tests.arena.web.client import refresh_of, visitor, words


@pytest.fixture
def match(owner, other):
    return ladder_match(ready_version(owner, "mine"), ready_version(other, "theirs"))


def page(match, user=None):
    return visitor(user).get(f"/matches/{match.pk}/")


def listed(response):
    return [int(number) for number in re.findall(r'href="/matches/(\d+)/"', response.text)]


def test_a_running_match_shows_its_progress_and_hash_but_nobody_its_seed(match, owner, staff):
    claim = steps.claim(match.pk, "worker")
    steps.renew(claim, 1, 4)
    for user in (None, owner, staff):
        response = page(match, user)
        assert "25% played" in words(response)
        assert seed_hash(claim.seed) in response.text
        assert claim.seed not in response.text
        assert "/record/" not in response.text
        assert refresh_of(response) == 1


def test_a_finished_match_shows_the_winner_first_then_its_seed_and_record(match, client):
    claim = steps.claim(match.pk, "worker")
    finish(claim, [-1200, -40])
    response = page(match)
    assert "1st theirs v1 by other 40 points +16 Elo 1000 → 1016 2nd mine" in words(response)
    assert claim.seed in response.text
    assert refresh_of(response) is None
    record = client.get(re.search(r'href="([^"]+/record/)"', response.text)[1])
    assert record.getvalue() == RECORD


def test_each_owner_reads_only_their_own_output_and_fault(match, owner, other):
    play(match, [CRASH, 0], ["my notes", "their notes"])
    secrets = ("my notes", CRASH.detail, "their notes")
    for user, readable in ((None, ()), (owner, secrets[:2]), (other, secrets[2:])):
        seen = words(page(match, user))
        assert "crash table 1, turn 4" in seen
        assert tuple(secret for secret in secrets if secret in seen) == readable


def test_a_void_match_keeps_the_arenas_failure_to_itself(match, owner):
    for _ in range(retries.MAX_FAILURES):
        retries.after_failure(steps.claim(match.pk, "worker"), "/srv/disk is full")
    response = page(match, owner)
    assert "cost nobody any rating" in words(response)
    assert "/srv/disk" not in response.text
    assert "/record/" not in response.text


def test_a_match_outlives_its_game(match):
    Match.objects.filter(pk=play(match, [1, 0]).pk).update(game="forgotten")
    assert f"forgotten #{match.pk}" in words(page(match))


def test_paging_lists_each_match_once_while_more_arrive(client, house):
    made = [ladder_match(house["basic"], house["random"]).pk for _ in range(MATCHES_PER_PAGE + 2)]
    first = client.get("/matches/?game=hearts")
    ladder_match(house["basic"], house["random"])
    older = unescape(re.search(r'href="([^"]+)" rel="next"', first.text)[1])
    second = client.get(f"/matches/{older}")
    assert "game=hearts" in older
    assert listed(first) + listed(second) == made[::-1]
    assert 'rel="next"' not in second.text


def test_the_list_filters_by_bot_and_game_and_leaves_out_trials(client, match, owner, house):
    holdem = ladder_match(house["basic"], house["random"], game="texas_holdem")
    assert listed(client.get("/matches/")) == [holdem.pk, match.pk]
    assert listed(client.get("/matches/", {"bot": owner.bots.get().pk})) == [match.pk]
    assert listed(client.get("/matches/", {"game": "texas_holdem"})) == [holdem.pk]


def test_a_bots_list_gives_its_version_and_can_keep_to_its_losses(client, owner, other):
    mine, theirs = ready_version(owner, "mine"), ready_version(other, "theirs")
    won, lost = (play(ladder_match(mine, theirs), scores).pk for scores in ([1, 0], [0, 1]))
    every = client.get("/matches/", {"bot": mine.bot_id})
    assert listed(every) == [lost, won]
    link = unescape(re.search(r'href="([^"]+)">Show only its losses', every.text)[1])
    losses = client.get(f"/matches/{link}")
    assert listed(losses) == [lost]
    assert ("mine v1" in words(losses), "theirs v1" in words(losses)) == (True, False)
    assert "open its matches from its page" in words(client.get("/matches/?lost=on"))


def test_home_shows_a_match_at_the_tables_and_then_among_the_results(client, match):
    claim = steps.claim(match.pk, "worker")
    assert f"Hearts #{match.pk} mine v theirs Watch live" in words(client.get("/"))
    finish(claim, [1, 0])
    assert f"All matches Hearts #{match.pk} just now 1st mine +16" in words(client.get("/"))


def test_a_match_links_to_its_replay_from_the_moment_that_it_starts(client, match):
    pages = "/", "/matches/", f"/matches/{match.pk}/", "/games/hearts/"

    def linking():
        return [f"/matches/{match.pk}/replay/" in client.get(page).text for page in pages]

    assert not any(linking())
    claim = steps.claim(match.pk, "worker")
    assert all(linking())
    finish(claim, [1, 0])
    assert all(linking())


@pytest.mark.parametrize(
    ("leads", "told"),
    [
        ([36, 40, 44], "+10.0 points a table 95% interval +7.5 to +12.5. That is more than luck"),
        ([0, 40, 80], "+10.0 points a table 95% interval -14.8 to +34.8. It could be luck"),
        ([40], "+10.0 points a table Too few deal sets for an interval. It could be luck"),
    ],
)
def test_the_margin_says_whether_the_win_could_be_luck(match, leads, told):
    play(match, [0, sum(leads)])
    match.entrants.filter(position=0).update(deal_scores=[0] * len(leads))
    match.entrants.filter(position=1).update(deal_scores=leads)
    response = page(match)
    assert f"Margin theirs over mine {told}" in words(response)
    assert ('class="interval"' in response.text) == (len(leads) > 1)


def test_a_fault_leaves_no_margin(match):
    play(match, [CRASH, 0]).entrants.update(deal_scores=[1, 2])
    assert "Margin" not in words(page(match))
