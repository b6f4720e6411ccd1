"""Positions of shedding games, laid out by hand."""

import pytest

from cardpit_engine.cards import SUIT, cards
from cardpit_engine.errors import IllegalMove
from cardpit_engine.game import Game, new_table
from tests.engine.driving import play


def laid_out(game, hands, options):
    """A table with these hands and every other card in the stock. Seat 0 is eldest, and asked."""
    table = new_table(game, len(hands), 1, options, dealer=len(hands) - 1)
    for zone in table.zones[1:]:
        table.shift(zone, table.stock)
    for hand, faces in zip(table.hand, hands, strict=True):
        table.move(table.stock, hand, *cards(faces))
    table.ask(0)
    return table


def matching(game, pile, *hands, stock="", short_stock=False, **options):
    """A position of a matching game, whose stock begins with `stock`.

    With `short_stock` that is the whole stock, and the last seat holds all the other cards.
    """
    table = laid_out(game, hands, options)
    table.move(table.stock, table.pile, *cards(pile))
    table.move(table.stock, table.stock, *reversed(cards(stock)))
    if short_stock:
        table.move(table.stock, table.hand[-1], *table.stock[: -len(cards(stock)) or None])
    table.suit = SUIT[table.pile[-1]]
    return Game(table)


def facts(game):
    return game.view(None).facts


def zones(game):
    return game.view(None).zones


def sizes(game):
    return [len(game.view(seat).hand) for seat in range(game.seats)]


def refuses(game, move, why):
    with pytest.raises(IllegalMove, match=why):
        play(game, move)
