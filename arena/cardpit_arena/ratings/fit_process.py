"""A refit's arithmetic, and a process that does it for the scheduler while there is any to do.

numpy and scipy take about 40 MB, which a process that has imported them never gives back.
"""

import atexit
import os
import pickle
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from threading import RLock, Timer
from time import monotonic, thread_time
from typing import IO, Any, NamedTuple

IDLE_SECONDS = 35  # longer than a ladder's longest wait for a fit, so that its tallies are kept
KEEP_SECONDS = 600  # one ladder's tallies, while others keep the process alive
SILENT_SECONDS = 300  # after which the process is taken to have hung: the largest fits take seconds
BATCH_SIZE = 2000
# What the process gets of the environment: enough to run Python, and no credentials.
INHERITED = "HOME", "LD_LIBRARY_PATH", "PATH", "PYTHONHOME", "PYTHONPATH"

Result = tuple[Sequence[tuple[int, int]], int]
"""The arguments of `Tallies.add`."""


class FitRequest(NamedTuple):
    tallies: bytes | None = b""
    """As they were saved, before the results that come with the request. None for those kept."""
    versions: Collection[int] = ()
    anchor: int | None = None
    save: bool = False
    kept_as: tuple[str, str] | None = None
    """A ladder, which has one set of tallies kept at most, and the caller's name for that set."""
    warm: bool = False
    """Whether to start from the kept tallies' last fit, which may change a figure's last digit."""


class FitReply(NamedTuple):
    fits: dict[int, tuple[float, float, float]]
    """Each version's rating, and the ends of its interval."""
    tallies: bytes | None
    seconds: float = 0
    """The CPU time that it took."""
    lost: bool = False
    """Whether nothing was done, since the tallies that were asked for are no longer kept."""


class _Kept(NamedTuple):
    name: str
    tallies: Any
    start: Any
    until: float


_kept: dict[str, _Kept] = {}


Fitter = Callable[[FitRequest, Iterable[Result]], FitReply]


def fit_here(request: FitRequest, results: Iterable[Result]) -> FitReply:
    """Adds the results to the tallies, and fits them."""
    from cardpit_engine.stats.fits import WarmStart, fit
    from cardpit_engine.stats.tallies import Tallies

    began, (ladder, name) = thread_time(), request.kept_as or ("", "")
    kept = _kept.pop(ladder, None)
    for key, other in list(_kept.items()):
        if other.until < monotonic():
            _kept.pop(key, None)
    if request.tallies is not None:
        tallies, start = Tallies(request.tallies), WarmStart()
    elif kept and kept.name == name:
        tallies, start = kept.tallies, kept.start
    else:
        return FitReply({}, None, lost=True)
    for result in results:
        tallies.add(*result)
    if not request.warm:
        start = WarmStart()
    fits = fit(tallies, request.versions, request.anchor, start) if request.versions else {}
    if request.kept_as:
        _kept[ladder] = _Kept(name, tallies, start, monotonic() + KEEP_SECONDS)
    figures = {version: (one.rating, one.low, one.high) for version, one in fits.items()}
    return FitReply(figures, tallies.save() if request.save else None, thread_time() - began)


class FitProcess:
    """A Fitter whose process starts when it is called, and ends when idle, or with this one."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle_timer = Timer(IDLE_SECONDS, self._end)
        self._stopped = False

    def __call__(self, request: FitRequest, results: Iterable[Result]) -> FitReply:
        # Here, so that the fit's own process does not import Django.
        from cardpit_arena.common.outages import SchedulerStopped

        with self._lock:
            self._idle_timer.cancel()
            try:
                reply = self._exchange(request, iter(results))
            except BaseException:
                self._end()
                if self._stopped:
                    raise SchedulerStopped("The scheduler is stopping.") from None
                raise
            self._idle_timer = _after(IDLE_SECONDS, self._end)
            return reply

    def stop(self) -> None:
        """As `kill`, but a refit in progress raises SchedulerStopped."""
        self._stopped = True
        self.kill()

    def kill(self) -> None:
        """Ends the process at once. A refit in progress fails."""
        if process := self._process:
            process.kill()
            process.wait()

    def _exchange(self, request: FitRequest, results: Iterator[Result]) -> FitReply:
        if not self._process or self._process.poll() is not None:
            self._end()
            self._process = _start()
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        batches = iter(lambda: list(islice(results, BATCH_SIZE)), [])
        for message in chain([request], batches):
            with _killing_if_silent(process):
                _write(process.stdin, message)
        with _killing_if_silent(process):
            _write(process.stdin, None)
            reply: FitReply | str = pickle.load(process.stdout)
        if isinstance(reply, str):
            raise RuntimeError(f"the fit failed in its own process:\n{reply}")
        return reply

    def _end(self) -> None:
        with self._lock:
            self.kill()
            process, self._process = self._process, None
            if process:
                with suppress(BrokenPipeError), process:  # which closes its pipes
                    pass


def _start() -> subprocess.Popen[bytes]:
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as it; it.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # OpenBLAS would keep a thread spinning on every core, which the matches need.
        env=inherited | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # so that it does not get the terminal's Ctrl-C
    )


@contextmanager
def _killing_if_silent(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """One that hangs would stop every ladder's fits for as long as this scheduler leads."""
    timer = _after(SILENT_SECONDS, process.kill)
    try:
        yield
    except (BrokenPipeError, EOFError, pickle.UnpicklingError) as error:
        raise RuntimeError("the fit's process died, or hung and was killed") from error
    finally:
        timer.cancel()


def _after(seconds: float, work: Callable[[], None]) -> Timer:
    timer = Timer(seconds, work)
    timer.daemon = True
    timer.start()
    return timer


def serve() -> None:
    """Answers each request on the standard input, until that is closed."""
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            batches = iter(lambda: pickle.load(sys.stdin.buffer), None)
            reply: FitReply | str
            try:
                reply = fit_here(request, chain.from_iterable(batches))
            except Exception:
                reply = traceback.format_exc()
            deque(batches, maxlen=0)  # the caller reads nothing until it has written them all
            _write(sys.stdout.buffer, reply)


def _write(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


fit_elsewhere = FitProcess()
atexit.register(fit_elsewhere.stop)
