"""Sets out solitaire positions by hand."""

from cardpit_engine.cards import cards
from cardpit_engine.catalog import rules_for
from cardpit_engine.game import Game, new_table


def suit(letter, ranks="A23456789TJQK"):
    return " ".join(rank + letter for rank in ranks)


def position_factory(game):
    """Returns a function that sets up this game, taking piles and options as keywords."""

    def set_out(**given):
        declared = rules_for(game).declared.options
        options = {name: given.pop(name) for name in declared if name in given}
        return arranged(new_table(game, seed=1, options=options), **given)

    return set_out


def arranged(table, **piles):
    """A game with just these piles, bottom first. Cards before a `|` are face down."""
    for zone in table.zones:
        down, _, up = piles.pop(zone.name, "").rpartition("|")
        zone[:], zone.down = cards(f"{down} {up}"), len(down.split())
    assert not piles, "no such zone"
    table.ask(0)
    return Game(table)


def transfers(game):
    """The legal moves from pile to pile, without their verb."""
    return {move.removeprefix("move ") for move in game.moves(0) if move.startswith("move")}


def every_column(count, faces):
    """The same cards in each column, to leave no gap. Override some with `|`."""
    return {f"column{number}": faces for number in range(count)}
