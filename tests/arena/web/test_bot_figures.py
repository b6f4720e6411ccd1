"""A bot's figures, the history of its fitted rating, and its versions against each other."""

import re

import pytest

from cardpit_arena.lifecycle import steps
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.services import create_match
from cardpit_arena.ratings import fit_history, fitting
from cardpit_arena.ratings.fit_process import fit_here
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import FitPoint, Rating
from cardpit_arena.ratings.services import void_match
from tests.arena.api.client import V1, api, refused, results
from tests.arena.contests.entering import first_version, make_course, next_version, tried
from tests.arena.factories import finish, ladder_match, new_version, passed, play, ready_version
from tests.arena.web.client import visitor, words

GAME = "texas_holdem"
LADDER = Ladder(GAME)


@pytest.fixture
def mine(owner):
    return ready_version(owner, "mine", [GAME])


def folding(*folds):
    return [{"deals": 100, "folds": count, "folds/of": 100} for count in folds]


def rated(*versions, folds=(), scores=(1, 0)):
    return play(ladder_match(*versions, game=GAME), scores, counts=folding(*folds))


def page(version, user=None):
    return words(visitor(user).get(f"/bots/{version.bot_id}/"))


def folds(version, user=None, query=f"game={GAME}"):
    rows = results(api(user), f"/bots/{version.bot_id}/figures/?{query}")
    keys = "version_number", "count", "out_of", "deals", "field_count", "field_out_of"
    return [tuple(map(row.get, keys)) for row in rows if row["name"] == "folds"]


def test_figures_count_each_rated_match_once_and_forget_a_void_one(mine, house):
    basic, random = house["basic"], house["random"]
    uncounted = rated(mine, basic)  # as under 0.1.0
    assert "Rated matches 1 Figures on its play begin with its next rated match" in page(mine)
    claim = steps.claim(ladder_match(mine, basic, game=GAME).pk, "worker")
    assert [finish(claim, [1, 0], counts=folding(10, 40)) for _ in "12"] == [True, False]
    second = passed(new_version(mine.bot))
    rated(second, random, folds=(20, 99))
    rated(basic, second, folds=(60, 31))
    void = rated(second, basic, folds=(7, 7))
    for match in void, void, uncounted:
        void_match(match.pk)
    challenge = create_match(GAME, [second, basic], kind="challenge", rated=False)
    play(challenge, [1, 0], counts=folding(5, 5))

    assert folds(mine) == [(2, 51, 200, 200, 100, 200), (1, 10, 100, 100, 100, 200)]
    assert folds(basic) == [(1, 100, 200, 200, 61, 300)]
    assert folds(random) == [(1, 99, 100, 100, 161, 500)]
    seen = page(mine)
    assert re.search("The field v2 v1 Rating . . Rated matches 2 1 Deals counted 200 200 100", seen)
    assert "Folds share of hands 50.0% of 200 25.5% of 200 10.0% of 100" in seen


def test_the_chart_draws_the_fits_that_the_leaderboard_showed(mine, house, monkeypatch):
    def refit():
        fitting.refit(LADDER)
        [row] = results(api(), f"/bots/{mine.bot_id}/standings/")
        return [row[key] for key in keys]

    def history():
        points = results(api(), f"/bots/{mine.bot_id}/fits/?game={GAME}&limit=2")
        return [[point[key] for key in keys] for point in points]

    keys, basic, shown = ("version_number", "matches", "fitted", "low", "high"), house["basic"], []
    for _ in range(2):
        rated(mine, basic, scores=(0, 1))
        shown.append(refit())
    second = passed(new_version(mine.bot))
    rated(second, basic)
    shown.append(refit())
    rated(basic, house["random"])
    now = refit()
    assert history() == shown
    assert now != shown[-1]
    response = visitor().get(f"/bots/{mine.bot_id}/")
    assert f"Its rating went from {shown[0][2]:.0f} to {now[2]:.0f}" in response.text
    assert "v1 v2 Its rating through its 3 rated matches" in words(response)
    both = (f"{row[2]:.0f} {row[3]:.0f} to {row[4]:.0f}" for row in (now, shown[1]))
    assert f"v2 v1 Rating {' '.join(both)} Rated matches 1 2" in words(response)
    for seen in words(response), words(visitor().get(f"/games/{GAME}/")):
        assert "decides the rank. Elo is a running score" in seen

    FitPoint.objects.all().delete()  # as after an upgrade from 0.1.0
    assert "Elo through its 3 rated matches. The rating takes its place" in page(mine)
    for _ in range(2):
        rated(second, basic)
        refit()
    assert "Its rating through its last 1 rated match," in page(mine)

    monkeypatch.setattr(fit_history, "MIN_STEP", 0.5)
    for _ in range(2):
        rated(second, basic)
        refit()
    assert [matches for _, matches, *_ in history()] == [2, 3, 5]


