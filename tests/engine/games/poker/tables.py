"""Ways for the poker tests to set up one hand and look at it."""

from cardpit_engine.cards import cards
from cardpit_engine.catalog import rules_for
from cardpit_engine.game import Game
from cardpit_engine.options import read_options
from tests.engine.driving import dealt, play


def one_hand(game, stacks, top="", antes=None, seed="1", **options):
    """One hand, unless `hands` says otherwise, dealt from `top`. The last seat has the button."""
    rules, seats = rules_for(game), len(stacks)
    values = read_options(game, rules.declared.options, {"hands": 1, **options})
    table = rules(seats, values, seed, cards(top))
    table.dealer = seats - 1
    table.start_with(stacks, antes or [table.ante] * seats)
    return Game(table)


def stud_hand(game, hands, stacks=None, then="", **options):
    """Each hand is two private cards, up to four upcards, and the last private one."""
    return one_hand(game, stacks or [1000] * len(hands), f"{dealt(*hands)} {then}", **options)


def fact(game, name):
    return game.view(None).facts[name]


def announced(game, kind):
    return [(event.seat, event.amount) for event in game.events(None) if event.kind == kind]


def shown(game, seat=None):
    """Every card that an event has named to this viewer."""
    events = game.events(seat)
    words = {word for event in events for word in (*event.cards, *(event.move or "").split()[1:])}
    return {word for word in words if len(word) == 2 and word[1] in "cdhs"}


def raises(game):
    """The least and the most that the seat to act may raise to."""
    totals = game.ranges(game.to_act[0]).get("raise")
    return totals and (totals[0], totals[-1])


def check_down(game, until=None):
    """Stay in as cheaply as possible, to the end of the hand or the start of a phase."""
    hand = fact(game, "deal_count")
    while not game.over and fact(game, "deal_count") == hand and fact(game, "phase") != until:
        play(game, next(move for move in game.moves(game.to_act[0]) if move != "fold"))
    return game
