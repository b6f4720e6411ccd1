"""The house bot `search`."""

from itertools import count, islice

import pytest

from cardpit_engine.bots import new_bot
from cardpit_engine.catalog import game_ids
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.search import bot as search
from tests.engine.conformance.matrix import cases
from tests.engine.driving import house_game, play
from tests.engine.sampling.tables import turns

AMPLE_CLOCK = 1000.0


def choice(recorded, seed="0", clock=AMPLE_CLOCK):
    bot = new_bot(house_bot("search", recorded.id), seed)
    return bot.act(recorded.turn(recorded.to_act[0], clock))


@pytest.mark.parametrize("game", game_ids())
def test_it_moves_legally_and_leaves_the_turn_alone(game, thorough):
    for case in cases(game, thorough)[: None if thorough else 1]:
        for _, turn in islice(turns(case, "a"), 0, 20, 9):
            before = repr(turn)
            assert new_bot(search.SearchBot, "0").act(turn) in turn.moves
            assert repr(turn) == before


@pytest.mark.parametrize("seed", "012")
def test_it_finds_a_plainly_best_move(seed):
    royal = RecordedGame(new_table("video_poker", cards="As Ks Qs Js Ts"))
    assert choice(play(royal, "bet 5"), seed) == "hold Ts Js Qs Ks As"
    grid = RecordedGame(new_table("memory", options={"ranks": 4}, cards="2c 3c 2d", dealer=1))
    assert choice(play(grid, "flip 0", "flip 1", "flip 2"), seed) == "flip 0"


def test_the_same_seed_gives_the_same_table():
    def table(seed):
        recorded = RecordedGame(new_table("euchre", seed=1, options={"max_deals": 1}))
        bots = [new_bot(search.SearchBot, f"{seed}{seat}") for seat in range(4)]
        while not recorded.over:
            (seat,) = recorded.to_act
            recorded.play(seat, bots[seat].act(recorded.turn(seat, AMPLE_CLOCK + seat)))
        return recorded.record()

    assert table("a") == table("a") != table("b")


def test_on_a_slow_machine_it_stays_within_its_clock_and_goes_on_searching(monkeypatch):
    """Each sample takes 30 ms of a fake clock, three times what a decision is given."""
    samples, real = count(1), search.MoveSelection._evaluate_on_sample
    used = 0.0

    def slowly(selection):
        nonlocal used
        used = 0.03 * next(samples)
        real(selection)

    monkeypatch.setattr(search, "thread_time", lambda: used)
    monkeypatch.setattr(search.MoveSelection, "_evaluate_on_sample", slowly)
    bot, granted = new_bot(search.SearchBot, "0"), 1.0
    recorded = RecordedGame(new_table("video_poker", seed=1))
    while not recorded.over:
        granted += 0.01
        recorded.play(0, bot.act(recorded.turn(0, granted - used)))
        assert used < granted
    assert used > 0.8 * granted


def test_with_no_time_it_still_moves():
    recorded = RecordedGame(new_table("hearts", seed=1))
    assert choice(recorded, clock=0.0) in recorded.moves(0)


def test_it_resigns_only_after_getting_nowhere(monkeypatch):
    monkeypatch.setattr(search, "MAX_DECISIONS_AT_ONE_SCORE", 5)
    recorded = house_game("klondike", ["search"], "1")
    moves = [event.move for event in recorded.events(0) if event.move]
    assert moves[-1] == "resign"
    assert len(moves) > 5
