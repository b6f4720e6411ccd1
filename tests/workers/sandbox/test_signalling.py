"""Two sandboxes, as two partners have them, between which nothing passes.

Each way of signalling is also tried between two plain processes, on files that the test has made,
where it must get through. That shows that the test would see a leak.
"""

import ast
import os
import socket
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from cardpit.referee.processes import BotProcess, Program
from cardpit.runtimes import python
from cardpit.runtimes.limits import SCRATCH_BYTES, Limits
from cardpit_workers.sandbox import syscalls
from cardpit_workers.sandbox.bubblewrap import Sandbox
from tests import bots
from tests.waiting import eventually

# It evaluates each line that the test sends.
SERVANT = f"""
import ctypes, fcntl, mmap, os, socket, struct, threading, time
libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = ctypes.c_void_p
wakes = []

def library():
    info = (ctypes.c_char_p * 4)()
    libc.dladdr(libc.getpid, info)
    return info[0].decode()

def succeeds(call, *arguments):
    try:
        call(*arguments)
    except OSError:
        return False
    return True

def lock(file, command, kind):
    return fcntl.fcntl(file, command, struct.pack("hhqqi4x", kind, 0, 0, 0, 0))[0]

def mapped(file):
    return ctypes.c_void_p(libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file, 0))

def futex(address, command, value):
    return libc.syscall({syscalls.number("futex")}, address, command, value, None, None, -1)

def listen(address, command):
    def wait():
        while futex(address, command, ctypes.c_int.from_address(address.value).value) == 0:
            wakes.append(1)
    threading.Thread(target=wait, daemon=True).start()

def exit_a_thread(address):
    name = lambda: libc.syscall({syscalls.number("set_tid_address")}, address)
    threading.Thread(target=name, daemon=True).start()

test = socket.socket(socket.AF_UNIX)
test.connect(os.environ["CARDPIT_REFEREE"].removeprefix("unix:"))
for line in test.makefile():
    test.sendall(repr(eval(line)).encode() + b"\\n")
"""
SHARED_FILES = {
    "the upload's": "'large'",
    "the operator's": f"'{python.SANDBOX_OPERATORS_PACKAGES}/shared.py'",
    "the SDK's": f"'{python.SANDBOX_PACKAGES}/cardpit/__init__.py'",
    "the system's": "library()",
}


def without_a_sandbox(program, address, limits):
    command, env = [sys.executable, "-S", program.entry], {"CARDPIT_REFEREE": str(address)}
    return BotProcess(command, env=env, cwd=program.folder)


@contextmanager
def servant(launch, folder, address):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(address))
        server.listen()
        server.settimeout(60)
        process = launch(Program(folder, "servant.py"), address, Limits())
        try:
            with server.accept()[0] as connection, connection.makefile("rw") as stream:
                connection.settimeout(60)

                def run(expression):
                    print(expression, file=stream, flush=True)
                    answer = stream.readline()
                    assert answer, str(process.output)
                    return ast.literal_eval(answer)

                yield run
        finally:
            process.stop()


@pytest.fixture(params=[None, "the test says so"], ids=["forked", "afresh"])
def pairs(tmp_path_factory, request):
    """Two sandboxes, and two plain processes, all started from one folder."""
    top = tmp_path_factory.mktemp("pairs")
    folder = bots.write(top / "bot", SERVANT, "servant.py").parent
    os.truncate(bots.write(folder, "", "large"), SCRATCH_BYTES + 1)
    sandbox = Sandbox([], bots.write(top / "packages", "# shared", "shared.py").parent)
    sandbox.why_not_forking = request.param
    with closing(sandbox), ExitStack() as stack:
        started = [
            stack.enter_context(servant(launch, folder, top / str(number)))
            for number, launch in enumerate([sandbox] * 2 + [without_a_sandbox] * 2)
        ]
        assert sandbox.why_not_forking == request.param
        yield started[:2], started[2:]


def flock_is_seen(sender, receiver):
    assert sender("succeeds(fcntl.flock, file, fcntl.LOCK_EX)")
    return not receiver("succeeds(fcntl.flock, file, fcntl.LOCK_EX | fcntl.LOCK_NB)")


def record_lock_is_seen(setter, getter):
    def is_seen(sender, receiver):
        sender(f"lock(file, fcntl.{setter}, fcntl.F_RDLCK)")
        return receiver(f"lock(file, fcntl.{getter}, fcntl.F_WRLCK) != fcntl.F_UNLCK")

    return is_seen


