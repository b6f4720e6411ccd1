"""Python bots are forked from one parent, and are as much apart as if each had started afresh."""

import json
import os
import re
import shutil
import struct
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pyseccomp
import pytest

from cardpit.referee.processes import Program
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit.runtimes.python import BOT_PROCESS
from cardpit_workers.sandbox import bot_parent, forked_process
from cardpit_workers.sandbox.bubblewrap import Sandbox
from cardpit_workers.sandbox.errors import SandboxError
from cardpit_workers.worker import selftest
from tests import bots
from tests.bots import source
from tests.refereeing import faults, match
from tests.waiting import eventually

# `leave` tries every place, and `traces` names those in which it finds something.
TRACES = """
    import builtins, ctypes, fcntl, json, random, secrets, signal, tempfile, uuid
    import cardpit, numpy

    FILES = ["/tmp/note", "/dev/shm/other", "/bot/note"]
    READ_ONLY = [f"{folder}/note" for folder in ("", "/dev", "/run", "/runtime", "/usr")]
    in_libc = ctypes.c_int.in_dll(ctypes.CDLL(None), "optind")

    def leave():
        builtins.note = cardpit.Bot.note = os.environ["NOTE"] = "Ah"
        in_libc.value = 52
        for path in FILES + READ_ONLY:
            try:
                open(path, "w").close()
            except OSError:
                pass
        os.chmod("bot.py", 0o752)
        os.umask(0o152)
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        fcntl.fcntl(0, fcntl.F_SETFL, os.O_APPEND)
        random.seed(52)
        numpy.random.seed(52)

    def traces():
        found = {
            "builtins": hasattr(builtins, "note"),
            "the SDK": hasattr(cardpit.Bot, "note"),
            "environment": "NOTE" in os.environ,
            "libc": in_libc.value == 52,
            "its own file": os.stat("bot.py").st_mode & 0o777 == 0o752,
            "umask": os.umask(0o22) == 0o152,
            "signals": signal.getsignal(signal.SIGUSR1) == signal.SIG_IGN,
            "stdin": fcntl.fcntl(0, fcntl.F_GETFL) & os.O_APPEND,
            "random": random.getstate() == random.Random(52).getstate(),
            "numpy": numpy.random.random() == numpy.random.RandomState(52).random(),
            **{path: os.path.exists(path) for path in FILES + READ_ONLY},
        }
        return sorted(place for place in found if found[place])

    before = traces()
    draws = [random.random(), numpy.random.random(), secrets.token_hex(), uuid.uuid4().hex]
    draws.append(tempfile.mktemp())
    leave()
    print(json.dumps({"before": before, "after": traces(), "draws": draws}))
    leave()
"""
WHAT_IT_SEES = """
    import json
    seen = {"modules": sorted(one for one in sys.modules if not one.startswith("cardpit_engine"))}
    seen["sdk"] = dir(sys.modules["cardpit"])
    import ctypes, gc, locale, resource, signal, threading
    libc, flags = ctypes.CDLL(None), os.ST_RDONLY | os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC
    folders = ["/", "/bot", "/dev", "/etc", "/run", "/runtime", "/tmp", "/usr"]
    paths = [*folders, "bot.py", "large", "/dev/null", "/run/referee", os.__file__]
    limits = sorted(name for name in dir(resource) if name.startswith("RLIMIT_"))
    seen |= {
        "argv": [sys.argv, sys.orig_argv, sys.executable, __name__],
        "path": [sys.path, [path for path in sys.path_importer_cache if "parent" in path]],
        "flags": [repr(sys.flags), sys.getrecursionlimit(), gc.isenabled(), gc.get_threshold()],
        "main": sorted(vars(sys.modules["__main__"])),
        "environment": [dict(os.environ), os.getcwd(), os.umask(0)],
        "locale": locale.setlocale(locale.LC_ALL),
        "process": [os.getpid(), os.getppid(), os.uname().nodename, os.getgroups()],
        "thread": [threading.get_native_id(), threading.main_thread().native_id],
        "hash": hash("Ah"),
        "streams": [(one.encoding, one.seekable()) for one in (sys.stdin, sys.stdout, sys.stderr)],
        "signals": [repr(signal.getsignal(number)) for number in signal.valid_signals()],
        "blocked": sorted(signal.pthread_sigmask(signal.SIG_BLOCK, [])),
        "limits": [resource.getrlimit(getattr(resource, name)) for name in limits],
        "dumpable, seccomp, no new privileges": [libc.prctl(n, 0, 0, 0, 0) for n in (3, 21, 39)],
        "folders": {folder: sorted(os.listdir(folder)) for folder in folders},
        "files": {path: (os.stat(path).st_mode, os.statvfs(path).f_flag & flags) for path in paths},
        "room": [os.statvfs(folder).f_blocks for folder in ("/bot", "/tmp")],
    }
    print(json.dumps(seen))
"""
NAMESPACES = ("cgroup", "ipc", "mnt", "net", "pid", "uts")
SLEEPS = "import time; print('asleep'); time.sleep(600)"


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox([])) as sandbox:
        yield sandbox
    assert sandbox.why_not_forking is None


