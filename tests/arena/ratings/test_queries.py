"""Who is on a leaderboard, wherever it is shown."""

import pytest

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.services import update_bot
from cardpit_arena.lifecycle.uploads import change_bot
from cardpit_arena.ratings import refitter
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.queries import (
    count_ranked,
    current_ratings,
    elo_by_bot,
    leaderboard,
    standing_of,
)
from cardpit_arena.ratings.rebuilding import rebuild
from cardpit_arena.ratings.refitter import refit_stale
from cardpit_arena.ratings.services import void_match
from cardpit_arena.web.leaderboards import bot_counts_by_game
from tests.arena.factories import (
    CRASH,
    ladder_match,
    new_version,
    passed,
    play,
    ready_version,
    trials,
)
from tests.arena.web.client import words

GAMES = ["hearts", "golf"]


@pytest.fixture
def leader(owner, other, house, monkeypatch):
    """A version that leads both games, ahead of another user's and `basic`."""
    monkeypatch.setattr(refitter, "COOLDOWN_FACTOR", 0)
    first, second = ready_version(owner, "leader", GAMES), ready_version(other, "second", GAMES)
    for game in GAMES:
        play(ladder_match(first, second, game=game), [1, 0])
        play(ladder_match(second, house["basic"], game=game), [1, 0])
    refit_stale()
    return first


def row_of(bot, game="hearts"):
    row = standing_of(bot, Ladder.for_game(game))
    return row.version, row.earlier_version


def api_rows(client, *fields):
    rows = client.get("/api/v1/games/hearts/ratings/").json()["results"]
    return [tuple(row[field] for field in fields) for row in rows]


ABSENCES = {
    "left the game": lambda bot, away: change_bot(bot, games=["golf"] if away else GAMES),
    "retired": lambda bot, away: update_bot(bot, retired=away),
    "suspended": lambda bot, away: User.objects.filter(pk=bot.owner_id).update(is_active=not away),
}


@pytest.mark.parametrize("absence", ABSENCES)
def test_ranks_close_up_behind_a_bot_until_it_comes_back(leader, client, absence):
    before = leaderboard(Ladder.for_game("hearts"))
    assert "Rank 1st" in words(client.get(f"/bots/{leader.bot_id}/?game=hearts"))

    ABSENCES[absence](leader.bot, away=True)
    assert api_rows(client, "rank", "name") == [(1, "second"), (2, "basic")]
    assert (count_ranked(Ladder.for_game("hearts")), bot_counts_by_game()["hearts"]) == (2, 1)
    assert "Hearts 1 second" in words(client.get("/"))
    assert f'id="bot-{leader.bot_id}"' not in client.get("/games/hearts/").text
    assert "Rank" not in words(client.get(f"/bots/{leader.bot_id}/?game=hearts"))
    assert bool(standing_of(leader.bot, Ladder.for_game("golf"))) == (absence == "left the game")
    assert "hearts" in refit_stale()

    ABSENCES[absence](leader.bot, away=False)
    refit_stale()
    assert leaderboard(Ladder.for_game("hearts")) == before


def test_a_new_version_leaves_each_row_as_it_is_until_it_is_rated_in_that_game(leader, house):
    before = leaderboard(Ladder.for_game("hearts"))
    newer = passed(new_version(leader.bot))
    assert (refit_stale(), leaderboard(Ladder.for_game("hearts"))) == ([], before)
    assert [row.earlier_version for row in leaderboard(Ladder.for_game("hearts"))] == [
        True,
        False,
        False,
    ]
    assert rebuild("hearts", check_only=True) == []

    match = play(ladder_match(newer, house["basic"]), [1, 0])
    assert [row_of(leader.bot, game) for game in GAMES] == [(newer, False), (leader, True)]
    assert count_ranked(Ladder.for_game("hearts")) == 3
    void_match(match.pk)
    assert row_of(leader.bot) == (leader, True)


def test_going_back_to_an_unrated_version_keeps_the_row(leader, house):
    unrated, third = (passed(new_version(leader.bot)) for _ in range(2))
    play(ladder_match(third, house["basic"]), [1, 0])
    refit_stale()
    update_bot(leader.bot, active_version=unrated.pk)
    assert row_of(leader.bot) == (third, True)


def test_the_row_that_is_kept_is_the_one_that_was_listed_and_not_an_abandoned_one(leader, house):
    play(ladder_match(passed(new_version(leader.bot)), house["basic"]), [0, 1])
    refit_stale()
    update_bot(leader.bot, active_version=leader.pk)
    refit_stale()
    assert row_of(leader.bot) == (leader, False)
    passed(new_version(leader.bot))
    assert row_of(leader.bot) == (leader, True)
    assert elo_by_bot(Ladder.for_game("hearts"), [leader.bot_id]) == {leader.bot_id: 1016}


def test_a_game_that_is_added_again_has_its_row_back_unless_the_trial_fails(leader):
    change_bot(leader.bot, games=["golf"])
    assert [rating.game for rating in current_ratings(leader.bot)] == ["golf"]
    newer = passed(new_version(leader.bot))
    change_bot(leader.bot, games=GAMES)
    assert row_of(leader.bot) == (leader, True)
    play(trials(newer)[-1], [CRASH, 0])
    assert standing_of(leader.bot, Ladder.for_game("hearts")) is None
    assert row_of(leader.bot, "golf") == (leader, True)


def test_a_paused_bot_keeps_its_rank(leader):
    leader.bot.entered.update(paused_reason="It kept crashing.")
    assert standing_of(leader.bot, Ladder.for_game("hearts")).rank == 1


def test_seeding_has_the_leaderboards_elos(leader, house):
    passed(new_version(leader.bot))
    shown = {row.bot.pk: row.elo for row in leaderboard(Ladder.for_game("hearts"))}
    assert elo_by_bot(Ladder.for_game("hearts"), [*shown, house["random"].bot_id]) == shown
    assert elo_by_bot(Ladder.for_game("war"), shown) == {}


def test_an_earlier_versions_row_is_marked(leader, client):
    assert "earlier version" not in words(client.get("/games/hearts/"))
    passed(new_version(leader.bot))
    assert "1 leader v1 by owner earlier version" in words(client.get("/games/hearts/"))
    assert "1 leader earlier version" in words(client.get("/"))
    assert "Golf earlier version" in words(client.get(f"/bots/{leader.bot_id}/"))
    shown = api_rows(client, "name", "version_number", "earlier_version")
    assert shown == [("leader", 1, True), ("second", 1, False), ("basic", 1, False)]
