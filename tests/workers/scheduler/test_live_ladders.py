"""What the scheduler keeps in memory is what a new one would read."""

from dataclasses import asdict
from itertools import islice
from random import Random

import pytest
from django.utils import timezone

from cardpit_arena.accounts.models import User
from cardpit_arena.bots.models import Bot, BotGame
from cardpit_arena.bots.services import update_bot
from cardpit_arena.contests.models import ContestEntry
from cardpit_arena.lifecycle.lengths import Lengths
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings import rereads
from cardpit_arena.ratings.fitting import refit
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.services import void_match
from cardpit_workers.scheduler.ladder_state import LiveLadders, SittingOut
from cardpit_workers.scheduler.ladder_turns import LadderTurns, Picker
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.opponents import MAX_WEIGHED, SAMPLE_SIZE, GameLadder
from tests.arena.contests.factories import make_contest
from tests.arena.factories import CRASH, ladder_match, new_version, passed, play, ready_version
from tests.arena.queueing import took
from tests.arena.ratings.entrants import enter_house_bot, enter_team
from tests.workers.scheduler.helpers import bot, ladder_of

GAMES = ["golf", "hearts"]


def snapshot(live):
    return {key: asdict(ladder) for key, ladder in live.ladders.items()}


@pytest.mark.parametrize("in_a_contest", [False, True])
def test_after_any_events_the_ladders_are_those_read_afresh(owner, house, in_a_contest):
    rng, contests, now = Random(5), None, [0]
    matchmaker, kept = Matchmaker(rng), LiveLadders(lambda: now[0])
    if in_a_contest:
        contests = [make_contest(owner)]
        versions = [enter_team(contests[0], f"team{n}").version for n in range(3)]
        enter_house_bot(contests[0], "basic")
    else:
        users = [User.objects.create(username=f"user{n}") for n in range(3)]
        versions = [ready_version(user, games=GAMES) for user in users]
    matches = Match.objects.filter(kind="ladder").order_by("pk")

    def queue():
        picks = (
            matchmaker.contest_matches(contests).values() if contests else [matchmaker.matches()]
        )
        next(iter(picks)).take(3)

    def finish():
        for match in list(matches.queued()[:2]):
            play(match, [rng.randrange(9) for _ in match.line_up])

    def void():
        if every := list(matches.all()):
            void_match(rng.choice(every).pk)

    def fit():
        for key in kept.ladders:
            refit(Ladder.from_key(key))

    def upload():
        if not in_a_contest:
            passed(new_version(rng.choice(versions).bot))

    def suspend_or_lift():
        users = User.objects.filter(pk=rng.choice(versions).bot.owner_id)
        users.update(is_active=not users.get().is_active)
        now[0] += rereads.MIN_SECONDS

    followed = 0
    for _ in range(40):
        for event in rng.choices(
            [queue, finish, void, fit, upload, suspend_or_lift], [6, 8, 3, 3, 1, 1], k=2
        ):
            event()
        followed += bool(kept.refresh(contests, SittingOut()))
        (fresh := LiveLadders()).refresh(contests, SittingOut())
        assert snapshot(kept) == snapshot(fresh)
    assert followed > 20  # and not built again


def test_a_large_arena_follows_entries_within_seconds_and_reads_them_only_then(owner, monkeypatch):
    monkeypatch.setattr(rereads, "SECONDS_A_ROW", rereads.MAX_SECONDS)
    old, now = ready_version(owner, games=GAMES), [0]
    new, contests = passed(new_version(old.bot)), [make_contest(owner)]
    ready_version(User.objects.create(username="stays"))
    entry, _ = (enter_team(contests[0], name) for name in ("comes", "remains"))
    kept = [(LiveLadders(lambda: now[0]), which) for which in (None, contests)]

    def a_second_later():
        now[0] += 1
        for live, which in kept:
            live.refresh(which, SittingOut())
            (fresh := LiveLadders()).refresh(which, SittingOut())
            assert snapshot(live) == snapshot(fresh)
        return [snapshot(live) for live, _ in kept]

    a_second_later()
    usual = a_second_later()
    bots, entries = Bot.objects.filter(pk=old.bot_id), ContestEntry.objects.filter(pk=entry.pk)
    for rows, field, changed, as_before in [
        (bots, "retired", True, False),
        (bots, "active_version", old, new),
        (BotGame.objects.filter(bot=old.bot, game="golf"), "paused_reason", "It crashed.", ""),
        (User.objects.filter(pk=owner.pk), "is_active", False, True),
        (User.objects.filter(username="comes"), "is_active", False, True),
        (entries, "paused_reason", "It crashed.", ""),
        (entries, "withdrawn_at", timezone.now(), None),
    ]:
        rows.update(**{field: changed})
        assert a_second_later() != usual
        rows.update(**{field: as_before})
        assert a_second_later() == usual
    now[0] += rereads.MAX_SECONDS - 1
    assert not any(live._read_seats_if_due() for live, _ in kept)