def reports(outcome):
    """What each process of the first entrant printed."""
    assert not any(faults(outcome)), outcome.logs
    return [json.loads(line) for line in outcome.logs[0].splitlines() if line.startswith("{")]


@contextmanager
def sleeper(sandbox, folder, text=SLEEPS, name="bot.py"):
    """A bot that has printed `asleep`, and has no referee."""
    bots.write(folder / "bot", text, name)
    (folder / "socket").touch()
    process = sandbox(Program(folder / "bot", name), folder / "socket", Limits())
    try:
        eventually(lambda: "asleep" in str(process.output) or process.exit_status() is not None)
        assert process.exit_status() is None, str(process.output)
        yield process
    finally:
        process.stop()


def parent_of(process):
    return psutil.Process(process.pid).parent().parent()


def writable_memory(pid):
    maps, pieces = Path(f"/proc/{pid}/maps").read_text(), []
    with Path(f"/proc/{pid}/mem").open("rb", 0) as memory:
        for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw", maps):
            pieces.append(os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16)))
    return b"".join(pieces)


def test_a_bot_leaves_nothing_for_its_next_leg_or_for_the_next_bot(sandbox, tmp_path):
    first = reports(match(tmp_path / "a", source(setup=TRACES), "basic", launch=sandbox))
    later = reports(match(tmp_path / "b", source(setup=TRACES), game="klondike", launch=sandbox))
    assert (len(first), len(later)) == (2, 1)
    assert [one["before"] for one in first + later] == [[], [], []]
    for draws in zip(*(one["draws"] for one in first + later), strict=True):
        assert len(set(draws)) == 3
    # A process that was used again would have shown all of these.
    assert later[0]["after"] == [
        *("/bot/note", "/dev/shm/other", "/tmp/note", "builtins", "environment", "its own file"),
        *("libc", "numpy", "random", "signals", "stdin", "the SDK", "umask"),
    ]


def test_the_parent_never_has_grpc_a_bots_name_or_a_card(sandbox, tmp_path):
    shows_its_hand = source("print(' '.join(turn.hand))", setup="assert 'grpc' not in sys.modules")
    outcome = match(tmp_path, shows_its_hand, "basic", game="hearts", launch=sandbox)
    assert faults(outcome) == [None, None]
    hand = re.search(r"(?:\w\w ){12}\w\w", outcome.logs[0])[0]
    host_path, name = tmp_path.name.encode(), b"wily_walrus"
    text = f"import grpc; hand = {hand!r}; {SLEEPS}"
    with sleeper(sandbox, tmp_path, text, "wily_walrus.py") as bot:
        parent = parent_of(bot).pid
        for pid, has in ((bot.pid, True), (parent, False)):
            memory = writable_memory(pid)
            assert (name in memory, hand.encode() in memory) == (has, has)
            assert ("cygrpc" in Path(f"/proc/{pid}/maps").read_text()) == has
            assert host_path not in memory
    with sleeper(sandbox, tmp_path / "next") as bot:
        assert parent_of(bot).pid == parent
        assert name not in writable_memory(bot.pid)


