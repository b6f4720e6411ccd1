"""Lockstep against soliterm: every card, the legal moves and the result, after every move."""

from random import Random

import pytest

from cardpit_engine.bots import new_bot
from cardpit_engine.cards import PACK, text
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from tests.engine.games.solitaire import lockstep
from tests.engine.games.solitaire.lockstep import Lockstep

# Our game and options, then how it is paired with which of theirs.
SETUPS = [
    ("klondike", {}, Lockstep, "klondike", {"redeals": "unlimited"}),
    ("klondike", {"draw": 3}, Lockstep, "klondike", {"draw": 3}),
    ("klondike", {"passes": 1}, Lockstep, "klondike", {"redeals": "none"}),
    ("klondike", {"passes": 3}, Lockstep, "klondike", {"redeals": "standard"}),
    ("freecell", {}, Lockstep, "freecell", {}),
    ("spider", {}, lockstep.Spider, "spider", {"suits": 1}),
    ("spider", {"suits": 2}, lockstep.Spider, "spider", {"suits": 2}),
    ("spider", {"suits": 4}, lockstep.Spider, "spider", {"suits": 4}),
    ("pyramid", {"passes": 1}, lockstep.Pyramid, "pyramid", {}),
    ("tripeaks", {}, lockstep.TriPeaks, "triplepeaks", {}),
    ("golf", {"king_stops": True}, lockstep.Golf, "golf", {}),
    ("forty_thieves", {}, lockstep.FortyThieves, "fortythieves", {}),
    ("yukon", {}, Lockstep, "yukon", {}),
]


def compare_to_the_end(pair, seed):
    """Even seeds are played by `basic`, which reaches wins. Odd ones, and whatever `basic` would
    resign, are played at random until no move is left or the cap falls."""
    game, rng = pair.game, Random(seed)
    basic = None if seed % 2 else new_bot(house_bot("basic", game.id), str(seed))
    pair.check()
    while not game.over:
        move = basic.act(game.turn(0, 1.0)) if basic else "resign"
        if move == "resign":
            basic, move = None, rng.choice([move for move in game.moves(0) if move != "resign"])
        pair.play(move)
        pair.check()


@pytest.mark.parametrize(("game", "options", "paired", "key", "their_options"), SETUPS)
def test_soliterm_agrees_after_every_move(game, options, paired, key, their_options, thorough):
    deals, won, capped, moves = 100 if thorough else 4, 0, 0, 0
    for seed in range(deals):
        table = new_table(game, seed=seed, options=options | {"max_moves": 300})
        compare_to_the_end(paired(table, key, their_options), seed)
        won, capped, moves = won + table.won, capped + table.capped, moves + table.turns
    print(f"{game} {options}: {deals} deals, {moves} moves, {won} won, {capped} capped")


def test_the_comparison_notices_a_rule_that_differs():
    """soliterm puts nothing on a king in Golf, and by default we do."""
    cards = text(PACK[:34]) + " Qc Qd Qh Qs Kc"  # Qc tops the last column, and Kc is the third draw
    pair = lockstep.Golf(new_table("golf", cards=cards), "golf", {})
    pair.check()
    for move in ["draw"] * 3:
        pair.play(move)
    with pytest.raises(AssertionError):
        pair.check()


def test_spiders_last_few_cards_are_a_dead_end_only_in_soliterm():
    table = new_table("spider", seed=1)
    pair = lockstep.Spider(table, "spider", {"suits": 1})
    for column in table.column[1:]:
        table.shift(column, table.foundation[0])
    for zone, slot in pair.pairs():
        slot.cards = lockstep.their_cards(zone)
    assert not pair.theirs.can_deal()
    pair.check()
    pair.play("deal")
    pair.check()
