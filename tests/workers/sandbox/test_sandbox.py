"""Bots that misbehave, in the real sandbox. Everything they aim at is made by the test."""

import json
import os
import socket
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import cardpit_arena
from cardpit.runtimes import python
from cardpit.runtimes.limits import Limits
from cardpit_workers.sandbox import futexes
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.worker.selftest import sandbox_problem
from tests.bots import source
from tests.refereeing import faults, match

QUICK = Limits(table_seconds=0.3, start_seconds=2, idle_seconds=0.5)

REPORT = """
def report(attempt):
    try:
        attempt()
        print("succeeded")
    except OSError as error:
        print("refused", error)
"""


@pytest.fixture
def sandboxed(tmp_path):
    def play(*texts, hidden=(), **given):
        before = set(psutil.Process().children(recursive=True))
        with closing(Sandbox(hidden)) as sandbox:
            outcome = match(tmp_path, *texts, launch=sandbox, **given)
        assert sandbox.why_not_forking is None
        assert set(psutil.Process().children(recursive=True)) <= before
        return outcome

    return play


def attempt(play, expression, **given):
    """What happens when a bot tries this as it loads."""
    modules = "ctypes, fcntl, mmap, socket, subprocess"
    setup = f"{REPORT}\nimport {modules}\nreport(lambda: {expression})"
    outcome = play(source(setup=setup), game="klondike", **given)
    assert faults(outcome) == [None]
    return outcome.logs[0].splitlines()[1].split()[0]


@pytest.mark.parametrize(
    ("act", "kind", "detail"),
    [
        ("1 / 0", "crash", 'File "/bot/bot.py", line 6, in act'),
        ("sys.exit(3)", "crash", "SystemExit: 3"),
        ("print('bye'); os._exit(3)", "crash", "exited with status 3. It last printed:\nbye"),
        ("import ctypes; ctypes.string_at(0)", "crash", "SIGSEGV"),
        ("while True: pass", "timeout", "CPU time"),
        ("while True: print('x' * 9999)", "timeout", "CPU time"),
        ("time.sleep(600)", "timeout", "neither answered nor ran"),
        ("os.kill(os.getpid(), 19)", "timeout", "neither answered nor ran"),
        ("return 'raise 1'", "illegal_move", "`raise 1` is illegal"),
        ("return None", "illegal_move", "`None` is illegal"),
        ("hoard = b'x' * 2 * 2**30", "memory", "MemoryError"),
        ("import numpy; numpy.ones(2**28)", "memory", "Unable to allocate"),
    ],
)
def test_a_bot_that_misbehaves_loses_with_the_right_fault(sandboxed, act, kind, detail):
    limits = Limits() if kind == "memory" else QUICK
    bad, good = sandboxed(source(act), "basic", limits=limits, seats=2).result.entrants
    assert (bad.fault.kind, bad.score, bad.place) == (kind, None, 2)
    assert detail in bad.fault.detail
    assert (bad.fault.table, bad.fault.turn) == (0, 0)
    assert (good.fault, good.place) == (None, 1)


def test_a_thread_cannot_be_made_to_suspend_its_parent(sandboxed):
    setup = """
        import ctypes
        libc, stack = ctypes.CDLL(None), ctypes.create_string_buffer(2**16)
        top = ctypes.c_void_p(ctypes.addressof(stack) + 2**16)
        print(libc.clone(libc.pause, top, 0x100 | 0x800 | 0x4000 | 0x10000, None))
    """
    assert sandboxed(source(setup=setup), game="klondike").logs[0].split()[-1] == "-1"


def test_a_partner_is_held_to_its_clock_while_another_seat_is_awaited(sandboxed):
    act = """
        if turn.seat == 0:
            time.sleep(600)
        while True:
            print(f"{time.process_time():.2f}")
    """
    limits = Limits(table_seconds=0.3, idle_seconds=2)
    outcome = sandboxed(source(act), "basic", game="hearts", limits=limits)
    assert faults(outcome) == ["timeout", None]
    assert float(outcome.logs[0].split()[-1]) < 1.5, "the CPU seconds that the partner got"


def test_memory_that_grows_gradually_is_a_memory_fault(sandboxed):
    act = "self.hoard = [b'x' * 2**20 + bytes(n) for n in range(200)]"
    outcome = sandboxed(source(act), "basic", limits=Limits(memory=150 * 2**20, table_seconds=9))
    assert faults(outcome) == ["memory", None]


def test_a_flood_of_output_is_capped_and_is_no_fault(sandboxed):
    outcome = sandboxed(source("print('first', 'x' * 5_000_000, 'last')"), "basic")
    assert faults(outcome) == [None, None]
    log = outcome.logs[0]
    assert len(log) < 66_000
    assert "first" in log[:50]
    assert log.endswith("last\n")
    assert "bytes left out" in log


def test_threads_numpy_and_a_scratch_folder_work(sandboxed):
    setup = """
        import asyncio, cardpit, decimal, hashlib, sqlite3, tempfile, numpy
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(2) as pool:
            print(pool.submit(numpy.linalg.det, numpy.eye(3)).result())
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"notes")
        asyncio.run(asyncio.sleep(0))
        print(len([cardpit.new_game(game) for game in cardpit.games()]) > 6)
    """
    outcome = sandboxed(source(setup=setup), game="klondike")
    assert outcome.logs[0].split("\n")[1:3] == ["1.0", "True"]


