"""Plays two games side by side that differ only in two cards which one viewer has not seen."""

from importlib import import_module
from importlib.util import find_spec
from itertools import zip_longest

from cardpit_engine import chance
from cardpit_engine.cards import TEXT, text
from cardpit_engine.errors import IllegalMove
from cardpit_engine.zones import viewer
from tests.engine.driving import random_move

STEPS = 150


def unseen(game, seat):
    """The places, as (zone number, position), of the cards that the viewer cannot see."""
    return [
        (number, position)
        for number, zone in enumerate(game._table.zones)
        for position in range(zone.down if zone.audience & viewer(seat) else len(zone))
    ]


def two_unseen(game, seat, rng):
    """Two unseen places with different cards, the first out of the stock if possible."""
    places, zones = unseen(game, seat), game._table.zones
    if not places:
        return None
    first = rng.choice([place for place in places if place[0]] or places)
    others = [(n, p) for n, p in places if zones[n][p] != zones[first[0]][first[1]]]
    return (first, rng.choice(others)) if others else None


def swapped_now(game, seat, rng):
    """A copy of this position with two unseen cards exchanged, and those cards."""
    if game._pending or game._table.picked or not (places := two_unseen(game, seat, rng)):
        return None
    swapped = game.clone()
    swapped._legal.clear()
    (one, i), (two, j) = ((swapped._table.zones[number], at) for number, at in places)
    one[i], two[j] = two[j], one[i]
    faces = TEXT[one[i]], TEXT[two[j]]
    for zone in (one, two):
        if zone.sorted:
            zone.sort()
    return swapped, faces


def swapped_in_the_shuffle(new, seed, seat, rng):
    """A new game with two unseen cards exchanged before the deal, and those cards.

    Unlike `swapped_now`, this checks the deal itself too.
    """
    game = new(seed)
    if not (places := two_unseen(game, seat, rng)):
        return None
    one, two = (game._table.zones[number][at] for number, at in places)
    order = chance.shuffled(str(seed), "deal/1", game._table.pack())[::-1]
    i, j = order.index(one), order.index(two)
    order[i], order[j] = two, one
    return new(seed, cards=text(order)), (TEXT[one], TEXT[two])


def knowledge(game, seat, probes=()):
    """All that a viewer can learn from a position, the reasons for refused moves included."""
    if seat is None:
        return game.view(None), game.over, game.scores
    legal, reasons = game.moves(seat), []
    for move in probes if legal else ():
        try:
            game.clone().play(seat, move)
        except IllegalMove as why:
            reasons.append(str(why))
    return game.view(seat), game.over, game.scores, legal, game.ranges(seat), reasons


def check_indistinguishable(game, swapped, faces, seat, rng):
    """Checks that the two games look the same to a viewer until an event shows it either card."""
    cursor, deal, made = 0, game._table.deal_count, []
    for _ in range(STEPS):
        events = game.events(seat, cursor), swapped.events(seat, cursor)
        cursor += len(events[0])
        differing = next((pair for pair in zip_longest(*events) if pair[0] != pair[1]), None)
        if differing and any(shows(event, faces) for event in differing):
            return
        probes = made[-3:]
        if differing or knowledge(game, seat, probes) != knowledge(swapped, seat, probes):
            if is_lawful(game, swapped, faces):
                return
            assert differing is None, f"events leak {faces} to {seat}"
            assert knowledge(game, seat, probes) == knowledge(swapped, seat, probes), (faces, seat)
        if game.over or game._table.deal_count != deal:
            return
        mover = game.to_act[0]
        made.append(random_move(game, mover, rng))
        if not play_in_both(game, swapped, mover, made[-1], faces):
            return


def shows(event, faces):
    return event is not None and bool({*event.cards, *(event.move or "").split()} & {*faces})


def play_in_both(game, swapped, mover, move, faces):
    """Make the move in both games. False if the swapped game has no equivalent move."""
    exchange = dict(zip(faces, reversed(faces), strict=True))
    for version in (move, " ".join(exchange.get(word, word) for word in move.split())):
        try:
            swapped.play(mover, version)
        except IllegalMove:
            continue
        game.play(mover, move)
        return True
    return False


def is_lawful(game, swapped, faces):
    """Whether the rules themselves disclose the difference between the two games.

    Such a game has a function of its own name in `lawful/<family>.py`, which decides.
    """
    name = f"tests.engine.conformance.lawful.{game._table.family}"
    exception = find_spec(name) and getattr(import_module(name), game.id, None)
    return bool(exception) and exception(game, swapped, faces)
