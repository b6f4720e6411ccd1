"""`turn.sample` on turns that were encoded and decoded."""

import copy
import pickle
import re
from itertools import islice
from pathlib import Path

import pytest

from cardpit import Turn
from cardpit.protocol import decoding
from cardpit.protocol import shallow_pb2 as shallow
from cardpit.protocol.encoding import encode_turns
from cardpit_engine.catalog import game_ids, rules_for
from tests.engine.conformance.matrix import Case
from tests.engine.sampling.tables import faces, turns
from tests.refereeing import faults, match

ROOT = Path(__file__).parents[3]
SEARCHER = (ROOT / "examples/searcher.py").read_text()
MANY_HANDS = Case("texas_holdem", 2, (("reset_stacks", True), ("hands", 100)))


def received(case, count):
    """Yields each turn with its encoded and decoded copy."""
    buffers = {}
    for game, turn in islice(turns(case, "a"), count):
        (message,) = shallow.Batch.FromString(
            encode_turns([(1, game, turn.seat, turn.clock)])
        ).turns
        buffer = buffers.setdefault(turn.seat, decoding.TurnBuffer(game.rng_seeds[turn.seat]))
        cursor = buffer.add(message)
        place = case.game, case.seats, turn.options, turn.seat
        yield turn, decoding.ReceivedTurn(message, place, cursor)


@pytest.mark.parametrize("game", game_ids())
def test_a_turn_gives_the_same_samples_on_both_sides_of_the_wire(game):
    for sent, got in islice(received(Case(game, rules_for(game).default_seats), 80), 0, None, 13):
        here, there = sent.sample(), got.sample()
        assert (faces(here), here._table.seed) == (faces(there), there._table.seed)


def test_copies_of_a_received_turn_are_plain_and_can_sample():
    *_, (sent, got) = received(Case("hearts", 4), 30)
    expected = faces(sent.sample())
    for one in (pickle.loads(pickle.dumps(got)), copy.deepcopy(got), copy.copy(got)):
        assert (type(one), one, faces(one.sample())) == (Turn, sent, expected)


def test_earlier_deals_are_forgotten():
    kept = [vars(got)["_cursor"].offset for _, got in received(Case("blackjack", 1), 200)]
    assert kept != sorted(kept)


def test_many_short_deals_take_bounded_memory():
    sizes = [vars(got)["_cursor"].offset for _, got in received(MANY_HANDS, 200)]
    assert len(sizes) == 200
    assert decoding.CLEAR_AT_DEAL_ABOVE < max(sizes) < 2 * decoding.CLEAR_AT_DEAL_ABOVE


def test_a_turn_kept_from_before_the_buffer_was_cleared_can_still_sample():
    for sent, got in list(received(MANY_HANDS, 100))[::7]:
        assert faces(got.sample()) == faces(sent.sample())


def test_a_long_deal_keeps_only_the_events_of_its_later_turns(monkeypatch):
    *_, (_, whole) = received(Case("memory", 2), 60)
    monkeypatch.setattr(decoding, "EVENTS_ONLY_ABOVE", 5000)
    *_, (_, lean) = received(Case("memory", 2), 60)
    assert vars(lean)["_cursor"].offset < vars(whole)["_cursor"].offset / 2
    assert faces(lean.sample()) == faces(whole.sample())


def test_the_guide_has_a_bot_that_plays(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/search.md").read_text(), re.DOTALL)
    assert faults(match(tmp_path, code, "random")) == [None, None]


def test_the_example_plays_a_match_against_the_house_bot(tmp_path):
    outcome = match(tmp_path, SEARCHER, "search", game="euchre", options={"max_deals": 1})
    assert faults(outcome) == [None, None]
