"""Lays out a game with melds on the table in the middle of a deal, with seat 0 about to draw."""

import pytest

from cardpit_engine.cards import JOKER, RANK, RANK_ACE_LOW, SUIT, cards, text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import Game, new_table
from cardpit_engine.games.rummy.meld_shapes import Shape
from tests.engine.driving import house_game, play


def position(game, hand, melds=(), *, pile="2c", stock="Kd Kd Kd", deal=1, facts=(), **options):
    """Four seats, of which the others hold a four each. `stock` is top first.

    The melds are seat 1's. In a contract game, both seats are down if there are any.
    """
    table = new_table(game, 4, 1, options, dealer=3)
    table.deal_count = deal - 1
    table.start()
    for hand_zone, faces in zip(table.hand, (hand, "4d", "4h", "4s"), strict=True):
        hand_zone[:] = sorted(cards(faces))
    table.discards[:], table.stock[:] = cards(pile), cards(stock)[::-1]
    for place, meld in zip(table.meld, map(cards, melds), strict=False):
        place[:] = meld
        table.begin_meld(1, shape_of(meld))
    if melds and hasattr(table, "down"):
        table.down[:2] = True, True
    for name, value in dict(facts).items():
        setattr(table, name, value)
    table.log.clear()
    return Game(table)


def drawn(game, hand, melds=(), **details):
    """A `position` just after the draw, so that `hand` is all that seat 0 holds."""
    made = position(game, hand, melds, **details)
    made._table.phase = "discard"
    return made


def shape_of(meld):
    """A set if it has two natural cards of one rank, and otherwise a run."""
    (place, first), *others = [(at, card) for at, card in enumerate(meld) if card != JOKER]
    if others and all(RANK[card] == RANK[first] for _, card in others):
        return Shape(RANK[first])
    return Shape((RANK if place else RANK_ACE_LOW)[first] - place, SUIT[first])


def offered(game, verb):
    return [move for move in game.moves(game.to_act[0]) if move.split()[0] == verb]


def refused(game, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        play(game, move)


def zone(game, name):
    """A zone's cards, hidden or not."""
    return next(text(each) for each in game._table.zones if each.name == name)


def fact(game, name):
    return game.view(None).facts[name]


def event_kinds(game):
    return [event.kind for event in game.events(None)]


def table_melds(game, *melds):
    """Go down with melds written as `run 5h: 5h Jk 7h 8h`."""
    play(game, "go_down")
    for meld in melds:
        shape, faces = meld.split(": ")
        play(game, shape, *(f"fill {face}" for face in faces.split()))
    return game


def share_gone_out(game, seats, tables, options=None):
    """The share of deals between `basic` bots in which somebody goes out."""
    played = [house_game(game, ["basic"] * seats, seed, options) for seed in range(tables)]
    seen = [kind for table in played for kind in event_kinds(table)]
    return seen.count("out") / seen.count("deal")
