"""Party games set up in the middle of play."""

from cardpit_engine.cards import cards
from cardpit_engine.game import Game, new_table


def arranged(game, seats, options=None, *, seed=1, **zones):
    """Seat 0 is eldest, and only these cards are in play. Each zone is given bottom first."""
    table = new_table(game, seats, seed, options, dealer=seats - 1)
    for zone in table.zones:
        zone[:] = cards(zones.pop(zone.name, ""))
        if zone.sorted:
            zone.sort()
    assert not zones, "no such zones"
    table.log.clear()
    return Game(table)


def zone_cards(game, name):
    """What is really in a zone, bottom first."""
    (zone,) = [zone for zone in game._table.zones if zone.name == name]
    return list(zone)


def sizes(game, group):
    zones = game.view(None).zones
    return [len(zones[f"{group}{seat}"]) for seat in range(game.seats)]


def facts(game):
    return game.view(None).facts


def announced(game, kind):
    """The seat of each event of this kind."""
    return [event.seat for event in game.events(None) if event.kind == kind]


def faces_seen(game, seat):
    return {face for event in game.events(seat) for face in event.cards} - {"??"}
