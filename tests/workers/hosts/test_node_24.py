"""Node 24 maps 512 MB for each thread's code. It runs all the same, within a bot's memory."""

import json
import os
from contextlib import closing
from pathlib import Path

import pytest

from cardpit.referee.match import Entrant, Referee
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import REGISTRY
from cardpit_engine.matches.setups import Setup
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.probes import probe_version
from tests.languages import node_files, uploaded
from tests.sdk.packing.uploads import zip_of

NODE = Path(__file__).parents[3] / ".tools/node24/bin"
THREADS = """
    const {{ Worker }} = require("worker_threads");
    for (let n = 0; n < {}; n++) {{
        const worker = new Worker("setInterval(() => 0, 1e6)", {{ eval: true }});
        await new Promise((online) => worker.on("online", online));
        worker.unref();
    }}
"""

pytestmark = pytest.mark.skipif(not NODE.exists(), reason="scripts/test-tools installs Node 24")


@pytest.fixture
def sandbox(monkeypatch):
    monkeypatch.setenv("PATH", f"{NODE}{os.pathsep}{os.environ['PATH']}")
    with closing(Sandbox([])) as sandbox:
        yield sandbox


def fault_of(act, sandbox, folder):
    entrants = [Entrant("mine", uploaded(zip_of(node_files(act)), folder / "bot"))]
    setup = Setup.from_ladder("klondike", 1, options={"max_moves": 1}, deals=1, seed="s")
    outcome = Referee(setup, entrants, launch=sandbox, limits=Limits(table_seconds=20)).play()
    return outcome.result.entrants[0].fault


def test_it_is_offered(sandbox, tmp_path):
    assert probe_version(REGISTRY["node"], sandbox, tmp_path).startswith("24.")


@pytest.mark.parametrize(("megabytes", "threads"), [(300, 2), (1, 32)])
def test_a_bot_can_have_its_memory_and_more_threads(sandbox, tmp_path, megabytes, threads):
    act = f"this.hoard = Buffer.alloc({megabytes} << 20, 1); {THREADS.format(threads)}"
    assert fault_of(act, sandbox, tmp_path) is None


@pytest.mark.parametrize(
    ("act", "detail"),
    [
        ("for (const all = []; ; ) all.push(Buffer.alloc(1e6, 1))", "512 MB"),
        ("for (const all = []; ; ) all.push(Array(1e6).fill(0.5))", "heap"),
    ],
    ids=["buffers", "heap"],
)
def test_one_that_takes_more_has_a_memory_fault(sandbox, tmp_path, act, detail):
    fault = fault_of(act, sandbox, tmp_path)
    assert (fault.kind, detail in fault.detail) == ("memory", True), fault.detail


def test_threads_can_be_started_by_a_module_or_a_thread_and_keep_their_options(sandbox, tmp_path):
    inner = f"""
        (async () => {{
            {THREADS.format(3)}
            const {{ parentPort, resourceLimits, workerData }} = require("worker_threads");
            parentPort.postMessage([workerData, resourceLimits.stackSizeMb]);
        }})()
    """
    act = f"""
        const {{ Worker }} = await import("node:worker_threads");
        const options = {{ eval: true, workerData: "Ah", resourceLimits: {{ stackSizeMb: 2 }} }};
        const worker = new Worker({json.dumps(inner)}, options);
        const [told] = await require("events").once(worker, "message");
        require("assert").deepEqual(told, ["Ah", 2]);
    """
    assert fault_of(act, sandbox, tmp_path) is None


def test_the_hard_limit_still_stops_what_the_referee_has_not_seen(sandbox, tmp_path):
    assert "allocation failed" in fault_of("new ArrayBuffer(2 ** 31)", sandbox, tmp_path).detail
