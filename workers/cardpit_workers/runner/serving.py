"""A runner's life: it reads one job after another, and writes each one's progress and result.

It exits as soon as its connection closes, so a worker that is killed orphans nothing. It also
exits at any error, and its status tells the worker what kind that was.
"""

import gc
import os
import shutil
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from queue import SimpleQueue
from threading import Thread

from cardpit_workers.runner import priority
from cardpit_workers.runner.job import Job, encode
from cardpit_workers.runner.launchers import Launchers
from cardpit_workers.runner.refereeing import exit_with_temporary_failure, play

GRACE_SECONDS = 5


def serve(connection: socket.socket) -> int:
    """Plays jobs until it is told to stop. Returns the exit status."""

    def send(**message: object) -> None:
        connection.sendall(encode(**message))

    try:
        signal.signal(signal.SIGTERM, _stop)
        send(pid=os.getpid())
        priority.lower_session(os.getpid())
        sys.stdout = sys.stderr  # so that what a plug-in prints is kept in order
        with closing(Launchers()) as launchers:
            for job in _jobs(connection):
                try:
                    send(started=True)
                    outcome = play(job, launchers, lambda *progress: send(progress=progress))
                except (SystemExit, ConnectionError):
                    shutil.rmtree(job.scratch, ignore_errors=True)
                    raise
                _flush_output()
                send(
                    result=asdict(outcome.result),
                    logs=outcome.logs,
                    deal_scores=outcome.deal_scores,
                    counts=outcome.counts,
                    failed_before_dealing=outcome.failed_before_dealing,
                    reusable=not _has_zombie(),
                )
                del job, outcome
                gc.collect()
                gc.freeze()  # modules and caches, which the next collection need not visit
    except SystemExit as why:
        if isinstance(why.code, int):
            return why.code
        raise
    finally:
        _flush_output()
    return 0


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second would cut the tidying short
    exit_with_temporary_failure("the runner was told to stop")


def _jobs(connection: socket.socket) -> Iterator[Job]:
    jobs: SimpleQueue[Job | None] = SimpleQueue()
    Thread(target=_read_until_closed, args=[connection, jobs], daemon=True).start()
    return iter(jobs.get, None)


def _read_until_closed(connection: socket.socket, jobs: SimpleQueue[Job | None]) -> None:
    with suppress(OSError, ValueError), connection.makefile("rb") as lines:
        while True:  # the end of the input is no job either
            jobs.put(Job.from_json(lines.readline()))
    os.kill(os.getpid(), signal.SIGTERM)
    jobs.put(None)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _flush_output() -> None:
    with suppress(OSError, ValueError):  # the disk may be full
        sys.stderr.flush()


def _has_zombie() -> bool:
    """Whether a child has ended that nothing waited for. Only on Linux does a runner adopt any."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            return bool(os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT))
    return False