def test_a_bot_cannot_leave_a_number_in_the_parent_by_starting_threads(sandbox, tmp_path):
    """Each thread takes a pid in the parent's namespace too, and so moves the next init's."""
    starts_threads = f"""
import threading
for _ in range(1500):
    (thread := threading.Thread(target=int)).start()
    thread.join()
{SLEEPS}"""

    def words_added_to_the_parent(name):
        with sleeper(sandbox, tmp_path / f"{name}0", starts_threads) as sender:
            parent = parent_of(sender).pid
            before = writable_memory(parent)
        with sleeper(sandbox, tmp_path / f"{name}1") as bot:
            status = Path(f"/proc/{psutil.Process(bot.pid).ppid()}/status").read_text()
            word = struct.pack("i", int(re.search(r"NSpid:.*\s(\d+)\s1\n", status)[1]))
            return writable_memory(parent).count(word) - before.count(word)

    # A small number may turn up by chance, but not each time.
    assert any(words_added_to_the_parent(name) <= 0 for name in "abc")


def test_a_forked_bot_sees_what_one_that_starts_afresh_does(sandbox, tmp_path):
    os.truncate(bots.write(tmp_path / "0", "", "large"), SCRATCH_BYTES + 1)
    afresh = Sandbox([])
    afresh.why_not_forking = "the test says so"
    [forked], [fresh] = (
        reports(match(tmp_path, source(setup=WHAT_IT_SEES), game="klondike", launch=launch))
        for launch in (sandbox, afresh)
    )
    assert set(forked.pop("modules")) ^ set(fresh.pop("modules")) == {BOT_PROCESS[1]}
    assert forked == fresh


def test_a_bots_own_module_is_found_though_the_parent_uses_one_of_that_name(sandbox, tmp_path):
    bots.write(tmp_path / "0", "MINE = True", "ctypes.py")
    bot = source(setup="from ctypes import MINE")
    assert faults(match(tmp_path, bot, game="klondike", launch=sandbox)) == [None]


def test_two_bots_share_no_namespace_mapping_or_mount_with_anyone(sandbox, tmp_path):
    with sleeper(sandbox, tmp_path / "a") as first, sleeper(sandbox, tmp_path / "b") as second:
        pids = [first.pid, second.pid, parent_of(first).pid, os.getpid()]
        for kind in NAMESPACES:
            assert len({Path(f"/proc/{pid}/ns/{kind}").readlink() for pid in pids}) == 4, kind
        assert len(set(map(os.getpgid, pids))) == 4
        assert os.getsid(first.pid) != os.getsid(0)
        bot = Path(f"/proc/{second.pid}")
        assert not re.search(r"VmFlags:.* sh\b", (bot / "smaps").read_text())
        assert not re.search(r" (/host|/parent|shared:|master:)", (bot / "mountinfo").read_text())
        assert sorted(path.name for path in (bot / "fd").iterdir()) == ["0", "1", "2"]
        for pid, filters in ((second.pid, 2), (psutil.Process(second.pid).ppid(), 1)):
            status = Path(f"/proc/{pid}/status").read_text()
            assert re.findall(r"Cap(?:Inh|Prm|Eff|Bnd|Amb):\s+(\w+)", status) == ["0" * 16] * 5
            assert _filters(status) == _filters(Path("/proc/self/status").read_text()) + filters


def _filters(status):
    return int(re.search(r"Seccomp_filters:\s+(\d+)", status)[1])


def test_a_bots_signals_end_only_itself(sandbox, tmp_path):
    act = """
        for pid in (1, -1):
            for number in (2, 15, 9):
                try:
                    os.kill(pid, number)
                except OSError:
                    pass
        print("survived")
        os.kill(0, 9)
    """
    with sleeper(sandbox, tmp_path) as other:
        outcome = match(tmp_path, source(act), game="klondike", launch=sandbox)
        assert other.exit_status() is None
    detail = outcome.result.entrants[0].fault.detail
    assert detail == "The bot's process was ended by SIGKILL. It last printed:\nsurvived"


