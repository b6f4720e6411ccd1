"""The referee's limits on tables that bots drag out. The limits are lowered, to be met quickly."""

import io

import orjson
import pytest

from cardpit.referee import leg, remote
from cardpit.referee.match import Entrant, Referee
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine import catalog
from cardpit_engine.formats.record_reader import RecordReader
from cardpit_engine.matches.records import read_record
from cardpit_engine.matches.setups import Setup
from cardpit_engine.matches.verification import verify
from tests.bots import source
from tests.refereeing import faults, match

RAISER = source("return next((m for m in turn.moves if m.startswith('raise')), 'call')")
DEEP = {"stack": 100_000, "hands": 2}  # 10,000 raises a hand


def tables_in(record):
    """The tables of a record, which must verify and open in the viewer's reader."""
    data = record.getvalue()
    assert [verdict.error for verdict in verify(io.BytesIO(data)) if verdict.error] == []
    reader = RecordReader(lambda start, length: data[start : start + length], len(data))
    tables = [reader.table(index) for index in reader.indexes]
    unparsed = [reader.table(index, parse_events=False) for index in reader.indexes]
    assert orjson.dumps(unparsed) == orjson.dumps(tables)
    return tables


def moves_in(table):
    return sum(event["kind"] == "move" for event in table["events"])


def watch_open_tables(monkeypatch, measure):
    seen, play_round = [], leg.Leg._play_round

    def watched(self):
        seen.append(measure([table.game for table in self._open.values()]))
        play_round(self)

    monkeypatch.setattr(leg.Leg, "_play_round", watched)
    return seen


def test_a_raising_war_is_stopped_and_is_nobodys_fault(tmp_path):
    record = io.BytesIO()
    outcome = match(tmp_path, RAISER, RAISER, options=DEEP, record=record, max_decisions=100)
    assert (faults(outcome), outcome.result.tables, outcome.result.capped) == ([None, None], 2, 2)
    for table in tables_in(record):
        assert (table["stopped"], table["capped"], table["scores"]) == (True, True, [0, 0])
        assert 100 < moves_in(table) <= 100 + leg.ROUNDS_BETWEEN_CHECKS


def test_a_table_is_stopped_before_its_line_is_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr(leg, "MAX_TABLE_SIZE", 50_000)
    record = io.BytesIO()
    match(tmp_path, RAISER, RAISER, options=DEEP, record=record, max_decisions=10**9)
    assert [100 < moves_in(table) < 400 for table in tables_in(record)] == [True, True]


@pytest.mark.parametrize("game", catalog.game_ids())
def test_a_stopped_table_verifies_in_every_game(game, monkeypatch):
    monkeypatch.setattr(leg, "ROUNDS_BETWEEN_CHECKS", 1)
    record, setup = io.BytesIO(), Setup.from_ladder(game, 2, deals=1, seed="s")
    entrants = [Entrant("one", "basic"), Entrant("two", "basic")]
    outcome = Referee(setup, entrants, record=record, max_decisions=2).play()
    assert outcome.result.capped == sum(table.get("stopped", 0) for table in tables_in(record)) > 0


def test_open_tables_stop_growing_together_and_end_as_they_would_have(tmp_path, monkeypatch):
    def play():
        record = io.BytesIO()
        match(tmp_path, "basic", "random", options={"hands": 40}, deals=12, record=record)
        return tables_in(record)

    sizes = watch_open_tables(monkeypatch, lambda games: sum(game.size for game in games))
    unlimited, peak = play(), max(sizes)
    sizes.clear()
    monkeypatch.setattr(leg, "MAX_OPEN_SIZE", peak // 5)
    assert play() == unlimited
    assert max(sizes) < peak / 2


@pytest.mark.parametrize(("hands", "at_once"), [(50, 64), (1000, 15), (5000, 3)])
def test_fewer_tables_are_open_the_longer_they_may_be(tmp_path, monkeypatch, hands, at_once):
    counts = watch_open_tables(monkeypatch, len)
    match(tmp_path, "random", "random", options={"hands": hands}, deals=64, max_decisions=1)
    assert max(counts) == at_once


def test_results_do_not_pile_up_for_a_bot_that_is_never_asked(tmp_path, monkeypatch):
    monkeypatch.setattr(leg, "MAX_OPEN_TABLES", 1)
    monkeypatch.setattr(remote, "MAX_HELD_BYTES", 1)
    held, end = [], remote.RemotePlayer.end

    def watched(self, *ended):
        end(self, *ended)
        held.append(len(pb.Batch.FromString(b"".join(self._batch)).ends))

    monkeypatch.setattr(remote.RemotePlayer, "end", watched)
    record, all_in = io.BytesIO(), {"stack": 1}
    bot = source(end="print('end')")
    outcome = match(tmp_path, bot, "basic", options=all_in, deals=5, record=record)
    assert (outcome.result.decisions, outcome.logs[0].count("end"), max(held)) == (0, 10, 1)
    record.seek(0)
    assert len(list(read_record(record))) == 12
