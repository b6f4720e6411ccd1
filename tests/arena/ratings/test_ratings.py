from collections import Counter
from random import Random
from statistics import mean

import pytest

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.services import update_bot
from cardpit_arena.lifecycle.steps import queue_challenge
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import LedgerLine, Rating
from cardpit_arena.ratings.queries import current_ratings, leaderboard
from cardpit_arena.ratings.services import void_match
from tests.arena.factories import CRASH, ladder_match, new_version, passed, play, ready_version
from tests.arena.histories import rating_history


def elo(version, game="hearts"):
    return Rating.objects.get(version=version, ladder=game).elo


def replayed(game):
    """Each version's (elo, matches) from the ledger alone, by the formula in docs/ratings.md."""
    ratings, counts = {}, Counter()
    lines = LedgerLine.objects.filter(ladder=game).order_by("sequence")
    for sequence, line in enumerate(lines, start=1):
        assert line.sequence == sequence
        if line.kind == "version":
            assert line.elo == pytest.approx(ratings[line.previous])
            ratings[line.version] = line.elo
            continue
        assert line.match.sequence == sequence
        entrants = list(line.match.entrants.all())
        before = {e.version: ratings.get(e.version, 1000) for e in entrants}
        for version in before:
            gains = [gain(e, entrants, before) for e in entrants if e.version == version]
            ratings[version] = before[version] + mean(gains) * (version.bot.house != "random")
            counts[version] += 1
        for e in entrants:
            assert (e.elo_before, e.elo_after) == pytest.approx(
                (before[e.version], ratings[e.version])
            )
    return {version: (pytest.approx(ratings[version]), counts[version]) for version in ratings}


def gain(us, entrants, before):
    return 32 * mean(
        (us.place < them.place)
        + (us.place == them.place) / 2
        - 1 / (1 + 10 ** ((before[them.version] - before[us.version]) / 400))
        for them in entrants
        if them.version != us.version
    )


def stored(game):
    return {r.version: (r.elo, r.matches) for r in Rating.objects.filter(ladder=game)}


def test_replaying_the_ledger_gives_the_stored_numbers(house):
    rng = Random(5)
    field = [ready_version(User.objects.create_user(name)) for name in "abc"]
    for _ in range(40):
        if rng.random() < 0.2:
            field.append(passed(new_version(field.pop(0).bot)))
        line_up = rng.sample(field, rng.randint(1, 3))
        line_up += rng.choices(list(house.values()), k=4 - len(line_up))
        outcomes = [rng.choice([0, 1, 2, 3 if v.bot.house else CRASH]) for v in line_up]
        play(ladder_match(*line_up), outcomes)
    assert LedgerLine.objects.filter(kind="version").count() > 3
    assert stored("hearts") == replayed("hearts")
    assert elo(house["random"]) == 1000


def test_a_version_inherits_the_figure_as_of_its_own_first_rated_match(owner, house):
    first = ready_version(owner)
    never_rated, third = (passed(new_version(first.bot)) for _ in range(2))
    waiting = ladder_match(third, house["random"])
    play(ladder_match(first, house["random"]), [1, 0])

    assert play(waiting, [1, 0]).entrants.first().elo_before == elo(first) == 1016
    lines = LedgerLine.objects.order_by("sequence").values_list("kind", "version", "previous")
    assert list(lines) == [
        ("match", None, None),
        ("version", third.pk, first.pk),
        ("match", None, None),
    ]
    assert not never_rated.ratings.exists()


def test_each_game_has_its_own_ratings_and_sequence(owner, house):
    version = ready_version(owner, games=["hearts", "texas_holdem"])
    won = play(ladder_match(version, house["random"]), [1, 0])
    lost = play(ladder_match(version, house["random"], game="texas_holdem"), [0, 1])
    assert (won.sequence, lost.sequence) == (1, 1)
    assert [rating.elo for rating in current_ratings(version.bot)] == [1016, 984]


def test_trials_and_challenges_move_no_rating(owner, house):
    bots = [ready_version(owner).bot_id, house["basic"].bot_id]
    assert play(queue_challenge(owner, "hearts", bots), [1, 0]).sequence is None
    assert not Rating.objects.exists()


def test_the_leaderboard_lists_the_unretired_bots_that_are_rated(owner, other, house):
    winner, loser = ready_version(owner, "winner"), ready_version(other, "loser")
    ready_version(other, "unrated")
    play(ladder_match(loser, house["random"], winner, house["random"]), [0, 1, 2, 1])

    def names():
        return [(row.rank, row.bot.name) for row in leaderboard(Ladder.for_game("hearts"))]

    assert names() == [(1, "winner"), (2, "random"), (3, "loser")]
    update_bot(winner.bot, retired=True)
    assert names() == [(1, "random"), (2, "loser")]


def test_copies_of_a_house_bot_make_one_step_of_history(owner, house):
    play(ladder_match(ready_version(owner), *[house["basic"]] * 3), [9, 1, 2, 3])
    assert [step.elo_after for step in rating_history(house["basic"].bot)] == [984]


def test_a_void_match_leaves_the_history_but_not_the_elo_that_was_inherited(owner, house):
    first = ready_version(owner)
    voided = play(ladder_match(first, house["random"]), [1, 0])
    second = passed(new_version(first.bot))
    kept = play(ladder_match(second, house["random"]), [1, 0])
    void_match(voided.pk)
    [step] = rating_history(first.bot)
    assert (step.match, step.elo_before) == (kept, 1016)
    assert (elo(first), elo(second)) == (1000, step.elo_after)


def test_the_ledger_is_append_only(owner, house):
    play(ladder_match(ready_version(owner), house["basic"]), [1, 0])
    line = LedgerLine.objects.get()
    for change in (line.save, line.delete):
        with pytest.raises(ValueError, match="append-only"):
            change()