def test_a_point_leaves_out_a_match_that_ended_during_its_fit(mine, house):
    rated(mine, house["basic"])
    fitting.refit(LADDER, lambda *args: rated(mine, house["basic"]) and fit_here(*args))
    assert Rating.objects.filter(matches=2).count() == 2
    assert list(FitPoint.objects.values_list("sequence", "matches")) == [(1, 1), (1, 1)]


def test_an_owner_challenges_one_version_with_another(mine, owner, other):
    assert "Play them" not in page(mine, owner)
    second, path = passed(new_version(mine.bot)), f"/bots/{mine.bot_id}/versions/challenge/"
    assert "Challenge v2 v1 with v2 v1 Play them" in page(mine, owner)
    assert "Play them" not in page(mine, other)

    def send(**form):
        return words(
            visitor(owner).post(path, {"game": GAME, "first": mine.pk} | form, follow=True)
        )

    assert "Choose two different versions" in send(second=mine.pk)
    assert "Choose two of the versions" in send(second="x")
    assert "does not play War" in send(second=second.pk, game="war")
    assert "Challenge match · unrated" in send(second=second.pk)
    match = Match.objects.get(kind="challenge")
    assert [entrant.version for entrant in match.line_up] == [mine, second]
    assert "mine v1 mine v2" in words(visitor().get("/matches/"))
    assert "mine v1 v mine v2" in words(visitor().get("/queue/"))
    play(match, [0, 4])
    for entrant, scores in zip(match.line_up, ([0, 0], [1, 3]), strict=True):
        match.entrants.filter(pk=entrant.pk).update(deal_scores=scores)
    assert "mine v2 over mine v1" in words(visitor().get(f"/matches/{match.pk}/"))


def test_private_records_keep_figures_to_the_team_and_the_field_to_the_organisers(db):
    course = make_course(private_records=True)
    contest, query = course.contest, f"contest={course.contest.pk}"
    ours = tried(first_version(course.ada, contest, "ours"), contest)
    theirs = tried(first_version(course.rival, contest, "theirs"), contest)
    match = create_match(GAME, [ours, theirs], kind="ladder", rated=True, contest=contest)
    play(match, [1, 0], counts=folding(12, 34))

    assert folds(ours, course.teacher, query) == [(1, 12, 100, 100, 34, 100)]
    assert folds(ours, course.bob, query) == [(1, 12, 100, 100, 0, 0)]
    assert folds(ours, course.bob) == []
    assert "Folds share of hands 12.0% of 100" in page(ours, course.bob)
    assert refused(api(course.rival).get(f"{V1}/bots/{ours.bot_id}/figures/?{query}"))[0] == 403
    assert "Folds" not in page(ours, course.rival)
    assert "keeps its records private" in page(ours, course.rival)
    contest.private_records = False
    contest.save()
    assert "Folds share of hands 34.0% of 100 12.0% of 100" in page(ours, course.rival)

    second = tried(next_version(course.ada, ours.bot), contest)
    assert "Play them" in page(ours, course.bob)
    form = {"game": GAME, "contest": contest.pk, "first": ours.pk, "second": second.pk}
    visitor(course.bob).post(f"/bots/{ours.bot_id}/versions/challenge/", form)
    assert Match.objects.get(kind="challenge").contest == contest