def test_nothing_is_kept_of_a_contest_that_has_ended(owner):
    matchmaker, contests = Matchmaker(Random(1)), [make_contest(owner)]
    for name in "one", "two":
        enter_team(contests[0], name)
    (match,) = matchmaker.contest_matches(contests)[contests[0].pk].take(1)
    play(Match.objects.get(pk=match.pk), [1, 0])
    matchmaker.contest_matches(contests)
    results = matchmaker._contests._state._results
    assert (len(results._ratings), len(matchmaker._turns)) == (1, 1)
    matchmaker.contest_matches([])
    assert (results._ratings, matchmaker._turns) == ({}, {})


def test_a_bot_that_has_just_left_is_not_seated_from_memory(owner, other):
    left, matchmaker = ready_version(owner), Matchmaker(Random(1), clock=lambda: 0)
    ready_version(other)
    matchmaker.matches()
    update_bot(left.bot, retired=True)
    made = matchmaker.matches().take(6)
    assert len(made) == 6
    assert not Match.objects.filter(kind="ladder", entrants__version=left).exists()


def test_a_picker_that_is_kept_up_to_date_picks_as_a_new_one_does():
    def picks(keep):
        rng, turns = Random(2), LadderTurns(Random(1))
        users = [bot(3 + n, n % 9, 1900 + 20 * n, matches=n % 4) for n in range(14)]
        ladders = [ladder_of(*users[:8], game="one"), ladder_of(*users[8:], game="two")]
        picker, under_way = Picker(turns, ladders), []
        while picked := (picker if keep else Picker(turns, ladders)).pick():
            under_way.append(picked[1])
            yield [one.version for one in picked[1]]
            if rng.random() < 0.8:
                for one in (ended := under_way.pop(rng.randrange(len(under_way)))):
                    one.under_way -= 1
                picker.update({one.owner for one in ended})

    kept = list(picks(keep=True))
    assert len(kept) > 300
    assert kept == list(picks(keep=False))


def test_a_large_ladder_weighs_a_sample_and_still_finds_the_one_rival_in_doubt(monkeypatch):
    crowd = [bot(10 + n, 10 + n, 1500, 50, 60) for n in range(5 * MAX_WEIGHED)]
    ladder = ladder_of(bot(3, 1, 3000), bot(4, 2, 3000, matches=60), *crowd, entrants=4)
    weighed, gain = [], GameLadder._gain
    monkeypatch.setattr(GameLadder, "_gain", lambda *pair: weighed.append(1) or gain(*pair))
    line_ups = [seated for _, seated in islice(LadderTurns(Random(0)).line_ups([ladder]), 10)]
    assert [{3, 4} < set(seated) for seated in line_ups] == [True] * 10
    assert len(weighed) <= 10 * (SAMPLE_SIZE + 3)


def test_a_waiting_matchs_estimate_follows_its_bots_results(owner, house):
    version = ready_version(owner, games=["texas_holdem", "golf"])

    def ended(seconds, outcomes=(1, 0), game="texas_holdem"):
        match = play(ladder_match(version, house["basic"], game=game), [1, 0])
        match.entrants.filter(position=1).update(fault_kind="crash" * (CRASH in outcomes))
        took(match, seconds)
        kept.forget([match.pk], running=[], waiting=[waiting.pk])
        assert kept.estimate(waiting.pk) == Lengths().estimate(waiting.pk)
        return kept.estimate(waiting.pk).long

    waiting, kept = ladder_match(version, house["basic"], game="texas_holdem"), Lengths()
    assert not kept.estimate(waiting.pk).long
    assert ended(300)
    # Neither another game's matches say anything, nor those that an opponent cut short.
    assert all(ended(1, game="golf") and ended(1, (1, CRASH)) for _ in range(3))
    assert not ended(1)
