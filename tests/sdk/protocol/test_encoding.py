"""What a seat is sent: all that it may see, and no hidden card."""

import re
from dataclasses import asdict
from random import Random

import pytest

from cardpit.protocol import decoding
from cardpit.protocol import shallow_pb2 as shallow
from cardpit.protocol.encoding import encode_end, encode_turns
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine import catalog
from cardpit_engine.cards import CARD
from cardpit_engine.game import new_table
from cardpit_engine.matches.recorded_game import RecordedGame


def cards_in(batch):
    """Returns every card named anywhere in the batch's bytes, whichever field it is in."""
    # A tag or a length can look like a letter, so the bytes are parsed rather than searched.
    text = str(pb.Batch.FromString(batch))
    return set(re.findall(r"\w+", text)) & CARD.keys()


@pytest.mark.parametrize("game", catalog.game_ids())
def test_a_turn_crosses_the_wire_unchanged(game):
    here, there = (RecordedGame(new_table(game, seed=1)) for _ in range(2))
    rng = Random(1)
    for _ in range(150):
        for seat in here.to_act[:1]:
            turn = here.turn(seat, 0.5)
            (message,) = shallow.Batch.FromString(encode_turns([(1, there, seat, 0.5)])).turns
            got = decoding.ReceivedTurn(message, (game, here.seats, here.options, seat))
            assert asdict(got) == asdict(turn)
            move = rng.choice(turn.moves)
            here.play(seat, move)
            there.play(seat, move)
    for seat in range(here.seats):
        (end,) = pb.Batch.FromString(encode_end(1, there, seat)).ends
        assert decoding.read_end(end) == here.result(seat)
    assert there.events_json() == here.events_json()


def test_a_bot_that_changes_one_turns_options_leaves_the_next_turns_alone():
    place = "hearts", 4, {"target": 100}, 0
    decoding.ReceivedTurn(shallow.Turn(), place).options.clear()
    assert decoding.ReceivedTurn(shallow.Turn(), place).options == {"target": 100}


@pytest.mark.parametrize("game", ["texas_holdem", "hearts", "gin_rummy", "cheat"])
def test_the_same_deal_is_redacted_for_each_seat_whatever_is_cached(game):
    table = RecordedGame(new_table(game, seed=1))
    for seat in range(table.seats):
        batch = encode_turns([(1, table, seat, 0.5)])
        own, others = set(table.view(seat).hand), set(table.view((seat + 1) % table.seats).hand)
        face_up = {card for cards in table.view(None).zones.values() for card in cards}
        assert others
        assert own <= cards_in(batch) <= own | face_up
        assert not others & cards_in(batch)


def test_cards_passed_between_other_seats_are_never_sent():
    game = RecordedGame(new_table("hearts", seed=1))
    seen = [set(game.view(seat).hand) for seat in range(4)]
    for seat in range(4):
        game.play(seat, game.moves(seat)[0])
    for seat in range(4):
        batch = encode_turns([(1, game, seat, 0.5)])
        assert cards_in(batch) == seen[seat] | set(game.view(seat).hand)


def test_a_folded_hand_is_not_sent_with_the_result():
    game = RecordedGame(new_table("texas_holdem", 2, seed=1, options={"hands": 1}))
    hands = [set(game.view(seat).hand) for seat in range(2)]
    game.play(game.to_act[0], "fold")
    for seat in range(2):
        batch = encode_end(1, game, seat)
        assert cards_in(batch) == hands[seat]
