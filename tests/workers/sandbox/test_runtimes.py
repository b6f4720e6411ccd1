"""Node, Java and native bots, held to the same rules as Python's in the real sandbox."""

import io
import json
import os
import platform
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from cardpit.referee.match import Entrant, Referee
from cardpit.referee.processes import launch_trusted
from cardpit.runtimes.limits import Limits
from cardpit_engine.matches.records import read_record
from cardpit_engine.matches.setups import Setup
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.worker.selftest import check_runtimes
from tests import bots
from tests.languages import executable, jar, node_files, starter_files, uploaded
from tests.refereeing import SHORT, faults
from tests.sdk.packing.uploads import zip_of

QUICK = Limits(table_seconds=0.5, idle_seconds=0.5)
GENEROUS = Limits(table_seconds=20)

UPLOADS = {
    "python": lambda act: bots.source(act or "pass").encode(),
    "node": lambda act: zip_of(node_files(act)),
    "java": lambda act: zip_of({"bot.jar": jar(), "act": act}),
    "native": executable,
}


@pytest.fixture
def play(tmp_path):
    """Plays an upload against `basic`, or alone, and returns the outcome and the record."""

    def play(upload, game="klondike", deals=1, launch=None, limits=None):
        before = set(psutil.Process().children(recursive=True))
        program = uploaded(upload, tmp_path / str(len(list(tmp_path.iterdir()))))
        entrants = [Entrant("mine", program), Entrant("basic", "basic")][: 2 - (game == "klondike")]
        setup = Setup.from_ladder(game, len(entrants), options=SHORT[game], deals=deals, seed="s")
        record = io.BytesIO()
        with closing(Sandbox([])) as sandbox:
            given = {"launch": launch or sandbox, "limits": limits, "record": record}
            outcome = Referee(setup, entrants, **given).play()
        assert sandbox.why_not_forking is None
        assert set(psutil.Process().children(recursive=True)) <= before
        record.seek(0)
        return outcome, list(read_record(record))

    return play


def printed(outcome):
    return [line for line in outcome.logs[0].splitlines() if not line.startswith("[leg")]


def test_a_whole_match_is_the_same_in_every_runtime(play):
    """More tables than one batch holds, and more bytes than HTTP/2's first window."""
    given = {"game": "texas_holdem", "deals": 40}
    expected, record = play(UPLOADS["python"](""), **given)
    assert (faults(expected), expected.result.tables) == ([None, None], 80)
    for upload in (UPLOADS["node"](""), jar(), executable(), executable("", "-static")):
        outcome, lines = play(upload, **given)
        assert (outcome.result, outcome.logs, lines) == (expected.result, ["", ""], record)


@pytest.mark.parametrize("runtime", ["node", "java", "native"])
def test_each_plays_outside_the_sandbox_too(play, runtime):
    outcome, _ = play(UPLOADS[runtime](""), launch=launch_trusted)
    assert (faults(outcome), outcome.result.tables) == ([None], 1)


@pytest.mark.parametrize("game", ["texas_holdem", "hearts"])
def test_the_node_starter_sees_what_a_python_bot_sees(play, game):
    setup = """
        import json
        from dataclasses import asdict
        def show(seen):
            seen = asdict(seen)
            for verb, span in seen.get("ranges", {}).items():
                seen["ranges"][verb] = dict(least=span[0], most=span[-1], step=span.step)
            print(json.dumps(seen))
    """
    first_two = "(this.turns = (this.turns ?? 0) + 1) < 3"
    python = bots.source(
        "self.turns = getattr(self, 'turns', 0) + 1\nif self.turns < 3: show(turn)",
        setup,
        "show(result)",
    )
    node = node_files(
        f"if ({first_two}) console.log(JSON.stringify(turn))", "console.log(JSON.stringify(result))"
    )
    ours, theirs = (
        [json.loads(line) for line in printed(play(upload, game)[0])]
        for upload in (python.encode(), zip_of(node))
    )
    assert all(0 < turn.pop("clock") < 1.1 for turn in ours + theirs if "moves" in turn)
    assert theirs == ours
    assert min(min(seen["scores"]) for seen in ours if "scores" in seen) < 0


def test_the_node_bot_in_the_guide_plays(play):
    guide = (Path(__file__).parents[3] / "docs/languages.md").read_text()
    bot = guide.partition("```js\n")[2].partition("```")[0]
    outcome, _ = play(zip_of(starter_files() | {"bot.js": bot}), "texas_holdem")
    assert (faults(outcome), outcome.result.tables) == ([None, None], 2)


def test_the_node_starter_plays_at_random_but_repeatably(play):
    first, again = (play(zip_of(starter_files()), deals=3)[1] for _ in range(2))
    assert first == again != play(UPLOADS["node"](""), deals=3)[1]