def wake_is_seen(wait, wake):
    def is_seen(sender, receiver):
        for run in (sender, receiver):
            run("(address := mapped(file)).value")
        receiver(f"wakes.clear() or listen(address, {wait})")
        # Within one process it works, and from then on the thread is waiting nearly all the time.
        eventually(lambda: receiver("futex(address, 1, 1)") == 1)
        eventually(lambda: receiver("len(wakes)") == 1)
        counts = [sender(f"({wake}, time.sleep(0.002))")[0] for _ in range(30)]
        eventually(lambda: receiver("futex(address, 1, 1)") == 1)
        eventually(lambda: receiver("len(wakes)") >= 2)
        return any(counts) or receiver("len(wakes)") > 2

    return is_seen


def link_is_seen(sender, receiver):
    before = receiver("os.fstat(file).st_nlink")
    for folder in ("'.'", "os.path.dirname(path)"):
        sender(f"succeeds(os.link, path, os.path.join({folder} or '.', 'link'))")
    return receiver("os.fstat(file).st_nlink") != before


THROUGH_A_FILE = {
    "flock": flock_is_seen,
    "F_SETLK": record_lock_is_seen("F_SETLK", "F_GETLK"),
    "F_SETLKW": record_lock_is_seen("F_SETLKW", "F_GETLK"),
    "F_OFD_SETLK": record_lock_is_seen("F_OFD_SETLK", "F_OFD_GETLK"),
    "F_OFD_SETLKW": record_lock_is_seen("F_OFD_SETLKW", "F_OFD_GETLK"),
    "FUTEX_WAKE": wake_is_seen(0, "futex(address, 1, 1)"),
    "FUTEX_WAKE_BITSET": wake_is_seen(9, "futex(address, 10, 1)"),
    "a thread's exit": wake_is_seen(0, "exit_a_thread(address)"),
    "link": link_is_seen,
}


@pytest.mark.parametrize("is_seen", THROUGH_A_FILE.values(), ids=THROUGH_A_FILE)
def test_nothing_passes_through_a_file_that_both_have(pairs, is_seen):
    def signals(pair, path):
        for run in pair:
            run(f"(file := os.open(path := {path}, os.O_RDONLY))")
        return is_seen(*pair)

    sandboxes, plain = pairs
    for whose, path in SHARED_FILES.items():
        assert not signals(sandboxes, path), whose
        first, second = (run("os.fstat(file)[1:3]") for run in sandboxes)
        assert first == second, "it is one inode"
    assert signals(plain, "'large'")


def test_what_one_writes_beside_itself_the_other_never_sees(pairs):
    def signals(sender, receiver):
        sender("[open(name, 'a').write('Ah') for name in ('new', 'servant.py')]")
        return receiver("[os.path.exists('new'), open('servant.py').read().endswith('Ah')]")

    assert [signals(*pair) for pair in pairs] == [[False, False], [True, True]]


def test_a_bot_sets_no_files_times_since_it_could_set_those_of_dev_null(pairs):
    def sets_times(run):
        before = run("open('timed', 'w').close() or os.stat('timed').st_mtime")
        run("os.utime('timed', (52, 52))")
        return run("os.stat('timed').st_mtime") != before

    assert [sets_times(first) for first, _ in pairs] == [False, True]


def test_a_named_semaphore_is_one_sandboxs_own(pairs):
    name = f"cardpit-test-{os.getpid()}"

    def signals(sender, receiver):
        assert sender(f"libc.sem_open(b'/{name}', os.O_CREAT, 0o666, 1)")
        return bool(receiver(f"libc.sem_open(b'/{name}', 0)"))

    try:
        assert [signals(*pair) for pair in pairs] == [False, True]
    finally:
        Path(f"/dev/shm/sem.{name}").unlink(missing_ok=True)


def test_a_shared_mapping_is_one_sandboxs_own(pairs):
    def signals(pair, source):
        for run in pair:
            run(f"len(memory := mmap.mmap({source}, 2))")
        pair[0]("memory.write(b'Ah')")
        return pair[1]("memory.read()") == b"Ah"

    (sandboxes, plain), own_file = pairs, "os.open('servant.py', os.O_RDWR)"
    assert not signals(sandboxes, "-1")
    assert not signals(sandboxes, own_file)
    assert signals(plain, own_file)
