"""Plays matches side by side, each in a process of its own, and hands them back in order.

Each process holds the read end of one pipe, the lifeline. When that closes, because we are done or
because we were killed, every referee dismisses its bots and leaves.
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

REPORT_SECONDS = 0.1


class RefereeFailed(Exception):
    """A failure of ours, and no bot's fault."""


@contextmanager
def playing(
    setups: Sequence[Setup],
    entrants: Sequence[Entrant],
    jobs: int,
    progress: Callable[[int], None] = lambda tables: None,
) -> Iterator[Iterator[Outcome]]:
    """The outcomes, in the order of `setups` whichever ends first. No process outlives the block.

    `progress` gets the number of tables finished so far, in all the matches.
    """
    tables = [0] * len(setups)
    lifeline, our_end = os.pipe()

    def play(number: int) -> Outcome:
        # In a session of its own, so that Ctrl-C reaches only us and the ending is orderly.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(lifeline)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[lifeline],
            start_new_session=True,
        ) as referee:
            assert referee.stdin is not None
            assert referee.stdout is not None
            with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                with referee.stdin:
                    pickle.dump((setups[number], entrants), referee.stdin)
                while not isinstance(news := pickle.load(referee.stdout), Outcome):
                    tables[number] = news
                tables[number] = news.result.tables
                return news
        raise RefereeFailed(f"a referee's process ended with status {referee.returncode}")

    def in_order() -> Iterator[Outcome]:
        for match in matches:
            while not wait([match], REPORT_SECONDS).done:
                progress(sum(tables))
            yield match.result()

    pool = ThreadPoolExecutor(jobs)
    try:
        matches = [pool.submit(play, number) for number in range(len(setups))]
        yield in_order()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        os.close(our_end)
        pool.shutdown()
        os.close(lifeline)


def _referee(lifeline: int) -> None:
    told = 0

    def tell(news: int | Outcome) -> None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
            pickle.dump(news, pipe)

    def report(done: int, due: int) -> None:
        nonlocal told
        if select([lifeline], [], [], 0)[0]:
            sys.exit()
        if done != told:
            tell(told := done)

    with suppress(EOFError, BrokenPipeError):
        setup, entrants = pickle.load(sys.stdin.buffer)
        report(0, 0)
        tell(Referee(setup, entrants, progress=report).play())


if __name__ == "__main__":
    _referee(int(sys.argv[1]))