def test_a_bot_can_read_its_own_files(sandboxed):
    assert attempt(sandboxed, "open('bot.py').read()") == "succeeded"


def test_a_canary_in_the_data_folder_cannot_be_read(sandboxed, tmp_path):
    canary = tmp_path / "data/canary"
    canary.parent.mkdir()
    canary.write_text("secret")
    assert attempt(sandboxed, f"open({str(canary)!r})") == "refused"


def test_a_hidden_folder_is_covered_even_inside_the_runtime(sandboxed):
    folder = Path(sys.base_prefix, sys.platlibdir, "python{}.{}/wsgiref".format(*sys.version_info))
    inside = python.SANDBOX_HOME / folder.relative_to(sys.base_prefix) / "util.py"
    assert attempt(sandboxed, f"open('{inside}')") == "succeeded"
    assert attempt(sandboxed, f"open('{inside}')", hidden=[folder]) == "refused"


def test_neither_the_checkout_nor_the_environment_is_visible(sandboxed, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "canary")
    setup = f"""
        import importlib.util, json
        found = [name for name in ("cardpit_arena", "django") if importlib.util.find_spec(name)]
        found += [path for path in ({cardpit_arena.__file__!r}, "/proc") if os.path.exists(path)]
        print(json.dumps(found + [value for value in os.environ.values() if value == "canary"]))
    """
    log = sandboxed(source(setup=setup), game="klondike").logs[0]
    assert json.loads(log.splitlines()[1]) == []


def test_listeners_on_the_host_cannot_be_reached(sandboxed):
    name = f"\0cardpit-test-{os.getpid()}"
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as abstract:
        abstract.bind(name)
        abstract.listen()
        assert attempt(sandboxed, f"socket.create_connection({tcp.getsockname()})") == "refused"
        assert attempt(sandboxed, f"socket.socket(socket.AF_UNIX).connect({name!r})") == "refused"
        for listener in (tcp, abstract):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


@pytest.mark.parametrize(
    "expression",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-S', '-c', ''])",
        "os.posix_spawn(sys.executable, [sys.executable, '-S', '-c', ''], {})",
        "fcntl.fcntl(open('bot.py'), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
        "os.fstat(ctypes.CDLL(None).memfd_create(b'hoard', 0))",
        "mmap.mmap(-1, 2**21, mmap.MAP_SHARED | 0x40000)",
        "open('big', 'wb', 0).writelines([bytes(2**20)] * 17)",
        "open('/tmp/big', 'wb', 0).writelines([bytes(2**20)] * 32)",
        "os.nice(5)",
    ],
)
def test_what_would_dodge_the_limits_or_signal_a_partner_is_refused(sandboxed, expression):
    assert attempt(sandboxed, expression) == "refused"


def test_nothing_can_be_left_for_a_partner_or_a_later_leg(sandboxed):
    setup = """
        PLACES = [f"{folder}/note" for folder in ("", "/tmp", "/bot", "/dev", "/dev/shm", "/run")]
        PLACES.append(os.path.dirname(os.__file__) + "/note")
        ME = os.urandom(8).hex()
        def notes():
            return {open(place).read() for place in PLACES if os.path.exists(place)}
        earlier = notes()
        for place in PLACES:
            try:
                with open(place, "w") as file:
                    file.write(ME)
            except OSError:
                pass
    """
    end = "print('alone' if (earlier, notes()) == (set(), {ME}) else 'shared')"
    outcome = sandboxed(source(setup=setup, end=end), "basic", game="hearts")
    # Two seats in each of two legs.
    assert outcome.logs[0].splitlines()[1::2] == ["alone"] * 4


def test_a_sandbox_that_cannot_be_built_is_not_the_bots_fault(tmp_path):
    def launch(program, socket, limits):
        return Sandbox([])(replace(program, folder=tmp_path / "missing"), socket, limits)

    with pytest.raises(SandboxError, match="missing"):
        match(tmp_path, source(), "basic", launch=launch)


def test_a_supervisor_that_fails_is_not_the_bots_fault(sandboxed, monkeypatch):
    monkeypatch.setattr(futexes.Futexes, "handle", lambda *_: 1 / 0)
    waits = source(setup="import multiprocessing; multiprocessing.Semaphore(0).acquire()")
    with pytest.raises(SandboxError, match="ZeroDivisionError"):
        sandboxed(waits, game="klondike", limits=replace(QUICK, start_seconds=10))


def test_polling_a_short_wait_is_charged_to_the_bot(sandboxed, monkeypatch):
    poll = futexes.Futexes.poll

    def costly_poll(self):
        until = time.thread_time() + 0.5
        while time.thread_time() < until:
            pass
        poll(self)

    monkeypatch.setattr(futexes.Futexes, "poll", costly_poll)
    waits = source(
        "multiprocessing.Semaphore(0).acquire(True, 0.01)", setup="import multiprocessing"
    )
    given = {"game": "klondike", "options": {"max_moves": 1}, "limits": Limits(table_seconds=0.3)}
    assert "of CPU time" in sandboxed(waits, **given).result.entrants[0].fault.detail


def test_the_self_test_passes_here_and_explains_a_host_without_bubblewrap(tmp_path, monkeypatch):
    assert sandbox_problem(tmp_path) is None
    monkeypatch.setenv("PATH", str(tmp_path))
    problem = sandbox_problem(tmp_path)
    assert "is not installed" in problem
    assert "apt-get install bubblewrap" in problem
