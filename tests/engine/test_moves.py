from itertools import combinations
from random import Random

import numpy as np
import pytest

from cardpit_engine import moves
from cardpit_engine.cards import JOKER, PACK
from cardpit_engine.game import new_game
from cardpit_engine.moves import SOME_CARDS, Verb


@pytest.mark.parametrize("count", range(5))
def test_choices_of_cards_are_spelt_as_each_would_be_alone(count):
    verb, rng = Verb("give", SOME_CARDS, doc=""), Random(count)
    for held in (0, 1, 2, 3, 7, 13, 20):
        hand = sorted(rng.sample([*PACK, JOKER], held))
        assert verb.any_of(hand, count) == [verb(some) for some in combinations(hand, count)]


def test_play_is_the_same_when_the_caches_keep_overflowing(monkeypatch):
    def played():
        game, rng = new_game("texas_holdem", 2, 1, {"hands": 20, "reset_stacks": True}), Random(1)
        while not game.over:
            game.play(game.to_act[0], rng.choice(game.moves(game.to_act[0])))
        return game.events(0), game._notation

    monkeypatch.setattr(moves, "_CACHE_LIMIT", 2)
    events, notation = played()
    for cache in (notation, *notation.steps):
        cache.clear()
    assert played()[0] == events
    assert max(map(len, (notation, *notation.steps))) <= 3
    monkeypatch.undo()
    assert played()[0] == events


@pytest.mark.parametrize("passing", [False, True])
def test_one_callers_kinds_of_number_and_text_reach_no_other_game(passing):
    first, second = (new_game("hearts", seed=1, options={"passing": passing}) for _ in range(2))
    for cache in (first._notation, *first._notation.steps):
        cache.clear()
    for seat in first.to_act:
        move = first.moves(seat)[0]
        first.play(np.int64(seat), np.str_(move))
        second.play(seat, move)
    moves = [event for event in second.events(seat) if event.seat == seat]
    assert [(type(event.seat), type(event.move)) for event in moves] == [(int, str)]


@pytest.mark.parametrize("count", [0, -1, -2])
def test_dealing_no_cards_or_fewer_deals_none(count):
    table = new_game("texas_holdem", 2, 1)._table
    before = len(table.stock), len(table.log)
    table.deal(table.board, count)
    table.shift(table.stock, table.board, count)
    assert (len(table.stock), len(table.log)) == before
