"""The clients of the Java and C++ starters, against the real referee. C++ is slow to build."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import orjson
import pytest

from cardpit.building.folder import build_for_home
from cardpit.packing import read_manifest
from cardpit.referee.match import Entrant, Referee
from cardpit.referee.processes import Program, launch_trusted
from cardpit.runtimes.limits import Limits
from cardpit_engine.matches.recorded_game import turn_parts
from cardpit_engine.matches.setups import Setup
from cardpit_workers.sandbox.bubblewrap import Sandbox
from tests import bots
from tests.languages import COMPILED, SOURCES, one_game_of_each_family, write_starter
from tests.refereeing import SHORT, faults

RECORDER = bots.source(
    "record(turn); self.turns = getattr(self, 'turns', -1) + 1\n"
    "return turn.moves[7 * self.turns % len(turn.moves)]",
    """
    import json, os
    from dataclasses import asdict
    def record(seen):
        seen = asdict(seen)
        for verb, span in seen.get("ranges", {}).items():
            seen["ranges"][verb] = dict(least=span[0], most=span[-1], step=span.step)
        with open(f"{os.environ['SEEN']}{os.getpid()}", "a") as file:
            print(json.dumps(seen), file=file)
    """,
    "record(result)",
)
GENEROUS = Limits(table_seconds=50)


def built(folder):
    build_for_home(folder, print)
    manifest = read_manifest(folder)
    return Program(folder, manifest.entry, manifest.bot_class, manifest.runtime)


@pytest.fixture(scope="module", params=COMPILED)
def fixture_bot(request, tmp_path_factory):
    """The starter with the bot of `foreign/`, built once."""
    folder = tmp_path_factory.mktemp("starter")
    strategy = write_starter(request.param, folder)
    shutil.copyfile(SOURCES / strategy.name, strategy)
    return built(folder)


@pytest.fixture
def bot(fixture_bot, tmp_path_factory):
    """Returns a copy of that bot which does as it is told."""

    def bot(act):
        folder = tmp_path_factory.mktemp("bot")
        shutil.copytree(fixture_bot.folder / "build", folder / "build")
        (folder / "act").write_text(act)
        folder.chmod(0o755)
        return replace(fixture_bot, folder=folder)

    return bot


def play(program, game="texas_holdem", deals=1, seed="s", launch=None):
    setup = Setup.from_ladder(game, 2, options=SHORT.get(game, {}), deals=deals, seed=seed)
    entrants = [Entrant("mine", program), Entrant("random", "random")]
    return Referee(setup, entrants, launch=launch or Sandbox([]), limits=GENEROUS).play()


def printed(outcome):
    return [line for line in outcome.logs[0].splitlines() if not line.startswith("[leg")]


def seen_by(program, game, deals):
    """Each process's turns and results, in order. As text, so that `true` differs from `1`."""
    with patch.dict(os.environ, SEEN=str(program.folder / "seen-")):
        assert faults(play(program, game, deals, launch=launch_trusted)) == [None, None]
    processes = []
    for path in program.folder.glob("seen-*"):
        seen = [json.loads(line) for line in path.read_bytes().splitlines()]
        assert all(40 < turn.pop("clock") < 200 for turn in seen if "moves" in turn)
        assert all(list(turn["zones"]) == sorted(turn["zones"]) for turn in seen if "moves" in turn)
        processes.append([json.dumps(one, sort_keys=True) for one in seen])
    return sorted(processes)


def assert_sees_what_python_sees(bot, folder, game, deals=1):
    python = Program(bots.write(folder, RECORDER).parent, "bot.py")
    expected = seen_by(python, game, deals)
    assert seen_by(bot("record"), game, deals) == expected
    return "".join(map("".join, expected))


@pytest.mark.parametrize("transport", ["unix", "loopback"])
def test_it_sees_what_a_python_bot_sees(bot, tmp_path, monkeypatch, transport):
    """With more tables than one batch holds, and batches of several frames."""
    if transport == "loopback":
        monkeypatch.setenv("CARDPIT_TRANSPORT", transport)
    seen = assert_sees_what_python_sees(bot, tmp_path, "texas_holdem", deals=70)
    assert all(part in seen for part in ('"least": ', '"scores": [-', '"seat": 0', '"seat": null'))
    assert all(part in seen for part in ('"totals": [-', '"points": -'))
    seen = assert_sees_what_python_sees(bot, tmp_path / "casino", "blackjack")
    assert all(part in seen for part in ('"seats": []', '"points": null', '"points": 0'))