def test_the_parent_keeps_nothing_open_for_a_bot_that_has_gone(sandbox, tmp_path):
    with sleeper(sandbox, tmp_path) as bot:
        parent = parent_of(bot)
    eventually(lambda: (parent.children(), parent.num_fds()) == ([], 4))


def test_a_parent_that_dies_is_no_bots_fault_and_is_started_again(sandbox, tmp_path):
    def launch_and_kill_parent(*given):
        process = sandbox(*given)
        parent_of(process).kill()
        return process

    sleeps = source("time.sleep(600)")
    with pytest.raises(SandboxError, match="has died"):
        match(tmp_path, sleeps, game="klondike", launch=launch_and_kill_parent)
    with sleeper(sandbox, tmp_path) as bot:
        assert "--as-pid-1" in parent_of(bot).parent().cmdline()


def test_a_parent_that_hangs_is_replaced(sandbox, tmp_path, monkeypatch):
    with sleeper(sandbox, tmp_path) as bot:
        hung = parent_of(bot)
    hung.suspend()
    with monkeypatch.context() as patch:
        patch.setattr(forked_process, "START_SECONDS", 0.01)
        patch.setattr(bot_parent, "EXIT_SECONDS", 0)
        with sleeper(sandbox, tmp_path):
            eventually(lambda: not hung.is_running())
    with sleeper(sandbox, tmp_path) as bot:
        assert "--as-pid-1" in parent_of(bot).parent().cmdline()


@pytest.mark.parametrize(
    ("on_import", "reason"),
    [
        ("import mmap; kept = mmap.mmap(-1, 1)", "mapped memory"),
        ("kept = open(__file__)", "left a file open"),
        ("import _thread, time; _thread.start_new_thread(time.sleep, (600,))", "started a thread"),
    ],
)
def test_bots_start_afresh_if_an_import_makes_what_they_would_share(tmp_path, on_import, reason):
    # An operator's packages come before the standard library.
    bots.write(tmp_path / "packages", f"{on_import}\nget_close_matches = None", "difflib.py")
    with closing(Sandbox([], tmp_path / "packages")) as sandbox, sleeper(sandbox, tmp_path):
        assert reason in sandbox.why_not_forking


@pytest.fixture
def _parent_cannot_mount(tmp_path, monkeypatch):
    """A bubblewrap that works, but whose children may not mount, as under Ubuntu's profile."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(1), "mount")
    with (tmp_path / "filter").open("wb") as file:
        rules.export_bpf(file)
    real = shutil.which("bwrap")
    script = (
        f'#!/bin/bash\n[[ "$*" == *--as-pid-1* ]] || exec {real} "$@"\n'
        f'exec {{bpf}}<{file.name}\nexec {real} --seccomp $bpf "$@"\n'
    )
    bots.write(tmp_path / "bin", script, "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")


@pytest.mark.usefixtures("_parent_cannot_mount")
def test_where_the_parent_cannot_confine_a_bot_it_starts_afresh_and_the_doctor_knows(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    assert faults(match(tmp_path, source(), "basic", launch=Sandbox([]))) == [None, None]
    assert set(psutil.Process().children(recursive=True)) <= before
    assert "Operation not permitted" in selftest.why_not_forking(tmp_path)


def test_the_self_test_probes_a_fresh_start_as_well_as_a_fork(tmp_path, monkeypatch):
    assert selftest.why_not_forking(tmp_path) is None
    is_forked = "import sys; assert 'cardpit.protocol.bot_process' in sys.modules, 'afresh'\n"
    monkeypatch.setattr(selftest, "PROBE_BOT", selftest.PROBE_BOT + is_forked)
    assert "AssertionError: afresh" in selftest.sandbox_problem(tmp_path)
