"""What must hold in every position of every game."""

from collections import Counter
from copy import deepcopy

import pytest

from cardpit_engine.cards import TEXT
from cardpit_engine.errors import IllegalMove
from cardpit_engine.events import KINDS
from cardpit_engine.table import CORE_STATE, Table
from tests.engine.conformance.playback import Playback
from tests.engine.driving import random_move

STEP_LIMIT = 500_000
NONSENSE = ["", " ", "0", "??", "play", "play 1x", "raise -1", "move 0 0 0 0 0", "é", "x" * 999]


def positions(game, choose):
    """Play to the end, yielding before each move and once more when it is over."""
    for _ in range(STEP_LIMIT):
        yield game
        if game.over:
            return
        game.play(*choose(game))
    pytest.fail("the game does not end")


def at_random(rng):
    """A `choose` for `positions` that picks a random seat and move."""

    def choose(game):
        seat = rng.choice(game.to_act)
        return seat, random_move(game, seat, rng)

    return choose


def snapshot(game):
    table = game._table
    zones = [(zone.name, tuple(zone), zone.audience, zone.down) for zone in table.zones]
    extras = table.picked, table.draws, table.capped, len(table.log)
    return deepcopy((zones, table.facts(), extras, game.to_act))


def check_position(game):
    table = game._table
    assert sorted(card for zone in table.zones for card in zone) == sorted(table.pack())
    assert all(0 <= zone.down <= len(zone) for zone in table.zones)
    for seat in game.to_act:
        moves = game.moves(seat)
        assert 1 <= len(moves) <= 500
        assert len(set(moves)) == len(moves)


def check_state_is_declared(game):
    table, declared = game._table, game._table.declared
    held = {*vars(table), *Table.__slots__}
    assert held == CORE_STATE | {*declared.options, *declared.zones, *declared.facts}
    assert {name: getattr(table, name) for name in declared.options} == game.options
    for name, value in table.facts().items():
        for part in value if isinstance(value, list) else [value]:
            assert part is None or type(part) in (bool, int, str), f"{name} is not flat JSON"
    scores = game.scores
    assert [type(score) for score in scores] == [int] * game.seats
    if table.teams:
        assert scores == scores[:2] * (game.seats // 2)


def check_listed_moves_are_accepted(game, seat, rng):
    before = snapshot(game)
    moves = game.moves(seat)
    tried = rng.sample(moves, min(len(moves), 25))
    for verb, amounts in game.ranges(seat).items():
        tried += [f"{verb} {amount}" for amount in (amounts[0], rng.choice(amounts), amounts[-1])]
    for move in tried:
        plain, upper_case = game.clone(), game.clone()
        plain.play(seat, move)
        upper_case.play(seat, " " + move.upper().replace(" ", "  "))
        assert game._table.notation[move].text == move
        assert snapshot(plain) == snapshot(upper_case)
        check_position(plain)
    assert snapshot(game) == before, "a clone or a listing changed the original"


def check_other_moves_are_refused(game, seat, earlier_moves, rng):
    """Checks that nonsense and near misses raise IllegalMove, and change nothing.

    `earlier_moves` were legal in other positions, and so are likely mistakes.
    """
    before, legal, ranges = snapshot(game), game.moves(seat), game.ranges(seat)
    verbs = list(game._table.notation.verbs)
    tried = [*NONSENSE, *verbs, *earlier_moves, *(f"{verb} {rng.choice(TEXT)}" for verb in verbs)]
    tried += [f"{verb} {n}" for verb, span in ranges.items() for n in (span[0] - 1, span[-1] + 1)]
    for move in tried:
        verb, _, amount = move.partition(" ")
        if move in legal or (amount.isdigit() and int(amount) in ranges.get(verb, ())):
            continue
        with pytest.raises(IllegalMove, match=r"is illegal: .+"):
            game.play(seat, move)
    for idle in set(range(game.seats)) - set(game.to_act):
        assert (game.moves(idle), game.ranges(idle)) == ([], {})
        own_cards = game.view(idle).hand[:1]
        for move in [legal[0], *(f"{verb} {card}" for verb in verbs for card in own_cards)]:
            with pytest.raises(IllegalMove):
                game.play(idle, move)
    assert snapshot(game) == before


class LogChecker:
    """Replays the log beside the game, to check that no card moves or turns without an event."""

    def __init__(self, game):
        self.table = table = game._table
        self.playback = Playback(type(table)(game.seats, table.options, "").zones, table.pack())
        self.read = 0

    def check(self):
        for entry in self.table.log[self.read :]:
            assert entry[0] in KINDS or entry[0] in self.table.announcements
            self.playback.follow(entry)
        self.read = len(self.table.log)
        for zone in self.table.zones:
            followed = self.playback.zones[zone.name]
            assert (followed.audience, followed.down) == (zone.audience, zone.down), zone.name
            order = list if zone.audience else Counter
            assert order(followed) == order(zone), zone.name