@pytest.mark.slow
@pytest.mark.very_slow
def test_it_sees_what_a_python_bot_sees_in_every_family(bot, tmp_path):
    for game in one_game_of_each_family():
        assert '"moves"' in assert_sees_what_python_sees(bot, tmp_path / game, game)


@pytest.mark.slow
@pytest.mark.parametrize("dumps", [orjson.dumps, lambda one: json.dumps(one, indent=1).encode()])
def test_it_reads_facts_that_no_game_has_yet(bot, tmp_path, monkeypatch, dumps):
    odd = {'"é\\': "\b\f\n\r\t\x01/♠🂡", "ends": [-(2**63), 2**63 - 1, None, True, ""], "none": []}

    def with_odd_facts(asks):
        return [(*legal, dumps(json.loads(facts) | odd)) for *legal, facts in turn_parts(asks)]

    monkeypatch.setattr("cardpit.protocol.encoding.turn_parts", with_odd_facts)
    assert str(2**63 - 1) in assert_sees_what_python_sees(bot, tmp_path, "hearts")


def test_answers_larger_than_the_referees_window_arrive_whole(bot):
    """Each of 64 moves is megabytes long, and not valid UTF-8."""
    fault = play(bot("nonsense"), deals=64).result.entrants[0].fault
    assert (fault.kind, "too long to be a move" in fault.detail) == ("illegal_move", True)


def test_each_table_has_a_seed_of_its_own_even_in_the_constructor(bot):
    first, again, other = (printed(play(bot("draw"), "klondike", 3, seed)) for seed in "aab")
    assert first == again
    assert len(set(first)) == 3
    assert set(first).isdisjoint(other)


def test_a_range_clamps_to_a_legal_amount(bot):
    assert printed(play(bot("clamp"), "klondike"))[:3] == ["20", "20", "50"]


MISTAKES = {
    "no fact": ("crash", r"texas_holdem has no fact `pott`\. It has: .*\bpot\b"),
    "wrong type": ("crash", r"The value \[\d+, \d+\] is not an integer\."),
    "hoard": ("memory", "heap|512 MB|bad_alloc"),
}
# The stack may run out inside a call that `act` makes to Java's own library.
OVERFLOW = r"StackOverflowError\s+(at java\.base/.*\s+)*at MyBot\.act\(MyBot\.java:\d+\)"
MISTAKES_BY_RUNTIME = {
    "java": {"recurse": ("crash", OVERFLOW)},
    "native": {
        "throw int": ("crash", "not a std::exception"),
        "assert": ("crash", r"seen\.moves\.empty\(\)"),
        "segfault": ("crash", "(?s)SIGSEGV.*so far"),
    },
}


def test_a_mistake_is_the_right_fault_and_says_what_it_was(bot, fixture_bot):
    for act, (kind, detail) in (MISTAKES | MISTAKES_BY_RUNTIME[fixture_bot.runtime]).items():
        fault = play(bot(act)).result.entrants[0].fault
        assert (act, fault.kind) == (act, kind)
        assert re.search(detail, fault.detail), fault.detail


@pytest.mark.slow
@pytest.mark.parametrize("fixture_bot", ["cpp"], indirect=True)
def test_cpp_has_futures(bot):
    outcome = play(bot("future"), "klondike")
    assert (faults(outcome), set(printed(outcome))) == ([None, None], {"52"})


@pytest.mark.slow
@pytest.mark.parametrize("language", COMPILED)
def test_the_bot_in_the_guide_plays(language, tmp_path_factory):
    guide = (Path(__file__).parents[3] / "docs/languages.md").read_text()
    folder = tmp_path_factory.mktemp("guide")
    folder.chmod(0o755)
    write_starter(language, folder).write_text(guide.split(f"```{language}\n")[1].split("```")[0])
    assert faults(play(built(folder), deals=30)) == [None, None]
