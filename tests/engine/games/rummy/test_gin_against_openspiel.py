"""Gin and Oklahoma in lockstep with OpenSpiel: the seat to act, the legal moves and the score.

OpenSpiel differs in three ways, each handled where it arises:

- A card taken from the pile may be thrown back, so those actions are left out.
- A knock is followed by steps that lay out melds and lay-offs. We try every one, and let each
  player choose as our rules say that the table does for them.
- At the wall the other seat gets a last chance to knock with the top discard. We decline it.
"""

from collections import Counter
from random import Random

import pyspiel
import pytest

from cardpit_engine.bots import new_bot
from cardpit_engine.game import new_table
from cardpit_engine.matches.house_bots import house_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from tests.engine.driving import dealt

FACES = [rank + suit for suit in "scdh" for rank in "A23456789TJQK"]
TAKE, DRAW, PASS, KNOCK = range(52, 56)
VERBS = {"take": TAKE, "draw": DRAW, "pass": PASS}
Phase = pyspiel.gin_rummy.Phase


def their_moves(state, taken):
    moves = {verb for verb, action in VERBS.items() if action in state.legal_actions()}
    moves |= {f"discard {FACES[action]}" for action in state.legal_actions() if action < TAKE}
    if KNOCK in state.legal_actions():
        moves |= {f"knock {FACES[action]}" for action in state.child(KNOCK).legal_actions()}
    return moves - {f"discard {taken}", f"knock {taken}"}


def ways_to_finish(state):
    """Every position in which the player to act has laid out all that it chooses to."""
    player, seen, waiting = state.current_player(), set(), [state]
    while waiting:
        state = waiting.pop()
        if state.current_player() != player:
            yield state
            continue
        for child in map(state.child, state.legal_actions()):
            laid = frozenset(child.layed_melds()[player]), frozenset(child.layoffs())
            key = laid, child.finished_layoffs(), child.current_player()
            if key not in seen:
                seen.add(key)
                waiting.append(child)


def knockers_return(state, knocker):
    ways = list(ways_to_finish(state))
    least = min(way.deadwood()[knocker] for way in ways)
    return max(
        min(end.returns()[knocker] for end in ways_to_finish(way))
        for way in ways
        if way.deadwood()[knocker] == least
    )


def compare_a_deal(game, seed):
    """Play one deal in both engines, and say how it ended."""
    rng = Random(seed)
    pack = rng.sample(FACES, 52)
    order = " ".join([dealt(" ".join(pack[:10]), " ".join(pack[10:20])), *pack[20:]])
    ours = RecordedGame(new_table(game, 2, 0, {"max_deals": 1}, cards=order, dealer=1))
    state = pyspiel.load_game("gin_rummy", {"oklahoma": game != "gin_rummy"}).new_initial_state()
    basic = new_bot(house_bot("basic", game), str(seed))
    basic_share = rng.choice([0.3, 0.7, 0.9, 1])
    stock = map(FACES.index, pack)
    while not ours.over:
        while state.is_chance_node():
            state.apply_action(next(stock))
        (seat,) = ours.to_act
        turn = ours.turn(seat, 1.0)
        assert (seat, turn.facts["knock_limit"]) == (state.current_player(), state.knock_card())
        assert set(turn.moves) == their_moves(state, turn.facts["taken"]), seed
        move = basic.act(turn) if rng.random() < basic_share else rng.choice(turn.moves)
        ours.play(seat, move)
        verb, _, card = move.partition(" ")
        if verb == "knock":
            state.apply_action(KNOCK)
        state.apply_action(FACES.index(card) if card else VERBS[verb])
    if verb != "knock":
        assert state.current_phase() == Phase.WALL
        assert state.child(PASS).is_terminal()
        assert ours.scores == state.child(PASS).returns()
        return "wall"
    margin = knockers_return(state, seat)
    assert (ours.scores[seat], ours.scores[1 - seat]) == (max(margin, 0), max(-margin, 0)), seed
    own, _ = (event.amount for event in ours.events(None) if event.kind == "deadwood")
    return "gin" if not own else "knock" if margin > 0 else "undercut" if margin else "tie"


@pytest.mark.parametrize("game", ["gin_rummy", "oklahoma_gin"])
def test_deals_agree_to_the_end(game, thorough):
    endings = Counter(compare_a_deal(game, seed) for seed in range(3000 if thorough else 60))
    print(game, dict(endings))
    assert {"knock", "undercut", "gin", "wall"} <= set(endings)
