"""Plays matches in parallel, each in a process of its own, and returns their outcomes in order.

Every child holds the read end of one pipe, to which nothing is written. When the parent closes it,
or is killed, each child stops its bots and exits.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from select import select

from cardpit.referee.match import Entrant, Outcome, Referee
from cardpit_engine.matches.setups import Setup

PROGRESS_SECONDS = 0.1


class RefereeFailed(Exception):
    """A referee's process ended without an outcome. That is no bot's fault."""


@contextmanager
def play_in_parallel(
    setups: Sequence[Setup],
    entrants: Sequence[Entrant],
    processes: int,
    progress: Callable[[int], None] = lambda tables: None,
) -> Iterator[Iterator[Outcome]]:
    """Gives an iterator of the outcomes, in the order of `setups`. No process outlives the block.

    `progress` gets the number of tables finished so far, in all the matches.
    """
    tables = [0] * len(setups)
    stop_pipe, stop_writer = os.pipe()

    def play(number: int) -> Outcome:
        # In a session of its own, so that Ctrl-C reaches only us and the ending is orderly.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(stop_pipe)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[stop_pipe],
            start_new_session=True,
        ) as referee:
            assert referee.stdin is not None
            assert referee.stdout is not None
            with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                with referee.stdin:
                    pickle.dump((setups[number], entrants), referee.stdin)
                while not isinstance(message := pickle.load(referee.stdout), Outcome):
                    tables[number] = message
                tables[number] = message.result.tables
                return message
        raise RefereeFailed(f"a referee's process ended with status {referee.returncode}")

    def in_order() -> Iterator[Outcome]:
        for match in matches:
            while not wait([match], PROGRESS_SECONDS).done:
                progress(sum(tables))
            yield match.result()

    pool = ThreadPoolExecutor(processes)
    try:
        matches = [pool.submit(play, number) for number in range(len(setups))]
        yield in_order()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        os.close(stop_writer)
        pool.shutdown()
        os.close(stop_pipe)


def _child_main(stop_pipe: int) -> None:
    """Plays the match pickled on standard input. Writes counts of tables, and then the outcome."""
    last_sent = 0

    def send(message: int | Outcome) -> None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
            pickle.dump(message, pipe)

    def report(done: int, total: int) -> None:
        nonlocal last_sent
        if select([stop_pipe], [], [], 0)[0]:
            sys.exit()
        if done != last_sent:
            send(last_sent := done)

    with suppress(EOFError, BrokenPipeError):
        setup, entrants = pickle.load(sys.stdin.buffer)
        report(0, 0)
        send(Referee(setup, entrants, progress=report).play())


if __name__ == "__main__":
    _child_main(int(sys.argv[1]))
