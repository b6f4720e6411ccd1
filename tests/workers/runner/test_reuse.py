"""A runner plays one match after another, and nothing of one reaches the next."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Barrier

import pytest

from cardpit.protocol.constants import TARGET_VARIABLE
from cardpit.release import plugin_builds
from cardpit_engine import catalog
from cardpit_engine.matches.setups import Setup
from cardpit_engine.plugins import OWNERS_VARIABLE
from cardpit_workers.runner import process
from cardpit_workers.runner.process import PluginChanged, RunnerFailed, run_job
from tests import bots
from tests.plugins import installed, write_plugin
from tests.runners import all_runners, busy_runners, runner_parents
from tests.waiting import eventually
from tests.workers.runner.jobs import bots_parent_of, warm_runner

# Its moves hang on all that it is told, so its record shows any change in that.
ATTENTIVE = bots.source(
    "return turn.moves[zlib.crc32(repr((turn.events, turn.moves)).encode()) % len(turn.moves)]",
    "import zlib",
)
MEDDLING_PLUGIN = """
import sys
from cardpit_engine.games.poker.texas_holdem import TexasHoldem

class Game(TexasHoldem):
    id, name, summary = "meddling", "Meddling", "It takes hold'em away from its runner."

if "pytest" not in sys.modules:
    TexasHoldem.ladder, Game.ladder = None, TexasHoldem.ladder
"""


def played(job, **how):
    report = run_job(job, **how)
    assert not any(one.fault for one in report.result.entrants)
    return report, job.record.read_bytes()


def test_a_warm_runners_record_and_report_are_a_new_ones(jobs):
    def match(game, seats, options, seed):
        job = jobs.house(game, seats, options, seed)
        return replace(job, entrants=[jobs.bot(ATTENTIVE), job.entrants[1]])

    poker, tricks = ("texas_holdem", 2, {"hands": 6}), ("euchre", 4, {"max_deals": 1})
    cases = (*poker, "first"), (*tricks, "first"), (*poker, "second")
    runner = warm_runner(jobs)
    warm = [played(match(*case)) for case in cases]
    assert warm[1:] == [played(match(*case), isolated=True) for case in cases[1:]]
    assert warm[0][0].result != warm[2][0].result
    assert all_runners() == [runner]


@pytest.mark.slow
@pytest.mark.parametrize("game", catalog.built_in_pages())
def test_no_game_plays_otherwise_in_a_warm_runner(jobs, game):
    setup = Setup.from_ladder(game, 2)
    first, second, cold = (jobs.house(game, setup.seats, dict(setup.options), s) for s in "abb")
    played(first)
    assert played(second) == played(cold, isolated=True)


def test_a_matchs_environment_and_temporary_folder_end_with_it(jobs, tmp_path):
    names = "PYTHONPATH", TARGET_VARIABLE
    telling = bots.source(setup=f"print(*map(os.environ.get, {names}))")
    runner = warm_runner(jobs)
    first = jobs.solo(telling, trust_bots=True, packages=str(tmp_path / "packages"))
    assert first.packages in run_job(first).logs[0]
    shutil.rmtree(first.scratch)
    second = jobs.solo(telling, trust_bots=True)
    (log,) = run_job(second).logs
    assert (first.packages in log, first.scratch in log, "unix:" in log) == (False, False, True)
    assert [path.name for path in Path(second.scratch).iterdir()] == [second.record.name]
    assert all_runners() == [runner]


def test_matches_leave_no_descriptors_threads_or_processes(jobs):
    def is_as_before():
        return runner.num_fds() <= descriptors and runner.num_threads() <= threads

    runner = warm_runner(jobs)
    played(jobs.solo())
    family, descriptors, threads = bots_parent_of(runner), runner.num_fds(), runner.num_threads()
    played(jobs.solo())
    for ending in "os._exit(3)", "return 'nonsense'", "1 / 0":
        assert run_job(jobs.solo(bots.source(ending))).result.entrants[0].fault
    eventually(is_as_before, timeout=30)
    assert bots_parent_of(runner) == family
    assert all_runners() == [runner]


def test_error_output_counts_and_shows_only_in_its_own_match(jobs, monkeypatch):
    runner = warm_runner(jobs)
    Path(f"/proc/{runner.pid}/fd/2").write_text("of an earlier match\n" * 5000)
    monkeypatch.setattr(process, "MAX_WRITTEN_BYTES", 50_000)
    played(jobs.house())
    Path(f"/proc/{runner.pid}/fd/2").write_text("of an earlier match\n" * 5000)
    with pytest.raises(RunnerFailed, match=r"(?s)^Traceback.*no option") as failure:
        run_job(jobs.house(options={"unknown": 1}))
    assert "earlier" not in str(failure.value)
    assert type(failure.value) is RunnerFailed


def test_a_plugin_has_a_runner_to_itself_and_is_read_anew_for_each_match(
    jobs, tmp_path, monkeypatch
):
    (site := tmp_path / "site").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site))
    runner = warm_runner(jobs)
    write_plugin(site, "meddling", MEDDLING_PLUGIN)
    with installed(site):
        build = plugin_builds()["meddling"]

    def job():
        return jobs.house("meddling", plugin_build=build, plugin_package="meddling")

    assert played(job()) == played(job())
    played(jobs.house())
    assert all_runners() == [runner]
    telling = bots.source(setup=f"print(os.environ.get({OWNERS_VARIABLE!r}))")
    assert run_job(jobs.solo(telling, trust_bots=True)).logs[0].endswith("\nNone\n")
    with (site / "meddling.py").open("a") as file:
        file.write("\n# changed")
    with pytest.raises(PluginChanged):
        run_job(job())


def test_the_parent_has_no_credentials_threads_grpc_or_job(jobs, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://arena:hunter2@localhost/arena")
    monkeypatch.setenv("LANG", "C.utf8")  # which calls for a new parent
    seed = os.urandom(16).hex()
    played(replace(jobs.solo(), seed=seed))
    (parent,) = eventually(lambda: len(found := runner_parents()) == 1 and found)
    memory = writable_memory(parent)
    assert b"LANG=C.utf8" in memory
    assert (b"hunter2" in memory, seed.encode() in memory) == (False, False)
    assert parent.num_threads() == 1
    assert not [one.path for one in parent.memory_maps() if "grpc" in Path(one.path).name]


def writable_memory(process):
    parts = []
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for one in process.memory_maps(grouped=False):
            if one.perms.startswith("rw"):
                start, end = (int(word, 16) for word in one.addr.split("-"))
                parts.append(os.pread(memory.fileno(), end - start, start))
    return b"".join(parts)


def test_many_slots_play_at_once_each_in_its_own_runner(jobs):
    slots = 8
    all_playing = Barrier(slots, timeout=120)

    def play_two(number):
        waits = iter([all_playing.wait])
        first = jobs.house(seed=str(number))
        run_job(first, lambda *_: next(waits, int)())
        return first.record.read_bytes(), played(jobs.house(seed=str(number)))[1]

    with ThreadPoolExecutor(slots) as threads:
        records = list(threads.map(play_two, range(slots)))
    assert all(first == second for first, second in records)
    assert (len(set(records)), len(all_runners()), busy_runners()) == (slots, slots, [])