@pytest.mark.parametrize(
    ("runtime", "act", "kind", "detail"),
    [
        ("node", "turn.trumps.length", "crash", "at Mine.act (/bot/bot.js:4"),
        ("node", "for (;;);", "timeout", "CPU time"),
        ("node", "await new Promise(() => {})", "timeout", "neither answered nor ran"),
        ("node", "return", "illegal_move", "`undefined` is illegal"),
        ("node", "for (const all = []; ; ) all.push(Array(1e6).fill(0.5))", "memory", "heap"),
        ("node", "for (const all = []; ; ) all.push(Buffer.alloc(1e6, 1))", "memory", "512 MB"),
        ("node", "require('child_process').execFileSync('/runtime/prlimit')", "crash", "EPERM"),
        ("java", "crash", "crash", "IllegalStateException: no trumps"),
        ("java", "spin", "timeout", "CPU time"),
        ("java", "sleep", "timeout", "neither answered nor ran"),
        ("java", "hoard", "memory", "heap"),
        ("java", "spawn", "crash", "Cannot run program"),
        ("native", "*(volatile int *)0 = 1", "crash", "SIGSEGV"),
        ("native", "for (;;)", "timeout", "CPU time"),
        ("native", "pause()", "timeout", "neither answered nor ran"),
        ("native", "memset(malloc(600 << 20), 1, 600 << 20); pause()", "memory", "512 MB"),
        ("native", 'if (fork() < 0) perror("fork"), exit(1)', "crash", "fork: Operation not"),
    ],
)
def test_a_bot_that_misbehaves_loses_with_the_right_fault(play, runtime, act, kind, detail):
    outcome, _ = play(UPLOADS[runtime](act), limits=QUICK if kind == "timeout" else GENEROUS)
    fault = outcome.result.entrants[0].fault
    assert (fault.kind, fault.table) == (kind, 0)
    assert detail in fault.detail


def test_javas_library_works_and_its_garbage_is_no_memory_fault(play):
    outcome, _ = play(UPLOADS["java"]("library"), limits=GENEROUS)
    assert (faults(outcome), printed(outcome)) == ([None], ["700", "4", "café"])


def test_a_node_bot_has_its_packages_and_nothing_of_the_host_or_another_runtime(play, tmp_path):
    places = [str(tmp_path), "/proc", "/runtime/python", "/runtime/packages", "/runtime/java"]
    act = f"""
        const visible = {places}.filter(require("fs").existsSync);
        console.log(require("suits"), visible, process.getuid() > 0);
        return "resign"
    """
    files = node_files(act) | {"node_modules/suits/index.js": b"module.exports = 'cdhs'"}
    assert printed(play(zip_of(files))[0]) == ["cdhs [] true"]


def test_a_library_that_the_host_lacks_is_named(play):
    upload = executable().replace(b"libc.so.6\0", b"libq.so.6\0")
    fault = play(upload)[0].result.entrants[0].fault
    assert (fault.kind, "libq.so.6" in fault.detail) == ("crash", True)


def only_on_the_path(folder, monkeypatch, *names):
    folder.mkdir()
    for name in ("bwrap", "setpriv", "prlimit", "uname", *names):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))


def test_a_runtime_that_has_gone_is_not_the_bots_fault(play, tmp_path, monkeypatch):
    only_on_the_path(tmp_path / "bin", monkeypatch)
    with pytest.raises(SandboxError, match="`node` is not installed"):
        play(UPLOADS["node"](""))


def test_the_self_test_gives_the_version_of_each_runtime(tmp_path):
    versions, problems = check_runtimes(tmp_path)
    assert (list(versions), problems) == (["python", "node", "java", "native"], {})
    assert versions["python"] == platform.python_version()
    assert f"v{versions['node']}\n" == subprocess.check_output(["node", "-v"], text=True)
    assert f" {versions['java']} " in subprocess.check_output(["java", "--version"], text=True)
    assert versions["native"].split()[0] == os.uname().machine


def test_a_runtime_that_works_only_outside_the_sandbox_is_not_offered(tmp_path, monkeypatch):
    """Version managers put such a script on the PATH."""
    shim = f'#!/bin/sh\nexec {shutil.which("node")} "$@"\n'
    only_on_the_path(tmp_path / "bin", monkeypatch)
    bots.write(tmp_path / "bin", shim, "node").chmod(0o755)
    versions, problems = check_runtimes(tmp_path / "data")
    assert (list(versions), list(problems)) == (["python", "native"], ["node"])
    assert "node" in check_runtimes(tmp_path / "data", trust_bots=True)[0]
